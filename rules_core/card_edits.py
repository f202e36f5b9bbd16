"""Changing an index card, which is for whoever has the final say on it."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from rules_core.audience import DIRECTOR, PUBLIC, Audience, narrowest, only
from rules_core.cards import KIND, FactAdded, with_card
from rules_core.decisions import CardPick, Decision, Field, Number, Option, Text, yes_or_no
from rules_core.events import Event, S
from rules_core.frozen import Frozen
from rules_core.game import Answer, Move, Play
from rules_core.table import Card, CardKind, Fact, Table

MOST_FACTS = 100_000
_FACT_NUMBER = Number(name="number", label="The fact's number on the card", low=1, high=MOST_FACTS)
_SECRET = yes_or_no("secret", "Secret", default=True).but(optional=True)


class _OfCard(Frozen):
    card: str

    def is_secret(self, state: Table) -> bool:
        return state.cards[self.card].secret


class CardEdited(_OfCard, Event):
    """Only what is given changes."""

    name: str | None = None
    kind: CardKind | None = None
    alias: str | None = None
    pinned: bool | None = None
    audience: Audience | None = None
    name_only: bool = False  # with a new audience: the facts so far keep the old one
    status: Literal["confirmed", "struck"] | None = None

    def apply(self, state: S) -> S:
        card = state.cards[self.card].but(
            **self.model_dump(include={"name", "kind", "pinned", "status"}, exclude_none=True)
        )
        if self.audience == PUBLIC:
            card = card.but(facts=tuple(self._revealed(card, fact) for fact in card.facts), derived_from=())
        if self.audience is not None:
            card = card.but(audience=self.audience)
        if self.alias and self.alias not in card.aliases:
            card = card.but(aliases=(*card.aliases, self.alias))
        if self.status == "confirmed":
            card = card.but(facts=tuple(fact.but(proposed=False) for fact in card.facts))
        return with_card(state, card)

    def _revealed(self, card: Card, fact: Fact) -> Fact:
        """A fact is revealed with its card, unless it is secret for a reason of its own."""
        if self.name_only:
            audience = narrowest(fact.audience, card.audience)
            return fact.but(audience=audience, derived_from=(*fact.derived_from, *card.derived_from))
        return fact.but(derived_from=tuple(line for line in fact.derived_from if line not in card.derived_from))

    def tell(self, state: Table) -> str:
        if self.status == "struck":
            return "A card is struck out."
        changes = {
            f"is now called {self.name}": self.name,
            f"is a {self.kind}": self.kind,
            f"is also called {self.alias}": self.alias,
            "is pinned" if self.pinned else "is unpinned": self.pinned is not None,
            "is secret" if self.audience else "is open to all": self.audience is not None,
            "is confirmed": self.status,
        }
        told = " and ".join(change for change, made in changes.items() if made)
        return told and f"The card {state.cards[self.card].name} {told}."

    def is_secret(self, state: Table) -> bool:
        return state.cards[self.card].secret if self.audience is None else bool(self.audience)


class FactRetired(_OfCard, Event):
    number: int

    def apply(self, state: S) -> S:
        card = state.cards[self.card]
        facts = [fact.but(current=False, topic="none") if fact.number == self.number else fact for fact in card.facts]
        return with_card(state, card.keeping(facts))

    def tell(self, state: Table) -> str:
        return f"Fact {self.number} on {state.cards[self.card].name} no longer holds."


class FactAudienceSet(_OfCard, Event):
    number: int
    audience: Audience

    def apply(self, state: S) -> S:
        card = state.cards[self.card]
        facts = (
            fact.but(audience=self.audience, derived_from=()) if fact.number == self.number else fact
            for fact in card.facts
        )
        return with_card(state, card.but(facts=tuple(facts)))

    def tell(self, state: Table) -> str:
        return f"Fact {self.number} on {state.cards[self.card].name} is {'secret' if self.audience else 'open to all'}."

    def is_secret(self, state: Table) -> bool:
        return bool(self.audience) or state.cards[self.card].secret


class CardsMerged(_OfCard, Event):
    into: str

    def apply(self, state: S) -> S:
        gone, kept = state.cards[self.card], state.cards[self.into]
        cards = {**state.cards, gone.id: gone.but(status="struck", links={}, merged_into=kept.id)}
        links = {other: bond for other, bond in {**gone.links, **kept.links}.items() if other not in (gone.id, kept.id)}
        for other, bond in links.items():
            others = {card: strength for card, strength in cards[other].links.items() if card != gone.id}
            cards[other] = cards[other].but(links={**others, kept.id: bond})
        cards[kept.id] = _with_facts_of(kept, gone).but(
            aliases=tuple(
                name for name in dict.fromkeys((*kept.aliases, gone.name, *gone.aliases)) if name != kept.name
            ),
            links=links,
            status="confirmed",
            audience=narrowest(kept.audience, gone.audience),
            derived_from=(*kept.derived_from, *gone.derived_from),
            **{flag: getattr(kept, flag) or getattr(gone, flag) for flag in ("pinned", "key")},
        )
        return state.but(cards=cards)

    def tell(self, state: Table) -> str:
        return f"The card {state.cards[self.card].name} is merged into {state.cards[self.into].name}."

    def is_secret(self, state: Table) -> bool:
        return state.cards[self.card].secret or state.cards[self.into].secret


def _with_facts_of(kept: Card, gone: Card) -> Card:
    """In the order of their lines, so that the later fact on a topic still wins."""
    facts = [*kept.facts, *gone.facts]
    if all(fact.line for fact in facts):
        facts.sort(key=lambda fact: fact.line or 0)
    return kept.but(facts=()).adding(facts)


class _Edit(Move[Table]):
    rule = "initiatives"
    purpose = "card"
    prompt: ClassVar[str]
    any_card_for_the_director: ClassVar[bool] = False

    def fields(self, own: CardPick) -> tuple[Field, ...]:
        return (own,)

    def offer(self, state: Table) -> Iterator[Decision]:
        # The assistant cannot be asked, so the people at the table look after its cards.
        unattended = tuple(seat.id for seat in state.seats.values() if seat.assistant)
        own = CardPick(name="card", label="Card", owned=True, minds=unattended)
        fields = self.fields(own) if state.cards else ()
        for seat in state.seats if state.cards else ():
            any_card = seat == DIRECTOR and self.any_card_for_the_director
            yield self.ask(seat, self.prompt, *(self.fields(own.but(owned=False)) if any_card else fields))


class EditCard(_Edit):
    prompt = "Change a card's name or kind, or give it another name too"

    def fields(self, own: CardPick) -> tuple[Field, ...]:
        kind = KIND.but(options=(Option(value="same", label="As it is"), *KIND.options), default="same")
        return own, Text(name="name", label="New name", default=""), kind, Text(name="alias", label="Alias", default="")

    def make(self, play: Play[Table], answer: Answer) -> None:
        kind = None if answer["kind"] == "same" else answer["kind"]
        name, alias = answer["name"] or None, answer["alias"] or None
        # A proposed card goes with its line, and would take the typed name with it.
        taken_up = name and play.state.cards[answer["card"]].status == "proposed"
        status: Literal["confirmed"] | None = "confirmed" if taken_up else None
        play.emit(CardEdited(card=answer["card"], name=name, kind=kind, alias=alias, status=status))


class EditFact(_Edit):
    prompt = "Replace a fact on a card, or retire it"

    def fields(self, own: CardPick) -> tuple[Field, ...]:
        return own, _FACT_NUMBER, Text(name="fact", label="What is true instead", role="fact", default="")

    def make(self, play: Play[Table], answer: Answer) -> None:
        facts = play.state.cards[answer["card"]].facts
        old = next((fact for fact in facts if fact.number == answer["number"]), None)
        if old:
            play.emit(FactRetired(card=answer["card"], number=old.number))
        if answer["fact"]:
            inherited = old.model_dump(include={"topic", "audience", "derived_from"}) if old else {}
            play.emit(FactAdded(card=answer["card"], fact=Fact(text=answer["fact"], **inherited)))


class ConfirmCard(_Edit):
    prompt = "Confirm a proposed card, and the facts proposed for it"

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(CardEdited(card=answer["card"], status="confirmed"))


class PinCard(_Edit):
    prompt = "Pin a card, so that it is recalled more readily"

    def fields(self, own: CardPick) -> tuple[Field, ...]:
        return own.but(owned=False), yes_or_no("pinned", "Pinned", default=True).but(optional=True)

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(CardEdited(card=answer["card"], pinned=answer["pinned"] == "yes"))


class HideCard(_Edit):
    prompt = "Make a card secret from the other players"

    def fields(self, own: CardPick) -> tuple[Field, ...]:
        name_only = yes_or_no("name_only", "Show its name, but keep its facts secret").but(optional=True)
        return own.but(minds=()), _SECRET, name_only

    def make(self, play: Play[Table], answer: Answer) -> None:
        audience = _audience(answer)
        play.emit(CardEdited(card=answer["card"], audience=audience, name_only=answer["name_only"] == "yes"))


class HideFact(_Edit):
    prompt = "Make one fact secret from the other players, or show it to them"
    any_card_for_the_director = True

    def fields(self, own: CardPick) -> tuple[Field, ...]:
        return own.but(minds=()), _FACT_NUMBER, _SECRET

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(FactAudienceSet(card=answer["card"], number=answer["number"], audience=_audience(answer)))


def _audience(answer: Answer) -> Audience:
    return only(answer.seat) if answer["secret"] == "yes" else PUBLIC


class MergeCards(_Edit):
    prompt = "Merge two cards that are about the same thing"

    def fields(self, own: CardPick) -> tuple[Field, ...]:
        return own, own.but(name="into", label="Into")

    def make(self, play: Play[Table], answer: Answer) -> None:
        if answer["card"] != answer["into"]:
            play.emit(CardsMerged(card=answer["card"], into=answer["into"]))


class StrikeCard(_Edit):
    prompt = "Strike out a card for good"

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(CardEdited(card=answer["card"], status="struck"))


CARD_EDITS = (EditCard(), EditFact(), ConfirmCard(), PinCard(), HideCard(), HideFact(), MergeCards(), StrikeCard())
