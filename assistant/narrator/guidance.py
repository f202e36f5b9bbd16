"""How a telling is divided, and how each part begins. A small model keeps to a ruling only if it starts from it."""

import re
from typing import NamedTuple

from assistant.narrator.brief import Act, Brief
from assistant.narrator.reading import ATTACKS, SPEECH
from assistant.narrator.rulings import in_order, sole_lead, won
from assistant.text import capitalised
from prompts.phrases import phrase
from rules_core.audience import DIRECTOR
from rules_core.results import FATES


class Part(NamedTuple):
    """One call to the model."""

    first_words: str
    sentences: int  # at most
    owes_speech: bool = False


def whole(brief: Brief, sentences: int) -> list[Part]:
    """For a model that needs no help."""
    most = {"action": 2, "epilogue": 2 * sentences}.get(brief.job, sentences)
    return [Part("", _as_noted(brief, most), any(listener(brief, act) for act in brief.acts))]


def guided(brief: Brief, sentences: int, *, begun: bool) -> list[Part]:
    """`begun` says that the treatment's own text comes first."""
    if brief.job == "action":
        return [] if begun else [Part(capitalised(brief.actor), 1)]
    if brief.job == "opening" and not begun and sole_lead(brief.view):
        # Otherwise it tells of the lead by name, and keeps that habit for the whole scene.
        return [Part(phrase("jobs", "opening_first_words"), sentences)]
    if brief.job != "outcome":
        return [Part("", 1 if begun and brief.job == "twist" else sentences)]
    parts = []
    for act in in_order(brief.acts):
        fate = any(each.kind in FATES or each.fallen for each in act.result.effects)
        brief_one = begun or (
            act.kind in ATTACKS and not fate and (len(brief.acts) > 1 or act is not brief.players_act)
        )
        most = _as_noted(brief, max(sentences // 2, 1) if brief_one else sentences)
        speaker = listener(brief, act)
        first_words = '"' if speaker and begun else _ruled(brief, act) or capitalised(speaker)
        parts.append(Part("" if brief.note else first_words, most, bool(speaker)))
    return parts[:1] if brief.note else parts


def listener(brief: Brief, act: Act) -> str:
    """The name of the Director's character who owes an answer."""
    able = (each for each in brief.view.characters if each.seat == DIRECTOR and each.status in ("active", "helpless"))
    return next((each.name for each in able if each.id == act.listener and act.kind in SPEECH), "")


def _ruled(brief: Brief, act: Act) -> str:
    result, you = act.result, sole_lead(brief.view)
    if result.grade == "unopposed":
        return ""
    actor, targets = brief.view.character(result.actor), map(brief.view.character, result.targets)
    if act.kind in SPEECH and actor.seat == DIRECTOR:
        return capitalised(actor.name)
    whose = "your" if actor.id == you else actor.name + ("'" if actor.name.endswith("s") else "'s")
    target = " and ".join("you" if each.id == you else each.name for each in targets)
    kind = act.kind if result.targets else "feat"
    return capitalised(
        phrase("first_words_won" if won(result) else "first_words_lost", kind, whose=whose, target=target)
    )


def _as_noted(brief: Brief, most: int) -> int:
    """A model will not always change its length when it is asked to."""
    if re.search(r"\b(short|brief)", brief.note, re.I):
        return max(most // 2, 1)
    return 2 * most if re.search(r"\b(long|more)", brief.note, re.I) else most
