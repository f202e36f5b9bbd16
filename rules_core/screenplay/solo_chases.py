"""House rules for how a Director played by the assistant runs a chase, and when it ends one."""

from rules_core.decisions import Command
from rules_core.screenplay import steps
from rules_core.screenplay.chases import EndChase, Run, quarry_lead, sides
from rules_core.screenplay.descriptions import details_left
from rules_core.screenplay.state import ScreenPlay
from rules_core.screenplay.turns import Pass
from rules_core.table import DIRECTOR

LONG_CHASE = 5  # rounds


def chase_move(state: ScreenPlay) -> Command | None:
    """What one of the Director's characters does on their turn. None if they are close enough to act instead."""
    turn = state.turn
    if state.here.chase is None or turn.kind != "turn":
        return None
    runner, (quarry, _) = state.cast[turn.actor], sides(state)
    if runner.id not in quarry and any(state.stance(who).spot <= state.stance(runner.id).spot for who in quarry):
        return None
    offer = next(Run().offer(state), None)
    if offer is None:
        return Command(seat=DIRECTOR, move=Pass.name)
    # Each complication costs them a detail of running, which is what makes it worth a Writer's turn to place one.
    return offer.answer(details=max(details_left(state, turn) - len(runner.complications), 1))


def end_chase(state: ScreenPlay) -> Command | None:
    """Between rounds: caught if the pursuers have drawn level, and after a long chase away if still out of reach."""
    scene = state.scene
    if scene is None or scene.chase is None or scene.acted or scene.round <= scene.chase.began:
        return None
    offer = next(EndChase().offer(state), None)
    if offer is None or any(turn.spent or turn.kind != "turn" for turn in scene.turns):
        return None
    # The round in which it began may have been nearly over, so one whole round comes first.
    lead, rounds = quarry_lead(state), scene.round - scene.chase.began
    if rounds > LONG_CHASE:
        return offer.answer(escaped="yes" if lead >= steps.DETAILS_PER_BAND else "no")
    return offer.answer(escaped="no") if lead <= 0 and rounds > 1 else None
