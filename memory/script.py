"""Where each searchable line stands in its source, as arrays, so that a line can be scored with its surroundings."""

from collections.abc import Iterable
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from memory.words import read_audience
from rules_core.audience import can_see

Ints = NDArray[np.int64]
Scores = NDArray[np.float64]

REACHES = (30, 100, 300, 3000)  # words to each side of a line: an exchange, a moment, a scene, part of an evening

_FIELDS = ("passage", "number", "source", "speaker", "seat", "audience", "words", "asks", "says_you")
_ROW = np.dtype([(field, np.int64) for field in _FIELDS])
# Counting spaces is near enough, and the texts never leave SQLite.
_NEWER = """
SELECT passages.id, number, source, name, passages.seat, passages.audience,
    length(passages.text) - length(replace(passages.text, ' ', '')) + 2, instr(passages.text, '?') > 0,
    passages.text LIKE '%you%'
FROM passages NOT INDEXED CROSS JOIN lines ON lines.id = line WHERE passages.id > ? AND card IS NULL
"""


class Script:
    """The lines that one seat may see, source by source. The others leave no gap, and count in no statistic."""

    def __init__(self, rows: NDArray[np.void], labels: dict[str | None, int]) -> None:
        rows = rows[np.lexsort((rows["number"], rows["source"]))]
        self.passages: Ints = rows["passage"].copy()
        self.words: Ints = rows["words"].copy()
        self.recorded: NDArray[np.bool_] = rows["seat"] == labels[None]
        self.speaker: Ints = rows["speaker"].copy()
        speaking = set(np.unique(self.speaker).tolist())
        self.speakers = {name: label for name, label in labels.items() if name and label in speaking}
        self.says_you: NDArray[np.bool_] = rows["says_you"] > 0
        self.follows: NDArray[np.bool_] = np.diff(rows["source"], prepend=-1) == 0
        self.replies: NDArray[np.bool_] = self.follows & (np.roll(rows["asks"], 1) > 0)
        self.words_before: Ints = np.concatenate(([0], np.cumsum(self.words)))
        # Sources lie further apart than any window reaches.
        self.middle: Scores = self.words_before[1:] - self.words / 2 + np.cumsum(~self.follows) * 10 * max(REACHES)
        self.windows = {reach: self._window(reach) for reach in REACHES}
        self._sources: Ints = rows["source"].copy()
        self._labels = labels
        self._by_id: Ints = np.argsort(self.passages)
        self._ids = self.passages[self._by_id]

    def __len__(self) -> int:
        return len(self.passages)

    def places(self, passages: Ints) -> Ints:
        """Where passages stand, leaving out those that are not here."""
        if not len(self):
            return passages[:0]
        at = np.searchsorted(self._ids, passages).clip(max=len(self) - 1)
        found: Ints = self._by_id[at[self._ids[at] == passages]]
        return found

    def stretch(self, source: str) -> slice:
        """Where a source's lines stand."""
        label = self._labels.get(source, -1)
        return slice(*np.searchsorted(self._sources, [label, label + 1]).tolist())

    def labels_of(self, speakers: Iterable[str]) -> list[int]:
        """What `speaker` holds for these names, in any case."""
        wanted = {name.casefold() for name in speakers}
        return [label for name, label in self.speakers.items() if name.casefold() in wanted]

    def _window(self, reach: int) -> tuple[Ints, Ints]:
        """Each line's first neighbour, and the one past its last. However long, the next lines are neighbours."""
        place = np.arange(len(self))
        first = np.minimum(np.searchsorted(self.middle, self.middle - reach), place - self.follows)
        past = np.searchsorted(self.middle, self.middle + reach, side="right")
        return first, np.maximum(past, place + 1 + np.roll(self.follows, -1))


class Scripts:
    """Each seat's script, kept up to date by reading only the passages that are new."""

    def __init__(self) -> None:
        self._rows = np.empty(0, _ROW)
        self._labels: dict[str | None, int] = {None: 0}
        self._audiences: dict[str, int] = {}
        self._newest = self._count = 0
        self._digests: dict[str, str] = {}
        self._by_seat: dict[str, Script] = {}

    def of(self, sql: Connection, seat: str) -> Script:
        self._catch_up(sql)
        if seat not in self._by_seat:
            rows = self._rows
            seen = [label for text, label in self._audiences.items() if can_see(seat, read_audience(text))]
            self._by_seat[seat] = Script(rows[np.isin(rows["audience"], seen)], self._labels)
        return self._by_seat[seat]

    def _catch_up(self, sql: Connection) -> None:
        digests = dict(sql.execute("SELECT name, digest FROM sources"))
        if any(self._digests.get(name, digest) != digest for name, digest in digests.items()):
            # A merge, or its undoing, numbers lines again and leaves their passages as they are.
            self._rows, self._newest, self._count, self._by_seat = np.empty(0, _ROW), 0, 0, {}
        self._digests = digests
        newest, count, added = sql.execute(
            "SELECT (SELECT coalesce(max(id), 0) FROM passages), (SELECT count(*) FROM passages), "
            "(SELECT count(*) FROM passages WHERE id > ?)",
            (self._newest,),
        ).fetchone()
        if not added and count == self._count:
            return
        rows, label = self._rows, self._label
        if count != self._count + added:
            left = np.fromiter((passage for (passage,) in sql.execute("SELECT id FROM passages")), np.int64)
            rows = rows[np.isin(rows["passage"], left)]
        new = (
            (
                passage,
                number,
                label(source),
                label(name),
                label(seat),
                self._audiences.setdefault(audience, len(self._audiences)),
                *rest,
            )
            for passage, number, source, name, seat, audience, *rest in sql.execute(_NEWER, (self._newest,))
        )
        self._rows = np.concatenate((rows, np.fromiter(new, _ROW)))
        self._newest, self._count, self._by_seat = newest, count, {}

    def _label(self, text: str | None) -> int:
        return self._labels.setdefault(text, len(self._labels))
