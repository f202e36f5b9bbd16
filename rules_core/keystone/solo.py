"""House rules for a seat that the assistant plays."""

from collections.abc import Sequence

from rules_core.decisions import Command, Decision
from rules_core.dice import Dice
from rules_core.keystone.scenes import Cut
from rules_core.keystone.state import Actor, Keystone
from rules_core.table import DIRECTOR


def advise(state: Keystone, pending: Sequence[Decision], dice: Dice) -> Command | None:
    """People decide first, so that the opposition answers what they did."""
    if not pending or not all(state.seats[decision.seat].assistant for decision in pending):
        return None
    # With no player's Actor in it, a Scene would run for ever.
    if state.cast and all(actor.seat == DIRECTOR for actor in state.cast):
        for cut in Cut().offer(state):
            if cut.seat == DIRECTOR:
                return cut.answer()
    decision = pending[0]
    if decision.purpose == "describe" and decision.seat == DIRECTOR and decision.actor:
        return _oppose(state, decision, state.actors[decision.actor])
    return decision.answer()


def _oppose(state: Keystone, decision: Decision, foe: Actor) -> Command:
    """A foe answers whoever went for it, in kind. Left alone, it takes on the players' Actors in turn."""
    ciak = state.current_ciak
    aptitude = f"a{(ciak.number - 1) % len(foe.sheet.aptitudes) + 1}" if foe.sheet.aptitudes else "none"
    players = [actor.id for actor in state.cast if actor.seat != DIRECTOR]
    for who, declared in ciak.declarations.items():
        if who in players and declared.trial and foe.id in declared.targets:
            return decision.answer(aptitude=aptitude, target=[who], stakes=declared.stakes)
    if foe.sheet.role == "minor-role":
        return decision.answer()
    fighting = any(declared.stakes in ("melee", "ranged") for declared in ciak.declarations.values())
    target = players[(ciak.number + len(ciak.declarations)) % len(players)]
    return decision.answer(aptitude=aptitude, target=[target], stakes="melee" if fighting else "wits")
