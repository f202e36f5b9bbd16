"""Characters coming into a scene and leaving it."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Option, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay import steps
from rules_core.screenplay.pools import ChallengesChanged
from rules_core.screenplay.rolls import rolling
from rules_core.screenplay.scenes import RANGES, at_rest
from rules_core.screenplay.state import ScreenPlay, Stance
from rules_core.table import DIRECTOR


class Entered(Event):
    notable = True
    who: str
    spot: int

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        scene = state.here
        stance = scene.present.get(self.who, Stance()).but(spot=self.spot)
        cutaway = scene.cutaway and scene.cutaway.but(cast=tuple(dict.fromkeys((*scene.cutaway.cast, self.who))))
        state = state.with_onstage([self.who]).with_scene(present={**scene.present, self.who: stance}, cutaway=cutaway)
        return state.with_character(self.who, status="active" if state.cast[self.who].stamina else "helpless")

    def tell(self, state: ScreenPlay) -> str:
        return f"Enter {state.name(self.who)}."


class Exited(Event):
    notable = True
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_character(self.who, status="out")

    def tell(self, state: ScreenPlay) -> str:
        return f"Exit {state.name(self.who)}."


class BringIn(Move[ScreenPlay]):
    rule = "entrances"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in state.cast.values() if state.playing and not rolling(state) else ():
            if each.status == "dead" or (each.id in state.here.present and each.status != "out"):
                continue
            why = [Option(value="free", label="Harmless, or a Writer brought them up")]
            if not each.writers and state.challenges:
                why.insert(0, Option(value="foe", label="A new threat", price={"challenges": 1}))
            fields = Choice(name="why", label="As", options=tuple(why)), choose("range", "At", RANGES, rule="range")
            if not each.writers or each.stamina:
                yield self.ask(each.seat, "Bring a character into the scene", *fields, actor=each.id)
            else:
                yield self.ask(DIRECTOR, "Bring a beaten character back into the scene", *fields, actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        state = play.state
        if answer["why"] == "foe":
            play.emit(ChallengesChanged(by=-1, why="new opposition"))
        anchor = next((state.stance(each.id).spot for each in state.in_play() if each.writers), 0)
        distance = int(answer["range"]) * (steps.DETAILS_PER_BAND if state.here.chase else 1)
        play.emit(Entered(who=answer.actor, spot=anchor + distance))


class SendOff(Move[ScreenPlay]):
    rule = "entrances"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in state.in_play() if at_rest(state) else ():
            yield self.ask(DIRECTOR, "Take a character out of the scene", actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(Exited(who=answer.actor))


class Retired(Event):
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.but(cast={who: each for who, each in state.cast.items() if who != self.who})

    def tell(self, state: ScreenPlay) -> str:
        return f"Struck from the cast: {state.name(self.who)}."


class Retire(Move[ScreenPlay]):
    rule = "entrances"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in state.cast.values() if state.between_scenes else ():
            if each.type != "lead":
                yield self.ask(each.seat, "Strike a character from the cast", actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(Retired(who=answer.actor))
