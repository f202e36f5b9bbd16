"""The names in a command: for a complication, for a twist, and for a thing that has been named before."""

from dataclasses import replace

from assistant.director.oracle import Oracle
from assistant.director.planning import effect_rows, slots_for
from assistant.director.scenes import current_plan
from prompts.oracle import table
from prompts.treatment import Twist
from rules_core.decisions import Choice, Command, Decision, Text
from rules_core.views import View


def name_effect(oracle: Oracle, view: View, decision: Decision, command: Command) -> Command:
    """Give a nameless complication a name from the oracle, which also knows how to tell it."""
    effect, name = decision.field("effect"), decision.field("effect_name")
    if not (isinstance(effect, Choice) and name and decision.results) or command.values.get(name.name):
        return command
    picked = decision.with_defaults(command.values)[effect.name]
    kind = next((option.tag for option in effect.options if option.value == picked), "none")
    if kind in ("none", ""):
        return command
    result = decision.results[0]
    slots = slots_for(oracle, view, (*result.targets, result.actor))
    rows = effect_rows(view.character(result.targets[0]), kind, result.stakes)
    row = oracle.draw(rows, replace(slots, foe=None) if result.stakes == "feat" and "{lead}" in str(rows[0]) else slots)
    return command.but(values={**command.values, name.name: row["name"]})


def twist(oracle: Oracle, view: View) -> dict[str, str]:
    """The words for a twist's fields, by role. The scene's own twists come first."""
    slots = slots_for(oracle, view, ())
    own = oracle.unused(current_plan(oracle.treatment, view).twists)
    row = oracle.draw(own or [Twist.model_validate(row) for row in table("twists")], slots)
    text = oracle.fill(row.beat, slots)
    return {"prose": text, "subject": row.name, "fact": text}


def spelt_as_known(decision: Decision, command: Command) -> Command:
    """Where naming a thing again means that thing, "boat hook" is the "Boat Hook" on the sheet."""
    values, spellings = dict(command.values), dict[str, str]()
    for field in decision.fields:
        if isinstance(field, Text) and field.known is not None:
            spellings |= {_folded(name): name for name in field.known}
            if isinstance(typed := values.get(field.name), str):
                values[field.name] = spellings.setdefault(_folded(typed), typed)
    return command.but(values=values)


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())
