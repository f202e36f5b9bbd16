"""The yes-or-no oracle, for facts that nobody owns."""

from typing import Literal

from assistant.cards.known import KnownCards
from assistant.cards.mentions import key_of
from assistant.context import Context
from assistant.happenings import Happening
from assistant.narrator.tables import is_yes_or_no
from rules_core.audience import EVERYONE
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR

Odds = Literal["unlikely", "even", "likely"]

LONGEST_QUESTION = 200
_DICE_OF_TWELVE = {"unlikely": 3, "even": 6, "likely": 9}  # the faces that mean yes


def consult(context: Context, question: str, odds: Odds) -> list[Happening]:
    """The answer goes on a card. It comes from the question and the story's seed, so asking again changes nothing."""
    question = " ".join(question.split()).rstrip("?") + "?"
    if len(question) > LONGEST_QUESTION or not is_yes_or_no(question):
        raise CuecardError(
            f"Ask something with a yes or a no in {LONGEST_QUESTION} characters, as in: Is the door locked?"
        )
    known_cards = KnownCards(context, EVERYONE)
    for card in known_cards.cards.values():
        if key_of(card.name) == key_of(question) and card.facts:
            return [Happening(type="oracle", text=card.facts[-1].text)]
    for mention in known_cards.mentioned(question):
        card = known_cards.cards[mention.id]
        if card.kind != "fact" and card.owner != DIRECTOR:
            raise CuecardError(f"The final say on {card.name} is not the oracle's. Ask: {known_cards.owner(card.id)}.")
    face, turn = context.file.dice.roll(0, f"oracle/{' '.join(key_of(question))}", 0, 12, 2)
    answer = "Yes" if face <= _DICE_OF_TWELVE[odds] else "No"
    if turn <= 2:
        answer += ", and more so than anyone expected" if answer == "Yes" else ", and it is worse than that"
    elif turn <= 5:
        answer += ", but there is a catch" if answer == "Yes" else ", but there is something close to it"
    values = {"name": question, "kind": "fact", "fact": f"{question} {answer}."}
    context.apply(Command(seat=DIRECTOR, move="add_card", values=values), context.file.version, follows=False)
    return [Happening(type="oracle", text=values["fact"])]
