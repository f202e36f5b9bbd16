"""Keeping something up from turn to turn, at the price of its details."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Option
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.descriptions import DetailsSpent, details_left
from rules_core.screenplay.state import ScreenPlay, Upkeep
from rules_core.table import DIRECTOR


def still_held(state: ScreenPlay, kept: Upkeep) -> bool:
    victim = state.cast[kept.on[0]]
    return victim.status == "active" and any(each.id == kept.complication for each in victim.complications)


class UpkeepBegan(Event):
    who: str
    upkeep: Upkeep

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_stance(self.who, upkeep=(*state.stance(self.who).upkeep, self.upkeep))

    def tell(self, state: ScreenPlay) -> str:
        kept = self.upkeep
        kind = {"hold": "Held", "trigger": "Trigger set"}.get(kept.kind, f"Advantage (+1 {kept.kind}) given")
        return f"{kind} by {state.name(self.who)}: {kept.name}. Details a turn to keep it up: {kept.details}."


class UpkeepSettled(Event):
    who: str
    index: int
    kept: bool

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        upkeep = list(state.stance(self.who).upkeep)
        item = upkeep.pop(self.index)
        if self.kept:
            upkeep.insert(self.index, item.but(due=False))
        elif item.kind == "hold":
            held = state.cast[item.on[0]].complications
            left = tuple(each for each in held if each.id != item.complication or each.lock)
            state = state.with_character(item.on[0], complications=left)
        return state.with_stance(self.who, upkeep=tuple(upkeep))

    def tell(self, state: ScreenPlay) -> str:
        name = state.stance(self.who).upkeep[self.index].name
        return f"{'Kept up' if self.kept else 'Let go'} by {state.name(self.who)}: {name}."


class UpkeepDone(Event):
    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_turn(stage="describe")


class KeepUp(Move[ScreenPlay]):
    rule = "upkeep"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if (turn := state.turn_at("upkeep")) is None:
            return
        character = state.cast[turn.actor]
        item = next((each for each in state.stance(turn.actor).upkeep if each.due), None)
        if item is None:
            yield self.ask(character.seat, "Nothing more to keep up", actor=turn.actor)
            return
        options = [Option(value="no", label="Let it go")]
        if details_left(state, turn) >= item.details and (item.kind != "hold" or still_held(state, item)):
            options.insert(0, Option(value="yes", label="Keep it up", price={"details": item.details}))
        keep = Choice(name="keep", label=item.name, options=tuple(options))
        yield self.ask(character.seat, f"Upkeep for {character.name}: {item.name}", keep, actor=turn.actor)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        upkeep = play.state.stance(answer.actor).upkeep
        index = next((index for index, each in enumerate(upkeep) if each.due), None)
        if index is None:
            play.emit(UpkeepDone())
            return
        play.emit(UpkeepSettled(who=answer.actor, index=index, kept=answer["keep"] == "yes"))
        if answer["keep"] == "yes":
            play.emit(DetailsSpent(count=upkeep[index].details))


class LapseUpkeep(Move[ScreenPlay]):
    """Nobody keeps anything up from outside the scene."""

    rule = "upkeep"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for who, stance in state.here.present.items() if state.playing else ():
            if stance.upkeep and state.cast[who].status in ("out", "dead"):
                yield self.ask(DIRECTOR, "The upkeep lapses", actor=who)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(UpkeepSettled(who=answer.actor, index=0, kept=False))
