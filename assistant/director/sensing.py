"""What a line means: its kind of action and whom it is aimed at, from a capable model or else the classifier."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict

from assistant.director.clauses import deeds, tidied
from assistant.director.desk import Desk
from assistant.director.targets import Figure, aimed_at, anonymous, figures
from assistant.director.wording import stems
from prompts.template import template
from rules_core.decisions import Option

# Each kind of action: what it puts at stake, and the purpose of the move that it asks for, if it has its own.
# Stories hold places in this order, so add only to the end.
INTENTS = {
    "other": ("none", ""),
    "attack": ("melee", ""),
    "shoot": ("ranged", ""),
    "trick": ("wits", ""),
    "pressure": ("wits", ""),
    "steal": ("wits", ""),
    "talk": ("none", ""),
    "search": ("none", ""),
    "heal": ("none", "heal"),
    "recover": ("none", "recover"),
    "aid": ("none", "aid"),
    "prepare": ("none", "prepare"),
}


class Labels(BaseModel):
    model_config = ConfigDict(extra="forbid")

    intent: str
    target: str
    approach: str


@dataclass(frozen=True)
class Sense:
    intent: str
    deed: str
    target: Figure | None
    approach: str | None = None


def intent_mark(actor: str) -> str:
    return f"intent/{actor}"


def intent_of(desk: Desk, text: str) -> str:
    """The kind of action in a line that answers no decision."""
    cast = [each for each in desk.view(desk.writer).characters if each.present and each.seat != desk.writer]
    return sense_of(desk, text, figures(desk, cast, desk.writer), ()).intent


def sense_of(desk: Desk, text: str, people: Sequence[Figure], traits: Sequence[Option], actor: str = "") -> Sense:
    # numpy takes a while to import, and most commands read nothing.
    from assistant.director.intents import classify, cue_at

    text = tidied(text)
    deed = deeds(_in_first_person(text, actor, people))
    if desk.models.capable and (labels := _ask(desk, text, people, traits, actor)):
        target = next((each for each in people if each.name == labels.target), None)
        approach = next((each.value for each in traits if bare_label(each) == labels.approach), None)
        return Sense(labels.intent, deed, target or aimed_at(desk, deed, people, None), approach)
    intent = classify(anonymous(deed, people), desk.models.embedder)
    # A lie or a threat is aimed at whoever is told it, wherever the word that gives it away may stand.
    verbs = (intent, "talk") if intent in ("trick", "pressure") else (intent,)
    verb = min((at for each in verbs if (at := cue_at(deed, each)) is not None), default=None)
    return Sense(intent, deed, aimed_at(desk, deed, people, verb))


def _ask(desk: Desk, text: str, people: Sequence[Figure], traits: Sequence[Option], actor: str) -> Labels | None:
    from assistant.models.chat import ModelError

    request = [
        f"The player's character: {actor or 'not named'}",
        "Characters:",
        *(f"- {each.name}" for each in people),
        "Traits:",
        *(f"- {bare_label(each)}: {each.note}" for each in traits if each.tag != "none"),
        f"The line: {text}",
    ]
    chat = desk.chat
    assert chat is not None
    try:
        messages = template("read").messages("\n".join(request))
        labels = chat.structured("read", messages, Labels, max_tokens=120, temperature=0)
    except ModelError:
        return None
    return labels if labels.intent in INTENTS else None


def _in_first_person(text: str, actor: str, people: Sequence[Figure]) -> str:
    shared = {part for each in people for part in each.name.split()}
    names = [re.escape(name) for name in (actor, *actor.split()) if stems(name) and name not in shared]
    return re.sub(rf"(^|[.!?,\"] )(?:{'|'.join(names)}) ", r"\1I ", text, flags=re.I) if names else text


def bare_label(option: Option) -> str:
    """A trait's name without its die."""
    return option.label.partition(" (")[0]
