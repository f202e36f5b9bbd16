"""Beats for what needs no roll: a question gets an answer, a search finds something, and any idea gets "yes, and"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.director.beats import Beat
from assistant.director.desk import Desk
from assistant.director.objects import object_of
from assistant.director.oracle import Oracle, Slots
from assistant.director.scenes import current_plan, member_of
from assistant.director.wording import capitalised, stems
from assistant.director.yes_or_no import is_yes_or_no
from prompts.treatment import Lore
from rules_core.frozen import LONGEST_NAME
from rules_core.results import Result
from rules_core.views import View

_ON_THE_SUBJECT = 0.3
_QUESTION = re.compile(r"\?|\b(ask|asks|question|who|what|where|why|when|how|tell me)\b", re.I)


def unopposed(desk: Desk, oracle: Oracle, view: View, result: Result, slots: Slots, intent: str) -> Beat:
    if intent == "search":
        return _search(desk, oracle, view, result, slots)
    spoken = intent in ("talk", "pressure", "trick")
    if is_yes_or_no(result.description) and not (spoken and slots.foe):
        return _yes_or_no(oracle, result, slots)
    if spoken:
        return _talk(desk, oracle, view, result, slots)
    return Beat(
        oracle.tell("onward", slots), result, "works", capitalised(object_of(result.description, view) or "the")
    )


def confession(desk: Desk, oracle: Oracle, result: Result, slots: Slots) -> Lore | None:
    """What a foe gives up when words have beaten them: whatever is nearest to what was asked."""
    member = slots.foe and member_of(oracle.treatment, slots.foe.name)
    untold = oracle.unused(member.says) if member and oracle.reveals else []
    return _telling(oracle, untold[_nearest(desk, result, untold, slots)[0]], slots) if untold else None


def _yes_or_no(oracle: Oracle, result: Result, slots: Slots) -> Beat:
    return Beat(oracle.tell(("world_yes", "world_no")[oracle.roll(2)], slots), result, "works", "")


def _search(desk: Desk, oracle: Oracle, view: View, result: Result, slots: Slots) -> Beat:
    asked = is_yes_or_no(result.description)
    if oracle.reveals and (clues := oracle.unused(current_plan(oracle.treatment, view).finds)):
        best, likeness = _nearest(desk, result, [f"{clue.name}. {clue.where}" for clue in clues], slots)
        # Looking in the wrong place turns up something small, but never twice running.
        if likeness >= _ON_THE_SUBJECT or (not asked and (not slots.it or oracle.mark("looked"))):
            oracle.marks["looked"] = 0
            clue = oracle.use(clues[best])
            return Beat(clue.fact, result, "works", "", clue)
        oracle.marks["looked"] = 1
    if asked:
        return _yes_or_no(oracle, result, slots)
    return Beat(oracle.tell("find", slots), result, "works", capitalised(slots.it or "the"))


def _talk(desk: Desk, oracle: Oracle, view: View, result: Result, slots: Slots) -> Beat:
    foe, asked = slots.foe, bool(_QUESTION.search(result.description))
    slots = replace(slots, it="")
    if foe is None:
        return Beat(oracle.tell("unheard", slots), result, "works", "The")
    name, member = capitalised(foe.name), member_of(oracle.treatment, foe.name)
    if member and oracle.reveals and (untold := oracle.unused(member.says)):
        best, likeness = _nearest(desk, result, untold, slots)
        # The first half is had for the asking. The rest takes a won roll, or having them at your mercy.
        free = foe.status == "helpless" or 2 * member.says.index(untold[best]) < len(member.says)
        if likeness >= _ON_THE_SUBJECT and free:
            told = _telling(oracle, untold[best], slots)
            return Beat(told.fact, result, "gesture", name, told)
        if likeness >= _ON_THE_SUBJECT and asked:
            return Beat(oracle.tell("answer", slots), result, "gesture", name)
    hidden = " ".join(f"{clue.name} {clue.where}" for clue in oracle.unused(current_plan(oracle.treatment, view).finds))
    # A made-up answer about an unfound clue would contradict it.
    if asked and stems(result.description) & stems(hidden) - stems(foe.name):
        return Beat(oracle.tell("answer", slots), result, "gesture", name)
    if is_yes_or_no(result.description):
        return Beat(oracle.tell(("yes", "yes_but", "no_but", "no")[oracle.roll(4)], slots), result, "gesture", name)
    opening = f'{name} {"say" if oracle.many(foe) else "says"}, "'
    return Beat(oracle.tell("answer" if asked else "remark", slots), result, "reply", opening)


def _telling(oracle: Oracle, said: str, slots: Slots) -> Lore:
    assert slots.foe is not None
    fact = oracle.fill(oracle.use(said), slots)[:LONGEST_NAME]
    return Lore(name=slots.foe.name[:100], kind="person", fact=fact)


def _nearest(desk: Desk, result: Result, rows: Sequence[str], slots: Slots) -> tuple[int, float]:
    """Which row a description is most about, and how much. The speaker's name is in every row, so it is left out."""
    name = slots.foe.name if slots.foe else ""
    named = re.compile("|".join(rf"\b{re.escape(word)}\b" for word in name.split() if stems(word)) or "(?!)", re.I)
    asked, *texts = (named.sub("", text) for text in (result.description, *rows))
    asked = re.sub(r"\bI (ask|say|tell)\b", "", asked)
    scores = [0.3 * len(stems(asked) & stems(text)) for text in texts]
    if embedder := desk.models.embedder:
        vectors = embedder.embed([asked, *texts])
        scores = [score / 3 + float(vector @ vectors[0]) for score, vector in zip(scores, vectors[1:], strict=True)]
    return scores.index(max(scores)), max(scores)
