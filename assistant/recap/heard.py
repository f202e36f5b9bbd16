"""The rolls that were called for and answered aloud."""

import re
from collections.abc import Iterator, Sequence

from assistant.recap.shapes import HeardRoll
from assistant.recordings.cast import Cast
from memory.words import Line

_CALL = re.compile(
    r"\b(?:make|roll|give me)(?: me)? (?:an?|another) ((?:[\w'-]+ ){1,3}?(?:check|roll|save|saving throw|test))\b"
    r"|\broll (?:for )?(initiative)\b",
    re.I,
)
_SPELT = (
    "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen",
    "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
)  # fmt: skip
_NUMBER = re.compile(rf"(?<!plus )(?<!minus )\b(\d{{1,3}}|{'|'.join(_SPELT)})(?:[.!]|$)", re.I)
_WITHIN = 3  # lines
_LONGEST_ANSWER = 14  # words


def heard_rolls(lines: Sequence[Line], cast: Cast) -> Iterator[HeardRoll]:
    """The last number in an answer is taken as its total."""
    for at, line in enumerate(lines):
        if cast.directs(line.speaker) and (call := _CALL.search(line.text)):
            answered: set[str] = set()
            for answer in lines[at + 1 : at + 1 + _WITHIN]:
                if cast.directs(answer.speaker) and (answered or _CALL.search(answer.text)):
                    break
                numbers = _NUMBER.findall(answer.text) if len(answer.text.split()) <= _LONGEST_ANSWER else []
                if numbers and not cast.directs(answer.speaker) and answer.speaker not in answered:
                    answered.add(answer.speaker)
                    total = int(numbers[-1]) if numbers[-1].isdigit() else _SPELT.index(numbers[-1].casefold()) + 1
                    who, cited = cast.character(answer.speaker) or answer.speaker, (line.number, answer.number)
                    yield HeardRoll(who=who, check=(call[1] or call[2]).casefold(), total=total, lines=cited)
