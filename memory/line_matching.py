"""Which line of a changed file is which line of the story."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from memory.fingerprints import Fingerprint
from memory.sources import NewLine
from memory.words import read_audience
from rules_core.audience import Audience

# The likeness at which two lines are one: between the same neighbours, and anywhere else.
ALIKE_IN_PLACE = 0.45
ALIKE_ANYWHERE = 0.75
_MOST_COMPARISONS = 300_000
_FEWEST_CANDIDATES = 10
_NEAR = 3  # lines


@dataclass
class SavedLine:
    id: int
    number: int
    speaker: str
    text: str
    own_audience: Audience
    edited: bool
    struck: bool
    filed: Fingerprint | None  # None if it was saved in format 1


def saved_lines(sql: Connection, source: str) -> list[SavedLine]:
    """Those that are live or struck, in order."""
    rows = sql.execute(
        "SELECT id, number, speaker, text, own_audience, edited, struck, digest FROM lines "
        "WHERE source = ? AND (live OR struck) ORDER BY number, live DESC, id",
        (source,),
    )
    return [
        SavedLine(id_, number, speaker, text, read_audience(own), bool(edited), bool(struck), Fingerprint.read(digest))
        for id_, number, speaker, text, own, edited, struck, digest in rows
    ]


class Matching:
    """Lines are given by their places in `old` and `new`."""

    def __init__(self, old: Sequence[SavedLine], new: Sequence[NewLine]) -> None:
        self.old, self.new = old, new
        self.filed = [line.fingerprint for line in new]
        self.new_of: dict[int, int] = {}
        self.old_of: dict[int, int] = {}
        self._pair_unchanged()
        self.unchanged = set(self.new_of)
        self.gaps = self._gaps()
        # For each new or changed line, the changed or missing lines that it is like, with how alike they are.
        self.alike: dict[int, dict[int, float]] = defaultdict(dict)
        self._pair_alike()

    def pair(self, old: int, new: int) -> None:
        self.new_of[old], self.old_of[new] = new, old

    def _pair_unchanged(self) -> None:
        old, new, filed = self.old, self.new, self.filed
        numbers: dict[Hashable, int] = {}
        now = [numbers.setdefault(each[:2], len(numbers)) for each in filed]
        by_words = {line[:2]: number for line, number in zip(new, now, strict=True)}
        before = [
            numbers.get(line.filed[:2], -1) if line.filed else by_words.get((line.speaker, line.text), -1)
            for line in old
        ]
        for block in Levenshtein.opcodes(before, now).as_matching_blocks():
            for step in range(block.size):
                self.pair(block.a + step, block.b + step)
        # Then those that have moved, have a new speaker or heading, or now read as the story does.
        self._pair_by(before.__getitem__, now.__getitem__)
        self._pair_by(lambda at: (was := old[at].filed) and was.text, lambda at: filed[at].text)
        self._pair_by(lambda at: old[at].text or None, lambda at: new[at].text)

    def _pair_by(self, old_key: Callable[[int], Hashable], new_key: Callable[[int], Hashable]) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at in range(len(self.new)):
            if at not in self.old_of:
                waiting[new_key(at)].append(at)
        for at in range(len(self.old)):
            if at not in self.new_of and (same := waiting.get(old_key(at))):
                self.pair(at, same.popleft())

    def _gaps(self) -> dict[int, tuple[range, range]]:
        """For each unpaired old line, the unpaired new lines after its last neighbour, and before its next one."""
        after: dict[int, range] = {}
        before: dict[int, range] = {}
        for found, step, edge in ((after, 1, -1), (before, -1, len(self.new))):
            run = None
            for at in range(len(self.old))[::step]:
                if at in self.new_of:
                    edge, run = self.new_of[at], None
                    continue
                if run is None:
                    end = edge + step
                    while 0 <= end < len(self.new) and end not in self.old_of:
                        end += step
                    run = range(edge + step, end, step)[::step]
                found[at] = run
        return {at: (after[at], before[at]) for at in after}

    def _pair_alike(self) -> None:
        free = [at for at in range(len(self.new)) if at not in self.old_of]
        reach = max(_MOST_COMPARISONS // max(len(self.gaps), 1), _FEWEST_CANDIDATES)
        scored, expected = [], 0
        for at, (after, before) in self.gaps.items():
            line = self.old[at]
            expected = expected if at - 1 in self.gaps else bisect_left(free, after.start)
            protected = line.struck or line.edited
            best = (ALIKE_ANYWHERE, expected)
            nearby = range(max(expected - reach, 0), min(expected + reach, len(free)))
            for place in range(len(free)) if protected else nearby:
                new = free[place]
                in_place = (new in after and abs(place - expected) <= _NEAR) or new in before[-_NEAR:]
                likeness = self._likeness(line, new)
                if line.own_audience and self.new[new].continues and self.new[new].text in line.text:
                    likeness = 1  # A secret line that is now read as two goes with its secret part.
                if likeness >= (ALIKE_IN_PLACE if in_place else ALIKE_ANYWHERE):
                    self.alike[new][at] = likeness
                    scored.append((-likeness - in_place / 10, abs(place - expected), at, new))
                    best = max(best, (likeness, place))
            expected = best[1] + 1
        for _, _, at, new in sorted(scored):
            if at not in self.new_of and new not in self.old_of:
                self.pair(at, new)

    def _likeness(self, line: SavedLine, new: int) -> float:
        # Unrelated sentences have a ratio of 30 to 45.
        by_words = (fuzz.ratio(line.text, self.new[new].text) - 30) / 70
        return max(by_words, line.filed.likeness(self.filed[new])) if line.filed else by_words
