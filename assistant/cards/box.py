"""The cards and characters that one seat knows of, ready to be matched against text."""

import re

from assistant.cards.mentions import Mention, Names
from assistant.director.desk import Desk

EVERYONE = ""  # in place of a seat: what is secret from nobody


class Box:
    def __init__(self, desk: Desk, seat: str) -> None:
        view = desk.view(seat or desk.writer)
        self.cards = {card.id: card for card in desk.file.cards(seat)}
        self.characters = {character.id: character for character in view.characters}
        self.seats = {each.id: each for each in view.seats}
        people = [card.id for card in self.cards.values() if card.kind == "person"]
        self.card_names = Names({id_: (card.name, *card.aliases) for id_, card in self.cards.items()}, people)
        self.character_names = Names({id_: (each.name,) for id_, each in self.characters.items()}, self.characters)
        written = (
            text for each in view.characters for text in (*each.conditions, *(trait.name for trait in each.traits))
        )
        self.sheet_phrases = [text for text in written if re.match(r"\w+ [a-z]", text)]

    def mentioned(self, text: str, speaker: str = "") -> list[Mention]:
        """The cards that a text names. In Ida's mouth, "my brother" names the card "Ida's brother"."""
        found = self.card_names.find(text)
        for mine in re.finditer(r"\b(?:my|our)\b", text, re.I) if speaker else ():
            whose = f"{speaker}'s"
            first = self.card_names.find(whose + text[mine.end() :])[:1]
            if first and first[0].start == 0 and first[0].end > len(whose):
                found.append(Mention(first[0].id, mine.start(), mine.end() + first[0].end - len(whose)))
        return found

    def owner(self, card: str) -> str:
        return self.cards[card].voice or self.seats[self.cards[card].owner].name
