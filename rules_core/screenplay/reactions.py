"""Acting out of order: interrupts, retaliation, damage triggers, volunteering and handing off."""

from collections.abc import Iterator

from rules_core.decisions import Decision, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay import steps
from rules_core.screenplay.characters import names
from rules_core.screenplay.complications import EFFECTS
from rules_core.screenplay.pools import StaminaChanged, one_stamina
from rules_core.screenplay.rolls import can_cut_in
from rules_core.screenplay.state import Character, ScreenPlay, Turn
from rules_core.screenplay.turns import TurnBegan, cut_in, yet_to_act
from rules_core.table import DIRECTOR


def _provoked(state: ScreenPlay) -> Iterator[Character]:
    """Who has just been rolled against, and is in a state to roll back."""
    here = {each.id for each in state.in_play()}
    for who, roller in state.here.provoked.items() if can_cut_in(state) else ():
        if {who, roller} <= here and state.cast[who].stamina and steps.band(state, who, roller) < steps.IMPOSSIBLE:
            yield state.cast[who]


class Retaliated(Event):
    notable = True
    who: str
    free: bool = False

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        provoked = dict(state.here.provoked)
        turn = Turn(actor=self.who, kind="retaliation", targets=(provoked.pop(self.who),))
        return cut_in(state.with_scene(provoked=provoked), turn)

    def tell(self, state: ScreenPlay) -> str:
        means = "Damage trigger" if self.free else "Retaliation"
        return f"{means}: {state.name(self.who)} against {state.name(state.here.provoked[self.who])}."


class Retaliate(Move[ScreenPlay]):
    rule = "retaliate"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in _provoked(state):
            if each.can_spend:
                prompt = f"Roll back at {state.name(state.here.provoked[each.id])}, without using your turn"
                yield self.ask(each.seat, prompt, actor=each.id, price=one_stamina(state))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(Retaliated(who=answer.actor))
        play.emit(StaminaChanged(who=answer.actor, by=-1, why="retaliating"))


class DamageTrigger(Move[ScreenPlay]):
    rule = "damage_triggers"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        turn = state.turn_at("outcome")
        for villain in _provoked(state) if turn and turn.kind != "retaliation" else ():
            suffered = {effect.kind for effect in state.turn.effects if effect.who == villain.id}
            if suffered & {EFFECTS[kind] for kind in villain.damage_trigger}:
                yield self.ask(DIRECTOR, "The damage trigger goes off", actor=villain.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(Retaliated(who=answer.actor, free=True))


class Interrupt(Move[ScreenPlay]):
    rule = "interrupt"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in yet_to_act(state) if can_cut_in(state) else ():
            if each.can_spend:
                yield self.ask(each.seat, "Take your turn now", actor=each.id, price=one_stamina(state))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(StaminaChanged(who=answer.actor, by=-1, why="interrupting"))
        play.emit(TurnBegan(who=answer.actor))


class Volunteer(Move[ScreenPlay]):
    rule = "turns"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in yet_to_act(state) if state.playing and not state.here.turns and not state.here.last else ():
            if each.writers:
                yield self.ask(each.seat, "Open the scene", actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(TurnBegan(who=answer.actor))


class HandedOff(Event):
    def apply(self, state: ScreenPlay) -> ScreenPlay:
        who = state.turn.actor
        return state.with_scene(turns=(), chooser=state.cast[who].seat).with_stance(who, used=state.turn.spent + 1)

    def tell(self, state: ScreenPlay) -> str:
        return f"Handed off by {state.name(state.turn.actor)}, for 1 detail of their later turn."


class HandOff(Move[ScreenPlay]):
    rule = "hand_off"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        turn = state.turn_at("describe")
        if turn is None or turn.kind != "turn" or turn.spent or len(state.here.turns) > 1:
            return
        character = state.cast[turn.actor]
        others = names(each for each in yet_to_act(state) if each.writers and each.seat != character.seat)
        if others and character.writers and state.here.chooser == DIRECTOR and not state.here.acted:
            prompt = "Let another Writer start the round"
            yield self.ask(character.seat, prompt, choose("who", "To", others), actor=turn.actor, price={"details": 1})

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(HandedOff())
        play.emit(TurnBegan(who=answer["who"]))
