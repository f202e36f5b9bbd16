"""Index cards: who introduced what, and what is established about it."""

from collections.abc import Iterator
from typing import get_args

from rules_core.audience import PUBLIC, only
from rules_core.decisions import CardPick, Choice, Decision, Number, Option, Text, choose, yes_or_no
from rules_core.events import Event, S
from rules_core.game import Answer, Move, Play
from rules_core.table import DIRECTOR, Card, CardKind, Fact, Table, Topic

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
_TOPIC = choose("topic", "It replaces the last fact about", {each: each for each in get_args(Topic)}, optional=True)
_PROPOSED = yes_or_no("proposed", "Only proposed, until it is confirmed").but(optional=True)
_VOICE = Text(name="voice", label="Who introduced it, if they have no seat", default="", optional=True)


def _fact(answer: Answer) -> Fact:
    proposed = answer["proposed"] == "yes"
    line = answer["line"] or None
    return Fact(text=answer["fact"], line=line, derived_from=_lines(answer), topic=answer["topic"], proposed=proposed)


def _lines(answer: Answer) -> tuple[int, ...]:
    return (answer["line"],) if answer["line"] else ()


def next_card_id(state: Table) -> str:
    return f"k{len(state.cards) + 1}"


def with_card(state: S, card: Card) -> S:
    return state.but(cards={**state.cards, card.id: card})


class CardAdded(Event):
    card: Card

    def apply(self, state: S) -> S:
        return with_card(state, self.card.but(facts=()).adding(self.card.facts))

    def tell(self, state: Table) -> str:
        fixed = "".join(f" {fact.text}" for fact in self.card.facts if self.card.key)
        new = "Proposed" if self.card.status == "proposed" else "New"
        return (
            f"{new} card: {self.card.name} (final say: {self.card.voice or state.seats[self.card.owner].name}).{fixed}"
        )

    def is_secret(self, state: Table) -> bool:
        return self.card.secret


class FactAdded(Event):
    card: str
    fact: Fact

    def apply(self, state: S) -> S:
        return with_card(state, state.cards[self.card].adding([self.fact]))

    def is_secret(self, state: Table) -> bool:
        return state.cards[self.card].secret


class CardsLinked(Event):
    """A bond on the map grows or weakens. At 0 it is broken."""

    one: str
    other: str
    by: int

    def _strength(self, state: Table) -> int:
        return max(state.cards[self.one].links.get(self.other, 0) + self.by, 0) if self.one != self.other else 0

    def apply(self, state: S) -> S:
        strength = self._strength(state)
        for near, far in ((self.one, self.other), (self.other, self.one)):
            links = {card: bond for card, bond in {**state.cards[near].links, far: strength}.items() if bond}
            state = with_card(state, state.cards[near].but(links=links))
        return state

    def tell(self, state: Table) -> str:
        return f"Bond between {state.cards[self.one].name} and {state.cards[self.other].name}: {self._strength(state)}."

    def is_secret(self, state: Table) -> bool:
        return state.cards[self.one].secret or state.cards[self.other].secret


class AddCard(Move[Table]):
    rule = "initiatives"
    purpose = "card"

    def offer(self, state: Table) -> Iterator[Decision]:
        fact = Text(name="fact", label="What is true of it", role="fact", default="")
        for seat in state.seats:
            secrecy = [yes_or_no("secret", "Keep it secret")] if seat == DIRECTOR else []
            yield self.ask(seat, "Write an index card", NAME, KIND, fact, *secrecy, _LINE, _TOPIC, _PROPOSED, _VOICE)

    def make(self, play: Play[Table], answer: Answer) -> None:
        card = Card(
            id=next_card_id(play.state),
            name=answer["name"],
            kind=answer["kind"],
            owner=answer.seat,
            audience=only() if answer.get("secret") == "yes" else PUBLIC,
            derived_from=_lines(answer),
            status="proposed" if answer["proposed"] == "yes" else "confirmed",
            facts=(_fact(answer),) if answer["fact"] else (),
            voice=answer["voice"],
        )
        play.emit(CardAdded(card=card))


class AddFact(Move[Table]):
    rule = "initiatives"
    purpose = "card"

    def offer(self, state: Table) -> Iterator[Decision]:
        fields = (
            CardPick(name="card", label="Card", changes=True),
            Text(name="fact", label="What is true of it", role="fact"),
            _LINE,
            _TOPIC,
            _PROPOSED,
        )
        for seat in state.seats if state.cards else ():
            yield self.ask(seat, "Add a fact to a card", *fields)

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(FactAdded(card=answer["card"], fact=_fact(answer)))


class LinkCards(Move[Table]):
    rule = "initiatives"
    purpose = "card"

    def offer(self, state: Table) -> Iterator[Decision]:
        bond = choose("bond", "The bond", {"stronger": "Is made, or grows", "weaker": "Weakens, or breaks"})
        fields = CardPick(name="card", label="Card", changes=True), CardPick(name="to", label="Joined to"), bond
        for seat in state.seats if len(state.cards) > 1 else ():
            yield self.ask(seat, "Join two cards on the map", *fields)

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(CardsLinked(one=answer["card"], other=answer["to"], by=1 if answer["bond"] == "stronger" else -1))


CARD_MOVES = (AddCard(), AddFact(), LinkCards())
