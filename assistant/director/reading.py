"""Step 1, read: from a description to the fields of the pending decision."""

import re
from collections.abc import Sequence
from typing import Any

from assistant.director.desk import Desk
from assistant.director.wording import stems
from prompts.template import template
from rules_core.decisions import Choice, Choices, Command, Decision, Option

# Each kind of action: what it puts at stake, and the verbs that give it away when there is no model to ask.
INTENTS = {
    "other": ("none", ""),
    "attack": ("melee", "attack hit punch kick swing stab slash strike shove tackle grab fight charge trip slam smash"),
    "shoot": ("ranged", "shoot fire throw hurl fling"),
    "trick": ("wits", "lie bluff trick pretend distract fool"),
    "pressure": ("wits", "threaten intimidate demand warn persuade convince bribe"),
    "steal": ("wits", "steal snatch pickpocket"),
    "talk": ("none", "ask say tell talk greet explain call"),
    "search": ("none", "search look examine inspect check open read study listen pry"),
}


def intent_mark(actor: str) -> str:
    return f"intent/{actor}"


def read(desk: Desk, decision: Decision, text: str) -> Command:
    intent = _intent(desk, text)
    values: dict[str, Any] = {}
    for field in decision.fields:
        if field.role == "prose":
            values[field.name] = text
        elif isinstance(field, Choices) and field.role == "target":
            values[field.name] = _targets(desk, decision, field, text, intent)
        elif isinstance(field, Choice):
            options = field.fitting(values)
            values[field.name] = {
                "approach": lambda: _approach(desk, options, f"{text} {intent}"),  # noqa: B023
                "stakes": lambda: _stakes(options, INTENTS[intent][0]),  # noqa: B023
                "gear": lambda: _named(options, text),  # noqa: B023
            }.get(field.role, lambda: None)() or field.default_for(values)
    read = {field.name: values[field.name] for field in decision.fields if field.role and field.name in values}
    return decision.answer(**read).but(marks={intent_mark(decision.actor or ""): list(INTENTS).index(intent)})


def reading_line(decision: Decision, command: Command) -> str:
    parts, values = [], decision.with_defaults(command.values)
    for field in decision.fields:
        if isinstance(field, Choice | Choices):
            picked = values[field.name]
            options = [
                each for each in field.options if each.value in ([picked] if isinstance(picked, str) else picked)
            ]
            if field.role and options and not (field.role == "gear" and options[0].tag == "none"):
                parts.append(f"{field.name}: {', '.join(option.label for option in options)}")
    return " · ".join(parts)


def _intent(desk: Desk, text: str) -> str:
    from assistant.models.chat import ModelError

    if chat := desk.chat:
        try:
            odds = chat.label_odds("read", template("read").messages(text[-400:]), list(INTENTS))
            return max(odds, key=odds.__getitem__)
        except ModelError:
            pass
    words = stems(text)
    return next((intent for intent, (_, verbs) in INTENTS.items() if words & stems(verbs)), "other")


def _targets(desk: Desk, decision: Decision, field: Choices, text: str, intent: str) -> list[str]:
    if field.least:
        return list(field.default)
    named = [option.value for option in field.options if stems(option.label) & stems(text)]
    view = desk.view(decision.seat)
    across = [option.value for option in field.options if view.character(option.value).seat != decision.seat]
    if intent in ("other", "search"):
        return []
    return ([who for who in named if who in across] or named or across[:1])[: field.most]


def _approach(desk: Desk, options: Sequence[Option], text: str) -> str | None:
    options = [option for option in options if option.value != "none"]
    if not options:
        return None
    about = [f"{re.sub(r' [(].*', '', option.label)}: {option.note}" for option in options]
    scores = [0.2 * len(stems(each) & stems(text)) for each in about]
    if embedder := desk.models.embedder:
        vectors = embedder.embed([text, *about])
        scores = [score + float(vector @ vectors[0]) for score, vector in zip(scores, vectors[1:], strict=True)]
    return options[scores.index(max(scores))].value


def _stakes(options: Sequence[Option], wanted: str) -> str | None:
    # A blow at someone out of reach is read as a throw.
    tags = (wanted, "ranged") if wanted == "melee" else (wanted,)
    return next((option.value for tag in tags for option in options if option.tag == tag), None)


def _named(options: Sequence[Option], text: str) -> str | None:
    return next((each.value for each in options if not each.tag and stems(each.label) & stems(text)), None)
