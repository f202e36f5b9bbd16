"""Step 1, read: from a description to the fields of the pending decision."""

from collections.abc import Sequence
from typing import Any

import rules_core
from assistant.director.desk import Desk
from assistant.director.sensing import INTENTS, Sense, bare_label, intent_mark, sense_of
from assistant.director.targets import Figure, figures
from assistant.director.wording import stems
from prompts.intents import phrasebook
from rules_core.decisions import Choice, Choices, Command, Decision, Option
from rules_core.views import CharacterView

_MANNERS = {"melee": "Attack", "ranged": "Ranged attack", "wits": "Contest of wits", "feat": "Risky feat"}


def read(desk: Desk, decision: Decision, text: str) -> Command:
    """A legal command. It answers `decision`, unless the line asks for an optional move such as healing."""
    view = desk.view(decision.seat)
    others = [each for each in view.characters if each.present and each.id != decision.actor]
    people = figures(desk, others, decision.seat)
    approach = decision.field("approach")
    actor = view.character(decision.actor).name if decision.actor else ""
    sense = sense_of(desk, text, people, approach.options if isinstance(approach, Choice) else (), actor)
    marks = {intent_mark(decision.actor or ""): list(INTENTS).index(sense.intent)}
    whom = view.character(sense.target.id if sense.target else decision.actor) if decision.actor else None
    decision, given = _move_asked_for(desk, decision, sense, whom) or (decision, {})
    values: dict[str, Any] = {}
    for field in decision.fields:
        if field.name in given:
            values[field.name] = given[field.name]
        elif field.role == "prose":
            values[field.name] = text
        elif isinstance(field, Choices):
            aimed = field.role == "target" and not field.least
            values[field.name] = _targets(field, sense, people) if aimed else field.default_for(values)
        elif isinstance(field, Choice):
            values[field.name] = _choice(desk, field, field.fitting(values), sense) or field.default_for(values)
    read = {field.name: values[field.name] for field in decision.fields if field.role and field.name in values}
    return decision.answer(**read | given).but(marks=marks)


def answered_by(desk: Desk, decision: Decision, command: Command) -> Decision:
    """The decision that a reading turned out to answer. Ask before the command is applied."""
    if command.move == decision.move:
        return decision
    return desk.file.spell(rules_core.decision_for(desk.file.state, command))


def reading_line(decision: Decision, command: Command) -> str:
    values = decision.with_defaults(command.values)
    picked: dict[str, list[Option]] = {}
    for field in decision.fields:
        if isinstance(field, Choice | Choices):
            chosen = [values[field.name]] if isinstance(field, Choice) else values[field.name]
            picked[field.role] = [each for each in field.options if each.value in chosen and each.tag != "none"]
    who = ", ".join(each.label for each in picked.get("target", ()))
    using = [each.label for role in ("approach", "gear") for each in picked.get(role, ())]
    if decision.purpose != "describe":
        parts = [decision.prompt, who, *using]
    elif stakes := picked.get("stakes"):
        parts = [_MANNERS.get(stakes[0].tag, stakes[0].label), who and f"against {who}", *using]
    else:
        parts = ["No roll", who and f"to {who}"]
    return " · ".join(filter(None, parts))


def _move_asked_for(
    desk: Desk, decision: Decision, sense: Sense, whom: CharacterView | None
) -> tuple[Decision, dict[str, str]] | None:
    from assistant.director.intents import cue_at

    purpose = INTENTS[sense.intent][1]
    if not purpose or whom is None or decision.purpose != "describe":
        return None
    # Resting mends a hindrance if there is one, and otherwise the body.
    rests = purpose == "recover" and cue_at(sense.deed, purpose) is not None
    offered = desk.file.spell(rules_core.actions(desk.file.state, decision.seat))
    for wanted in (purpose, "heal") if rests else (purpose,):
        for move in offered:
            if move.purpose == wanted and move.actor == decision.actor and (given := _for(move, whom)) is not None:
                return move, given
    return None


def _for(move: Decision, whom: CharacterView) -> dict[str, str] | None:
    """The answers that make a move benefit this character. None if it cannot: a default might heal a foe."""
    given = {}
    for field in move.fields:
        if isinstance(field, Choice) and field.role in ("target", "") and not field.optional:
            theirs = [each.value for each in field.options if each.value == whom.id or whom.name in each.label]
            if not theirs:
                return None
            given[field.name] = theirs[0]
    return given


def _targets(field: Choices, sense: Sense, people: Sequence[Figure]) -> list[str]:
    if INTENTS[sense.intent][0] == "none" and sense.intent != "talk":
        return []
    likeliest = [sense.target, *(each for each in people if each.opposed)]
    offered = {option.value for option in field.options}
    return [each.id for each in likeliest if each and each.id in offered][:1]


def _choice(desk: Desk, field: Choice, options: Sequence[Option], sense: Sense) -> str | None:
    match field.role:
        case "approach":
            return (
                sense.approach
                if sense.approach in [each.value for each in options]
                else _approach(desk, options, sense)
            )
        case "stakes":
            wanted = INTENTS[sense.intent][0]
            # A blow at someone out of reach is read as a throw.
            tags = (wanted, "ranged") if wanted == "melee" else (wanted,)
            return next((option.value for tag in tags for option in options if option.tag == tag), None)
        case "gear":
            return next((each.value for each in options if not each.tag and _is_used(each, sense.deed)), None)
    return None


def _approach(desk: Desk, options: Sequence[Option], sense: Sense) -> str | None:
    """The trait that best covers this kind of action; the line's own words settle a close call."""
    options = [option for option in options if option.tag != "none"]
    if not options:
        return None
    kind = phrasebook().intents[sense.intent].about or sense.deed
    about = [f"{bare_label(option)}: {option.note}" for option in options]
    scores = [0.2 * len(stems(each) & stems(kind)) + 0.1 * len(stems(each) & stems(sense.deed)) for each in about]
    if embedder := desk.models.embedder:
        vectors = embedder.embed([kind, sense.deed, *about])
        wanted = vectors[0] + 0.5 * vectors[1]
        scores = [score + float(vector @ wanted) for score, vector in zip(scores, vectors[2:], strict=True)]
    return options[scores.index(max(scores))].value


def _is_used(gear: Option, deed: str) -> bool:
    """By its last word, the noun: a boat is not a boat hook."""
    return bool(stems(bare_label(gear).rpartition(" ")[2]) & stems(deed))
