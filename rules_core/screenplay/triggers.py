"""Triggers: a character lying in wait, and the Director's hidden ones."""

from collections.abc import Iterator

from rules_core.decisions import Decision, Text, choose, prose, yes_or_no
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.descriptions import (
    Described,
    DetailsSpent,
    allowances,
    deniable,
    potential_field,
    say,
    with_detail,
)
from rules_core.screenplay.pools import ChallengesChanged
from rules_core.screenplay.rolls import can_cut_in
from rules_core.screenplay.scenes import SceneStaged, at_rest
from rules_core.screenplay.state import ScreenPlay, Turn, Upkeep
from rules_core.screenplay.turns import cut_in
from rules_core.screenplay.upkeep import UpkeepBegan, UpkeepSettled
from rules_core.table import DIRECTOR


def _trigger(state: ScreenPlay, who: str) -> Upkeep | None:
    return next((kept for kept in state.stance(who).upkeep if kept.kind == "trigger"), None)


def drop_trigger(play: Play[ScreenPlay], who: str) -> None:
    if trigger := _trigger(play.state, who):
        play.emit(UpkeepSettled(who=who, index=play.state.stance(who).upkeep.index(trigger), kept=False))


class TriggerFired(Event):
    notable = True
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        trigger = _trigger(state, self.who)
        left = tuple(kept for kept in state.stance(self.who).upkeep if kept is not trigger)
        return cut_in(state.with_stance(self.who, upkeep=left), Turn(actor=self.who, kind="trigger", fired=trigger))

    def tell(self, state: ScreenPlay) -> str:
        return f"The trigger of {state.name(self.who)} goes off."


class SetTrigger(Move[ScreenPlay]):
    rule = "triggers"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        character = with_detail(state)
        if character is None or state.turn.kind != "turn" or _trigger(state, character.id):
            return
        # One detail sets it, and at least one must be left to bank.
        if roomy := {key: most for key, most in allowances(state, state.turn).items() if most > state.turn.spent + 1}:
            yield self.ask(
                character.seat,
                "Lie in wait, banking the rest of this description",
                prose("Description"),
                Text(name="when", label="It goes off when"),
                potential_field(state, character.id, roomy),
                actor=character.id,
                price={"details": 1},
            )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        potential = answer["potential"]
        with deniable(play):
            say(play, answer)
            play.emit(DetailsSpent(count=1))
            banked = allowances(play.state, play.state.turn)[potential] - play.state.turn.spent
            trigger = Upkeep(kind="trigger", name=answer["when"], details=1, potential=potential, banked=banked)
            play.emit(UpkeepBegan(who=answer.actor, upkeep=trigger))
            play.emit(Described(text=answer["text"]))


class FireTrigger(Move[ScreenPlay]):
    rule = "triggers"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in state.in_play() if can_cut_in(state) else ():
            if trigger := _trigger(state, each.id):
                yield self.ask(each.seat, f"It has happened: {trigger.name}", actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(TriggerFired(who=answer.actor))


class BreakTrigger(Move[ScreenPlay]):
    rule = "triggers"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in state.in_play():
            if _trigger(state, each.id):
                yield self.ask(DIRECTOR, "Rule that a character is no longer ready for their trigger", actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        drop_trigger(play, answer.actor)


class HiddenTriggersSet(Event):
    triggers: tuple[str, ...]

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_scene(triggers=self.triggers)

    def tell(self, state: ScreenPlay) -> str:
        return f"Hidden triggers: {'; '.join(self.triggers) or 'none'}."

    def is_secret(self, state: ScreenPlay) -> bool:
        return True


def _hidden(state: ScreenPlay) -> dict[str, str]:
    return {str(index): trigger for index, trigger in enumerate(state.here.triggers if state.playing else ())}


def _replace_hidden(play: Play[ScreenPlay], which: str, replacement: str = "") -> None:
    triggers = (replacement if key == which else trigger for key, trigger in _hidden(play.state).items())
    play.emit(HiddenTriggersSet(triggers=tuple(filter(None, triggers))))


class PlantTrigger(Move[ScreenPlay]):
    """Free as part of the set, before the opening shot; a spontaneous one costs a challenge."""

    rule = "director_triggers"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        when = Text(name="when", label="It goes off when")
        if state.scene and state.scene.stage == "opening":
            yield self.ask(DIRECTOR, "Hide a trigger in the set", when)
        elif state.playing and state.challenges:
            yield self.ask(DIRECTOR, "Create a spontaneous trigger", when, price={"challenges": 1})

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        if answer.decision.price:
            play.emit(ChallengesChanged(by=-1, why="a trigger"))
        play.emit(HiddenTriggersSet(triggers=(*play.state.here.triggers, answer["when"])))


class AlterTrigger(Move[ScreenPlay]):
    rule = "director_triggers"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if hidden := _hidden(state):
            when = Text(name="when", label="It now goes off when (nothing, if it was avoided)", default="")
            yield self.ask(DIRECTOR, "Alter or disarm a hidden trigger", choose("which", "Trigger", hidden), when)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        _replace_hidden(play, answer["which"], answer["when"])


class SpringTrigger(Move[ScreenPlay]):
    rule = "director_triggers"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if hidden := _hidden(state):
            cut = [yes_or_no("cut", "It launches a new scene")] if at_rest(state) else []
            yield self.ask(
                DIRECTOR, "Set off a hidden trigger", prose("What happens"), choose("which", "Trigger", hidden), *cut
            )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        _replace_hidden(play, answer["which"])
        play.emit(Said(kind="narration", seat=DIRECTOR, text=answer["text"]))
        if answer.get("cut") == "yes":
            play.emit(SceneStaged(stage="wrap"))
