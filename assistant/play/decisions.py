"""What the people in a story have to decide, and what else they may do."""

import rules_core
from assistant.context import Context
from rules_core.decisions import Decision


def pending(context: Context) -> list[Decision]:
    state = context.file.state
    return context.file.spell([each for each in rules_core.pending(state) if not state.seats[each.seat].assistant])


def actions(context: Context, seat: str | None) -> list[Decision]:
    """The optional moves of one seat, or of every person."""
    state = context.file.state
    seats = [context.seat_named(seat)] if seat else [each.id for each in state.seats.values() if not each.assistant]
    return context.file.spell([action for each in seats for action in rules_core.actions(state, each)])
