"""Standing orders: the kinds of decision whose default is taken without asking. They hold for the whole table."""

from assistant.context import Context
from rules_core.decisions import Choice, Decision, Number
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen
from rules_core.routines import routines
from rules_core.table import DIRECTOR

_SETTING = "orders"


class Order(Frozen):
    kind: str
    default: str  # what taking the default means
    always: bool


def standing(context: Context) -> list[Order]:
    state, given = context.file.state, context.file.setting(_SETTING) or {}
    # A person who directs judges what fits, so at their table nothing is plainly best.
    solo = state.seats[DIRECTOR].assistant
    return [
        Order(kind=kind, default=routine.default, always=given.get(kind, solo and routine.plainly_best))
        for kind, routine in routines(state).items()
    ]


def give(context: Context, kind: str, always: bool) -> None:
    kinds = routines(context.file.state)
    if kind not in kinds:
        raise CuecardError(f"There is no such standing order. Choose from: {', '.join(kinds) or 'none yet'}.")
    with context.file.database.write_transaction():
        context.file.set_setting(_SETTING, {**(context.file.setting(_SETTING) or {}), kind: always})


def needs_a_person(decision: Decision) -> bool:
    """Whether a life is at stake, or a die has to be read off the table."""
    return any(
        (isinstance(field, Choice) and any(option.tag == "dead" for option in field.options))
        or (isinstance(field, Number) and field.default is None)
        for field in decision.fields
    )


def ordered(context: Context, decision: Decision) -> bool:
    kinds = routines(context.file.state)
    covered = any(order.always and kinds[order.kind].covers(decision) for order in standing(context))
    return covered and not needs_a_person(decision)
