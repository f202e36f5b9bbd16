"""House rules for when a Director played by the assistant spends challenges, or has a villain strike back."""

from rules_core.decisions import Command
from rules_core.pacing import CRUCIAL, FEAT, FINALE, ORDINARY, RESPONSE, WAIT, WEIGHT
from rules_core.screenplay.challenges import FREE_FEAT, PENALTY_PRICE, AlterSet, ForceRoll, UseHindrance
from rules_core.screenplay.reactions import Retaliate
from rules_core.screenplay.scenes import looks_won, opponents
from rules_core.screenplay.state import ScreenPlay, Turn
from rules_core.screenplay.steps import penalised_step

LOW_STAMINA = 5
ESCALATION_ROUND = 4
VILLAIN_STAMINA = 12
STAMINA_KEPT = 2


def press(state: ScreenPlay) -> Command | None:
    """One way to make things harder for the Writer whose turn it is, once a round at most."""
    turn = state.turn_at("describe", "call", "outcome")
    if turn is None or turn.kind != "turn" or not state.cast[turn.actor].writers:
        return None
    if feat := _forced_roll(state, turn):
        return feat
    # Rounds are counted afresh in each scene, so the mark holds both.
    now = {"pressed_scene": state.scene_number, "pressed_round": state.here.round}
    pressed = now.items() <= state.marks.items() or state.here.challenged_in == state.here.round
    opening = (state.scene_number, state.here.round) == (1, 1)
    if pressed or opening or state.here.kind == "dialogue" or state.cast[turn.actor].stamina <= LOW_STAMINA:
        return None
    command = _spend(state, turn) or _retaliate(state, turn)
    return command and command.but(marks=now)


def in_conversation(state: ScreenPlay) -> bool:
    """Whether the Writers face only characters who are not fighting them."""
    waiting = state.marks.get(RESPONSE, WAIT if state.here.kind == "dialogue" else None) == WAIT
    return _all_peaceful(state) or (bool(opponents(state)) and waiting)


def _all_peaceful(state: ScreenPlay) -> bool:
    others = opponents(state)
    return bool(others) and all(each.peaceful for each in others)


def _weight(state: ScreenPlay) -> int:
    return state.marks.get(WEIGHT, ORDINARY)


def _budget(state: ScreenPlay) -> int:
    """The challenges that may still go on this scene. The round of escalation has one, whatever went before."""
    spent = state.here.challenges_spent
    pool = state.challenges + spent
    share = {ORDINARY: 1, CRUCIAL: (pool + 1) // 2}.get(_weight(state), pool)
    return min(max(share - spent, state.here.round == ESCALATION_ROUND), state.challenges)


def _spend(state: ScreenPlay, turn: Turn) -> Command | None:
    if not _budget(state):
        return None
    if turn.stage == "describe":
        return _set_piece(state, turn)
    return _hindrance(state, turn) if turn.roll else None


def _set_piece(state: ScreenPlay, turn: Turn) -> Command | None:
    weighty = _weight(state) != ORDINARY
    # A weighty scene turns early too, unless it has just turned.
    due = state.here.round == ESCALATION_ROUND or (weighty and state.here.round > state.here.challenged_in + 1)
    quiet = _all_peaceful(state) and not weighty
    if not due or quiet or turn.spent or state.stance(turn.actor).dangers or looks_won(state):
        return None
    return next((offer.answer() for offer in AlterSet().offer(state)), None)


def _hindrance(state: ScreenPlay, turn: Turn) -> Command | None:
    """A flaw catches up with a character who is winning."""
    lead = state.cast[turn.actor]
    if turn.grade != "success" or lead.complications or looks_won(state):
        return None
    offer = next((each for each in UseHindrance().offer(state) if each.actor == lead.id), None)
    if offer is None:
        return None
    which = str(state.scene_number % len(lead.hindrances))
    if _budget(state) >= PENALTY_PRICE and turn.potential in lead.potentials and penalised_step(lead, turn.potential):
        return offer.answer(hindrance=which, kind="penalty", on=turn.potential)
    return offer.answer(hindrance=which, kind="restriction", on=turn.resource or "none")


def _forced_roll(state: ScreenPlay, turn: Turn) -> Command | None:
    if not state.marks.get(FEAT) or turn.stakes != "none" or not turn.potential:
        return None
    return next((offer.answer(level=FREE_FEAT) for offer in ForceRoll().offer(state)), None)


def _retaliate(state: ScreenPlay, turn: Turn) -> Command | None:
    """A villain answers a blow that told: every other round, or every round of the finale."""
    if turn.stage != "outcome" or (state.here.round % 2 and _weight(state) != FINALE):
        return None
    for offer in Retaliate().offer(state):
        assert offer.actor is not None
        foe = state.cast[offer.actor]
        villain = not foe.writers and not foe.peaceful and foe.type == "supporting" and foe.most >= VILLAIN_STAMINA
        if villain and foe.stamina > STAMINA_KEPT and any(effect.who == foe.id for effect in turn.effects):
            return offer.answer()
    return None
