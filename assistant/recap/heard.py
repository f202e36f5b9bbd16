"""The rolls that were called for and answered aloud."""

import re
from collections.abc import Iterator, Sequence

from assistant.recap.shapes import HeardRoll
from assistant.recap.spoken_totals import spoken_total
from assistant.recordings.cast import Cast
from memory.words import Line

_CALL = re.compile(
    r"\b(?:make|roll|give me)(?: me)? (?:an?|another) ((?:[\w'-]+ ){1,3}?(?:check|roll|save|saving throw|test))\b"
    r"|\broll (?:for )?(initiative)\b",
    re.I,
)
_ADJUSTS = re.compile(r"(?:plus|minus)\b|\+ ?\d", re.I)
_NATURAL = re.compile(r"\bnat(?:ural)?\b", re.I)
_WITHIN = 4  # lines
_LONGEST_ANSWER = 20  # words


def heard_rolls(lines: Sequence[Line], cast: Cast) -> Iterator[HeardRoll]:
    """A roll is left out if its total, its roller or what it was for is in doubt."""
    for at, line in enumerate(lines):
        calls = list(_CALL.finditer(line.text)) if cast.directs(line.speaker) else []
        checks = {(call[1] or call[2]).casefold() for call in calls}
        if len(checks) != 1:
            continue
        answers, repeated = _answers(lines[at + 1 : at + 1 + _WITHIN], cast)
        called_on = _called_on(line.text, calls[-1], cast)
        totals = {speaker: spoken_total(" ".join(map(_as_sentence, said))) for speaker, said in answers.items()}
        if repeated is not None and repeated not in totals.values():
            continue  # The Director heard another number.
        adding_up = False  # the last answer gave only the die, so "That's 17" is its total
        for speaker, said in answers.items():
            total, for_another = totals[speaker], adding_up and said[0].text.startswith("That")
            adding_up = total is None and any(_NATURAL.search(each.text) for each in said)
            if total is not None and not for_another and (speaker in called_on or not called_on):
                last = next((each for each in reversed(said) if _has_a_number(each.text)), said[-1])
                who, cited = cast.character(speaker) or speaker, (line.number, last.number)
                yield HeardRoll(who=who, check=min(checks), total=total, lines=cited)


def _answers(following: Sequence[Line], cast: Cast) -> tuple[dict[str, list[Line]], int | None]:
    """Each player's short lines, and the number that the Director then says back, if any."""
    answers: dict[str, list[Line]] = {}
    repeated, moved_on = None, False
    for line in following:
        if cast.directs(line.speaker):
            if not moved_on and any(_has_a_number(each.text) for said in answers.values() for each in said):
                repeated, moved_on = spoken_total(re.split(r"[.,!?]", line.text)[0]), True
            if _CALL.search(line.text):
                break
        elif len(line.text.split()) <= _LONGEST_ANSWER and (not moved_on or _ADJUSTS.match(line.text)):
            answers.setdefault(line.speaker, []).append(line)
    return answers, repeated


def _called_on(text: str, call: re.Match[str], cast: Cast) -> set[str]:
    """The players who are named right before a call, as in "Ann and Ben, make a…"."""
    before = re.split(r"[.!?]", text[: call.start()])[-1]
    named = set(re.findall(r"(\w+)(?:,| and\b)", before.casefold())) if before.rstrip().endswith(",") else set()
    if named & {"you", "everyone", "everybody", "all"}:
        return set()
    return {speaker for speaker, character in cast.plays if named & set(f"{speaker} {character}".casefold().split())}


def _as_sentence(line: Line) -> str:
    return line.text + "." * line.text[-1:].isalnum()


def _has_a_number(text: str) -> bool:
    return spoken_total(_NATURAL.sub("", text)) is not None or bool(_ADJUSTS.match(text))
