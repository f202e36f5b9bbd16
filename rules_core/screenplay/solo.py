"""House rules for a Director played by the assistant: a fair opponent with a sense of pace."""

from collections.abc import Sequence

from rules_core.decisions import Choice, Command, Decision
from rules_core.dice import Dice
from rules_core.pacing import ATTACK, LEAVING, PRESS, RESPONSE, WAIT, is_companion, rounds_of_talk
from rules_core.screenplay import steps
from rules_core.screenplay.complications import stake
from rules_core.screenplay.pressure import STAMINA_KEPT, in_conversation, press
from rules_core.screenplay.scenes import Cut, at_rest, looks_won, opponents, standing
from rules_core.screenplay.shifts import gains
from rules_core.screenplay.state import Character, ScreenPlay
from rules_core.screenplay.turns import Pass
from rules_core.table import DIRECTOR

IDLE_ROUNDS = 2
LONG_SCENE = 6


def advise(state: ScreenPlay, pending: Sequence[Decision], dice: Dice) -> Command | None:
    pressing = pending and pending[0].move in ("describe", "call_roll", "outcome") and not state.marks.get(LEAVING)
    if pressing and (command := press(state)):
        return command
    if _should_cut(state):
        return Command(seat=DIRECTOR, move=Cut.name, marks={LEAVING: 0} if state.marks.get(LEAVING) else {})
    decision = next((each for each in pending if each.seat == DIRECTOR), None)
    if decision is None:
        return None
    match decision.move:
        case "describe":
            return _attack(state, decision, dice)
        case "answer_roll":
            return _answer_roll(state, decision)
        case "complicate":
            return _complicate(state, decision, dice)
    return decision.answer()


def _whim(state: ScreenPlay, dice: Dice, about: str, sides: int) -> int:
    """A draw from 0 to sides - 1 on the oracle's own stream, so it never disturbs a character's rolls."""
    return dice.roll(state.scene_number, f"oracle/{about}/{state.here.round}", sum(state.rolls.values()), sides)[0] - 1


def _should_cut(state: ScreenPlay) -> bool:
    if not at_rest(state) or any(turn.kind != "turn" for turn in state.here.turns):
        return False
    scene = state.here
    if state.marks.get(LEAVING):
        return True
    if not scene.described or scene.round <= scene.last_proposal + bool(scene.last_proposal):
        return False
    if not standing(state, writers=True):
        return True
    if in_conversation(state) and scene.round <= rounds_of_talk(state):
        return False
    idle = scene.round - max(scene.last_change, scene.challenged_in) > IDLE_ROUNDS + 1
    return looks_won(state) or idle or (scene.round > LONG_SCENE and scene.challenged_in < scene.round)


def _holds_back(state: ScreenPlay, foe: Character) -> bool:
    """Unless the assistant says otherwise, a peaceful character waits until provoked, and a foe every other round."""
    if RESPONSE in state.marks and state.turn.kind == "turn":
        bystander = (
            foe.peaceful and foe.stamina == foe.most and not foe.complications and foe.id not in state.here.provoked
        )
        return state.marks[RESPONSE] == WAIT or (
            state.marks[RESPONSE] == ATTACK and bystander and not is_companion(state, foe.id)
        )
    if foe.stamina < foe.most or foe.complications:
        return False
    roused = foe.id in state.here.provoked or state.turn.kind != "turn"
    return foe.peaceful or (not roused and state.here.round % 2 == 1)


def _attack(state: ScreenPlay, decision: Decision, dice: Dice) -> Command:
    turn = state.turn
    foe = state.cast[turn.actor]
    marks = [each.id for each in state.in_play() if each.writers and each.status == "active"]
    if is_companion(state, foe.id):
        marks = [each.id for each in opponents(state)] if state.marks.get(RESPONSE) == ATTACK else []
    marks = [who for who in marks if steps.band(state, foe.id, who) < steps.IMPOSSIBLE]
    marks = [who for who in marks if who in turn.targets] if turn.kind == "retaliation" else marks
    if _holds_back(state, foe) or not marks or decision.field("target") is None:
        return Command(seat=DIRECTOR, move=Pass.name)
    target = marks[_whim(state, dice, "target", len(marks))]
    melee = steps.band(state, foe.id, target) == 0 and state.marks.get(RESPONSE) != PRESS
    return decision.answer(targets=[target], stakes="melee" if melee else "wits")


def _answer_roll(state: ScreenPlay, decision: Decision) -> Command:
    assert decision.actor is not None
    direction, gain = next(iter(gains(state, decision.actor).items()), ("keep", 0))
    affordable = state.cast[decision.actor].stamina > STAMINA_KEPT and state.here.shifted_in < state.here.round
    return decision.answer(answer=direction if gain > 0 and affordable else "keep")


def _complicate(state: ScreenPlay, decision: Decision, dice: Dice) -> Command:
    due, field = stake(state), decision.field("effect")
    assert due is not None and isinstance(field, Choice)
    free = [option.value for option in field.options if not option.price]
    victim = state.cast[due.victim]
    if "nothing" in free:
        return decision.answer(kind="nothing")
    # Hurt when it counts; and a foe choosing for itself takes damage once it is already hampered, so fights end.
    hurts = due.damage >= 2 or bool(victim.complications)
    if "damage" in free and (hurts if victim.writers else due.damage < victim.stamina or bool(victim.complications)):
        return decision.answer(kind="damage")
    usable = list(steps.usable_resources(victim))
    if usable and _whim(state, dice, "complication", 3):
        return decision.answer(kind="restriction", on=usable[0])
    return decision.answer(kind=("restriction", "inception")[state.roll.manner == "wits"])
