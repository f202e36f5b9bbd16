"""What every game promises of every state. The state machine and the rules eval check the same list."""

from collections.abc import Iterator

from rules_core import pending
from rules_core.table import Table
from rules_core.views import View


def broken_promises(state: Table, seen: View) -> Iterator[str]:
    """Each way in which a state, and a seat's view of it, is not as the core's interface says."""
    decisions = pending(state)
    if not decisions and not seen.ended:
        yield "dead end: nothing is pending, and the story has not ended"
    if decisions and seen.ended:
        yield f"{decisions[0].move} is pending after the end"
    for decision in decisions:
        if decision.forced:
            yield f"{decision.move} is asked, but has one legal answer"
    for meter in (*seen.pools, *(meter for character in seen.characters for meter in character.meters)):
        if meter.value < 0 or (meter.most is not None and meter.value > meter.most):
            yield f"{meter.label} is out of bounds"
