"""Index cards: who introduced what, and what is established about it."""

from collections.abc import Iterator
from typing import get_args

from rules_core.decisions import CardPick, Choice, Decision, Number, Option, Text, yes_or_no
from rules_core.events import Event, S
from rules_core.game import Answer, Move, Play
from rules_core.table import DIRECTOR, Card, CardKind, Fact, Table

KIND = Choice(
    name="kind",
    label="Kind",
    options=tuple(Option(value=kind, label=kind.title()) for kind in get_args(CardKind)),
    default="thing",
)
NAME = Text(name="name", label="Name", role="subject")
_LINE = Number(
    name="line", label="Id of the line that established it (0 for none)", low=0, high=2**53, default=0, optional=True
)


def next_card_id(state: Table) -> str:
    return f"k{len(state.cards) + 1}"


def with_card(state: S, card: Card) -> S:
    return state.but(cards={**state.cards, card.id: card})


class CardAdded(Event):
    card: Card

    def apply(self, state: S) -> S:
        return with_card(state, self.card)

    def tell(self, state: Table) -> str:
        return f"New card: {self.card.name} (final say: {state.seats[self.card.owner].name})."

    def is_secret(self, state: Table) -> bool:
        return self.card.secret


class FactAdded(Event):
    card: str
    fact: Fact

    def apply(self, state: S) -> S:
        card = state.cards[self.card]
        return with_card(state, card.but(facts=(*card.facts, self.fact)))

    def is_secret(self, state: Table) -> bool:
        return state.cards[self.card].secret


class AddCard(Move[Table]):
    rule = "initiatives"
    purpose = "card"

    def offer(self, state: Table) -> Iterator[Decision]:
        fact = Text(name="fact", label="What is true of it", role="fact", default="")
        for seat in state.seats:
            secrecy = [yes_or_no("secret", "Keep it secret")] if seat == DIRECTOR else []
            yield self.ask(seat, "Write an index card", NAME, KIND, fact, *secrecy, _LINE)

    def make(self, play: Play[Table], answer: Answer) -> None:
        card = Card(
            id=next_card_id(play.state),
            name=answer["name"],
            kind=answer["kind"],
            owner=answer.seat,
            secret=answer.get("secret") == "yes",
            facts=(Fact(text=answer["fact"], line=answer["line"] or None),) if answer["fact"] else (),
        )
        play.emit(CardAdded(card=card))


class AddFact(Move[Table]):
    rule = "initiatives"
    purpose = "card"

    def offer(self, state: Table) -> Iterator[Decision]:
        fields = CardPick(name="card", label="Card"), Text(name="fact", label="What is true of it", role="fact"), _LINE
        for seat in state.seats if state.cards else ():
            yield self.ask(seat, "Add a fact to a card", *fields)

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(FactAdded(card=answer["card"], fact=Fact(text=answer["fact"], line=answer["line"] or None)))


CARD_MOVES = (AddCard(), AddFact())
