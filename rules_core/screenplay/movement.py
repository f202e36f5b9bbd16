"""Moving between ranges, and taking cover."""

from collections.abc import Iterator
from typing import ClassVar

from rules_core.decisions import Choice, Decision, Number, Option, choose, prose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.results import Effect
from rules_core.screenplay import steps
from rules_core.screenplay.characters import names
from rules_core.screenplay.descriptions import DetailsSpent, full_description, with_detail, with_whole_turn
from rules_core.screenplay.rolls import rolling
from rules_core.screenplay.state import Character, ScreenPlay
from rules_core.screenplay.triggers import drop_trigger
from rules_core.table import DIRECTOR

COVERS = {"1": "Light: +1 step", "2": "Heavy: +2 steps", "0": "It gives no cover"}
LONGEST_APPROACH = 5


class Moved(Event):
    who: str
    spot: int
    other: str
    on_foot: bool = True  # by the character's own description

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        state = state.with_stance(self.who, spot=self.spot, cover=0)
        return state.with_turn(moved=True) if self.on_foot else state

    def tell(self, state: ScreenPlay) -> str:
        band = steps.BANDS[steps.band(self.apply(state), self.who, self.other)]
        return f"{state.name(self.who)}: now at {band} range from {state.name(self.other)}."


class Ran(Event):
    """A whole description went on moving, which its outcome must honour."""

    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        name = f"{state.name(self.who)} spends the whole turn moving, and does nothing else yet"
        return state.with_effect(Effect(kind="fact", who=self.who, name=name))


def away_from(state: ScreenPlay, who: str, other: str) -> int:
    """Which way along the line leads away. From one spot, the two sides part in opposite directions."""
    gap = state.stance(who).spot - state.stance(other).spot
    return (1 if gap > 0 else -1) if gap else (-1 if state.cast[who].writers else 1)


def relocate(play: Play[ScreenPlay], who: str, spot: int, other: str, *, on_foot: bool) -> None:
    play.emit(Moved(who=who, spot=spot, other=other, on_foot=on_foot))
    drop_trigger(play, who)


def free_to_move(state: ScreenPlay, character: Character | None) -> bool:
    return character is not None and not state.turn.moved and not state.stance(character.id).dangers


class Go(Move[ScreenPlay]):
    rule = "movement"
    purpose = "move"
    bands: ClassVar[int] = 1

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        character = with_detail(state) if self.bands == 1 else with_whole_turn(state)
        if not character or not free_to_move(state, character) or state.here.chase:
            return
        if others := names(each for each in state.in_play() if each.id != character.id):
            apart = tuple(who for who in others if steps.band(state, character.id, who))
            ways = [Option(value="toward", label="Toward", only_with={"who": apart})] if apart else []
            way = Choice(name="way", label="Way", role="way", options=(*ways, Option(value="away", label="Away")))
            fields = choose("who", "Toward or away from", others, role="target"), way
            if self.bands == 1:
                yield self.ask(character.seat, "Move one range", *fields, actor=character.id, price={"details": 1})
            else:
                prompt = "Spend the turn moving two ranges"
                yield self.ask(character.seat, prompt, prose("Description"), *fields, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        state, who, other = play.state, answer.actor, answer["who"]
        gap = abs(state.stance(who).spot - state.stance(other).spot)
        # Out of Impossible range, each description brings one step and no more.
        distance = self.bands if answer["way"] == "away" else -min(self.bands if gap < steps.IMPOSSIBLE else 1, gap)
        spot = state.stance(who).spot + distance * away_from(state, who, other)
        if self.bands == 1:
            play.emit(DetailsSpent(count=1))
            relocate(play, who, spot, other, on_foot=True)
        else:
            with full_description(play, answer):
                relocate(play, who, spot, other, on_foot=True)
                play.emit(Ran(who=who))


class Dash(Go):
    bands = 2


class SetApproach(Move[ScreenPlay]):
    rule = "range"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        cast = state.in_play() if state.playing and not rolling(state) and not state.here.chase else []
        for character in cast:
            if far := names(each for each in cast if steps.band(state, character.id, each.id) == steps.IMPOSSIBLE):
                needed = Number(
                    name="descriptions", label="Descriptions needed", low=1, high=LONGEST_APPROACH, default=1
                )
                prompt = "Set how long it takes to get out of Impossible range"
                yield self.ask(DIRECTOR, prompt, choose("who", "From", far), needed, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        gap = (steps.IMPOSSIBLE - 1 + answer["descriptions"]) * away_from(play.state, answer.actor, answer["who"])
        play.emit(
            Moved(
                who=answer.actor, spot=play.state.stance(answer["who"]).spot + gap, other=answer["who"], on_foot=False
            )
        )


class CoverSet(Event):
    who: str
    steps: int | None

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_stance(self.who, cover=self.steps)

    def tell(self, state: ScreenPlay) -> str:
        return "" if self.steps is None else f"Cover for {state.name(self.who)}. {COVERS[str(self.steps)]}."


class TakeCover(Move[ScreenPlay]):
    rule = "cover"
    purpose = "cover"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if character := with_detail(state):
            asked = self.ask(character.seat, "Take cover or hide", actor=character.id, price={"details": 1})
            # Prose that speaks of cover which is already held must not pay for it again.
            yield asked if state.stance(character.id).cover == 0 else asked.but(purpose="")

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(DetailsSpent(count=1))
        play.emit(CoverSet(who=answer.actor, steps=None))


class JudgeCover(Move[ScreenPlay]):
    rule = "cover"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for who, stance in state.here.present.items() if state.playing else ():
            if stance.cover is None:
                prompt = f"How good is the cover for {state.name(who)}?"
                yield self.ask(DIRECTOR, prompt, choose("cover", "Cover", COVERS), actor=who)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(CoverSet(who=answer.actor, steps=int(answer["cover"])))
