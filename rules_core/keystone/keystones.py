"""Keystones: facts that are fixed for good, pinned to the map and paid for with a Fiction Die. And Plot Twists."""

from collections.abc import Iterator

from rules_core import cards
from rules_core.decisions import CardPick, Choice, Decision, Field, Number, Option, Text, prose
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.keystone.consent import Proposed
from rules_core.keystone.state import Actor, Keystone
from rules_core.keystone.tallies import ONE_DIE, FictionDiceChanged
from rules_core.table import DIRECTOR, Card, CardKind, Fact

FACT = Text(name="fact", label="The fact that it fixes", role="fact")
LINK = CardPick(name="link", label="The card that it joins on the map", default="")
TWISTS = ("a wrinkle", "a reversal", "an upheaval")


def payers(state: Keystone, seat: str, *, growth: bool = False) -> list[Actor]:
    """A player's Actors who could pay for a Keystone now. Healing and growth between Scenes are not capped."""
    capped = seat in state.fixed and not (growth and state.scene is None)
    if capped or state.options is None:
        return []
    return [actor for actor in state.living if actor.seat == seat and actor.fiction_dice]


def who_may_fix(state: Keystone, *, growth: bool = False) -> Iterator[tuple[str, Choice]]:
    """Each seat that can fix a Keystone, with the question of who pays. The Director's dice never run out."""
    for seat in state.seats if state.options else ():
        # In a sub-plot the controller's Keystone has to come from an Aspect's suggestion.
        if state.subplot and state.subplot.aspects and seat == state.subplot.controller and state.scene:
            continue
        options = [Option(value=each.id, label=each.name, price=ONE_DIE) for each in payers(state, seat, growth=growth)]
        if seat == DIRECTOR:
            options = [Option(value=DIRECTOR, label="The Director")]
        if options:
            yield seat, Choice(name="payer", label="Paid by", rule="fiction_dice", options=tuple(options))


class KeystoneCounted(Event):
    notable = True
    seat: str
    capped: bool

    def apply(self, state: Keystone) -> Keystone:
        if self.seat == DIRECTOR:
            return state.but(directors_keystones=state.directors_keystones + 1)
        return state.but(twists=state.twists + 1, fixed=(*state.fixed, self.seat) if self.capped else state.fixed)

    def tell(self, state: Keystone) -> str:
        return "" if self.seat == DIRECTOR else f"Plot Twist reserve: +1, now {state.twists + 1}."


def fix(
    play: Play[Keystone],
    seat: str,
    payer: str,
    name: str,
    fact: str,
    *,
    kind: CardKind = "fact",
    link: str = "",
    growth: bool = False,
    line: int = 0,
) -> None:
    """Fix a Keystone, as a key card that only its author may change."""
    if payer != DIRECTOR:
        play.emit(FictionDiceChanged(actor=payer, by=-1, why="a Keystone"))
    card = Card(id=cards.next_card_id(play.state), name=name, kind=kind, owner=seat, key=True)
    if line:
        # A new card's facts are read out, and the table has only just heard this one.
        play.emit(cards.CardAdded(card=card))
        play.emit(cards.FactAdded(card=card.id, fact=Fact(text=fact, line=line, derived_from=(line,))))
    else:
        play.emit(cards.CardAdded(card=card.but(facts=(Fact(text=fact),))))
    if link:
        play.emit(cards.CardsLinked(one=card.id, other=link, by=1))
    play.emit(KeystoneCounted(seat=seat, capped=not (growth and play.state.scene is None)))


def keystone_fields() -> tuple[Field, ...]:
    return cards.NAME, FACT, cards.KIND, LINK


class FixKeystone(Proposed):
    rule = "keystones"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat, payer in who_may_fix(state):
            price = None if seat == DIRECTOR else ONE_DIE
            yield self.ask(seat, "Fix a Keystone", *keystone_fields(), payer, price=price)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        fix(
            play, answer.seat, answer["payer"], answer["name"], answer["fact"], kind=answer["kind"], link=answer["link"]
        )


def _assistant_owes_one(state: Keystone) -> bool:
    return bool(state.solo and state.at_rest and state.options and state.directors_keystones < state.options.minimum)


class FixOpening(Move[Keystone]):
    """An assistant who owes the Episode a Keystone makes one of a Scene's opening."""

    rule = "options"
    purpose = "establish"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if _assistant_owes_one(state) and state.current_ciak.number == 1:
            line = Number(name="line", label="Id of the opening's line", role="line", low=0, high=2**53, default=0)
            yield self.ask(DIRECTOR, "Fix the opening as a Keystone", cards.NAME, FACT, line)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        fix(play, DIRECTOR, DIRECTOR, answer["name"], answer["fact"], kind="place", line=answer["line"])


class FixDevelopment(Move[Keystone]):
    """If it owes more, it tells of something new in the Scene, and fixes that."""

    rule = "options"
    purpose = "invent"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if _assistant_owes_one(state):
            yield self.ask(DIRECTOR, "Add to the Scene, as a Keystone", prose("What happens"), cards.NAME, FACT)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(Said(kind="narration", seat=DIRECTOR, text=answer["text"]))
        fix(play, DIRECTOR, DIRECTOR, answer["name"], answer["fact"])


class TwistReleased(Event):
    notable = True
    size: int

    def apply(self, state: Keystone) -> Keystone:
        return state.but(twists=state.twists - self.size).with_scene(twisted=True)

    def tell(self, state: Keystone) -> str:
        scale = TWISTS[min(self.size, len(TWISTS)) - 1]
        return f"Plot Twist, {scale}: {self.size} from the reserve, {state.twists - self.size} left."


class PlotTwist(Move[Keystone]):
    rule = "twists"
    purpose = "twist"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.playing and state.twists:
            label = "Dice spent (1 a wrinkle, 2 a reversal, 3 an upheaval)"
            size = Number(name="size", label=label, low=1, high=state.twists, default=state.twists)
            yield self.ask(DIRECTOR, "Release a Plot Twist", prose("What happens"), size, price={"twists": 1})

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(TwistReleased(size=answer["size"]))
        play.emit(Said(kind="narration", seat=DIRECTOR, text=answer["text"]))
