"""Choosing what to show of the best lines: short runs that make sense alone, from more than one part of the story."""

from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from memory.script import Ints, Scores, Script

_FEWEST_WORDS = 15
_MOST_WORDS = 80
_AS_GOOD = 0.3  # a neighbour that scores within this of the best line is shown with it
_CROWDING = 0.7  # what an excerpt takes from the score of the lines beside it
_CROWDING_WORDS = 100


class Excerpt(NamedTuple):
    source: str
    first_line: int
    last_line: int
    line: int  # the id of the first
    text: str
    score: float


class _Line(NamedTuple):
    id: int
    source: str
    number: int
    speaker: str
    text: str


def excerpts(sql: Connection, script: Script, scores: Scores, candidates: Ints) -> Iterator[Excerpt]:
    """Best first, and never overlapping. A line of play is whole as it is; recorded talk comes with its speakers."""
    left, middle = scores[candidates], script.middle[candidates]
    shown: set[int] = set()
    for _ in candidates:
        best = int(left.argmax())
        place, score = int(candidates[best]), float(left[best])
        left[best] = -np.inf
        if place in shown:
            continue
        if script.recorded[place]:
            run = _grown(sql, script, scores, place, shown)
            text = "\n".join(": ".join(filter(None, (line.speaker, line.text))) for line in run)
        else:
            run = [_read(sql, script, place)]
            text = run[0].text
        yield Excerpt(run[0].source, run[0].number, run[-1].number, run[0].id, text, score)
        left -= _CROWDING * np.exp(-np.abs(middle - middle[best]) / _CROWDING_WORDS)


def _grown(sql: Connection, script: Script, scores: Scores, best: int, shown: set[int]) -> list[_Line]:
    run = {best: _read(sql, script, best)}
    while True:
        first, last = min(run), max(run)
        words = script.words[first : last + 1].sum()
        beside = {
            place: line
            for place, end in ((first - 1, first), (last + 1, last))
            if 0 <= place < len(script)
            and place not in shown
            and words + script.words[place] <= _MOST_WORDS
            and (words < _FEWEST_WORDS or scores[place] >= scores[best] - _AS_GOOD)
            and (line := _read(sql, script, place)).source == run[end].source
            # A cited range must not span a line that this seat may not see.
            and line.number - run[end].number == place - end
        }
        if not beside:
            shown.update(run)
            return [run[place] for place in sorted(run)]
        better = max(beside, key=lambda place: scores[place])
        run[better] = beside[better]


def _read(sql: Connection, script: Script, place: int) -> _Line:
    row = sql.execute(
        "SELECT line, source, number, name, passages.text FROM passages JOIN lines ON lines.id = line "
        "WHERE passages.id = ?",
        (int(script.passages[place]),),
    )
    return _Line(*row.fetchone())
