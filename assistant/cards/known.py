"""The cards and characters that one seat knows of, ready to be matched against text."""

import re
from typing import NamedTuple
from weakref import WeakKeyDictionary

from assistant.cards.mentions import Mention, Names
from assistant.context import Context
from rules_core.table import Card


class _Index(NamedTuple):
    listed: list[Card]
    cards: dict[str, Card]  # shared, so never changed
    names: Names


# A turn reads the cards many times, and a long story has thousands of cards.
_INDEXES: WeakKeyDictionary[Context, dict[str, _Index]] = WeakKeyDictionary()


def _indexed(context: Context, seat: str) -> _Index:
    listed, kept = context.file.cards(seat), _INDEXES.setdefault(context, {})
    if seat not in kept or kept[seat].listed != listed:
        people = [card.id for card in listed if card.kind == "person"]
        names = Names({card.id: (card.name, *card.aliases) for card in listed}, people)
        kept[seat] = _Index(listed, {card.id: card for card in listed}, names)
    return kept[seat]


class KnownCards:
    def __init__(self, context: Context, seat: str) -> None:
        view = context.view(seat)
        _, self.cards, self.card_names = _indexed(context, seat)
        self.characters = {character.id: character for character in view.characters}
        self.seats = {each.id: each for each in view.seats}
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
