"""Reading a description: who is on which side, what the narrator makes of it, and what a person changes."""

from dataclasses import replace
from typing import NamedTuple

import rules_core
from assistant.context import Context
from assistant.narrator.reading import ASIDES, ATTACKS, Kind, Person, Reading
from assistant.narrator.tables import TablesNarrator
from assistant.play.moves import ReadMove, people_in, stakes_of
from rules_core.audience import DIRECTOR
from rules_core.decisions import Choice, Command, Decision
from rules_core.errors import CuecardError
from rules_core.pacing import companion_mark

_BY_STAKES: dict[str, Kind] = {"melee": "attack", "ranged": "shoot", "wits": "persuade", "feat": "feat"}


class ReadLine(NamedTuple):
    """How a description was read, before it is played."""

    read_as: str
    first: tuple[str, ...]  # what the character does beforehand, such as closing in, in the rules' words
    decision: Decision
    command: Command


def people_for(context: Context, decision: Decision) -> list[Person]:
    """Somebody who has been won over is on the players' side, whichever seat plays them."""
    view, marks = context.view(decision.seat), context.file.state.marks
    foes = {each.id for each in view.characters if each.seat == DIRECTOR and not marks.get(companion_mark(each.id))}
    is_foe = decision.actor in foes if decision.actor else decision.seat == DIRECTOR
    people = people_in(context, view, decision.actor, decision.seat)
    sided = (replace(each, opposed=(each.id in foes) != is_foe) for each in people)
    return sorted(sided, key=lambda each: not each.opposed)


def read_line(context: Context, narrator: TablesNarrator, decision: Decision, text: str) -> Reading:
    actor = context.view(decision.seat).character(decision.actor) if decision.actor else None
    traits = decision.field("approach")
    return narrator.read(
        text, actor, people_for(context, decision), traits.options if isinstance(traits, Choice) else ()
    )


def victim(context: Context, decision: Decision, text: str) -> str | None:
    """Whom a line is aimed at, once a person has said that it is an attack."""
    from assistant.narrator.classifier import victim_of  # numpy takes a while to import

    actor = context.view(decision.seat).character(decision.actor).name if decision.actor else ""
    return victim_of(text, actor, people_for(context, decision), context.models.embedder)


def as_chosen(reading: Reading, decision: Decision, command: Command) -> Reading:
    """A reading that agrees with the details that a person chose."""
    stakes, aimed = stakes_of(decision, command), decision.field("target")
    picked = command.values.get(aimed.name) if aimed else None
    target = picked if isinstance(picked, str) else next(iter(picked or ()), None)
    rolled: dict[str, tuple[Kind, ...]] = {"wits": ("threaten", "lie", "persuade", "bargain", "invite", "steal")}
    if stakes != "none":
        kind = reading.kind if reading.kind in rolled.get(stakes, ()) else _BY_STAKES[stakes]
    elif reading.kind in (*ATTACKS, *ASIDES, "feat", "steal"):
        kind = "other"
    else:
        kind = "talk" if reading.kind in rolled["wits"] else reading.kind
    return Reading(kind, target or reading.target)


def without_steps(context: Context, move: ReadMove) -> ReadMove:
    """The move without those before it, if it is legal so."""
    try:
        rules_core.decide(context.file.state, move.command, context.file.dice)
    except CuecardError:
        return move
    return ReadMove((), rules_core.decision_for(context.file.state, move.command), move.command)
