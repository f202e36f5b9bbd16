"""The passages' vectors, as the story file keeps them."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from memory import passages
from memory.database import Database
from memory.passages import ON_SHELF, Shelf
from rules_core.errors import CuecardError

Floats = NDArray[np.float32]
Progress = Callable[[int, int], None]  # passages done, and their total

_STORED_AS = np.dtype("<f4")
_EMBED_BATCH = 128  # small, because closing a story waits for one
_READ_BATCH = 2000
_WORTH_REPORTING = 100
# Cards are few, so their vectors are looked up from them.
_JOINED = {"line": "vectors CROSS JOIN passages", "card": "passages INDEXED BY passages_by_card CROSS JOIN vectors"}


class Embeds(Protocol):
    name: str

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row for each text."""


def never_embedded(database: Database) -> int:
    """How many passages no embedder has reached. Unlike `Vectors.waiting`, it needs none to be loaded."""
    query = "SELECT count(*) FROM passages WHERE id > (SELECT coalesce(max(passage), 0) FROM vectors)"
    with database.read_transaction() as sql:
        return int(sql.execute(query).fetchone()[0])


class Vectors:
    """One embedder's vectors. Passages are embedded in order of id, so the highest id says how far it has got."""

    def __init__(self, database: Database, embedder: Embeds) -> None:
        self.embedder = embedder
        self._database = database

    def waiting(self) -> int:
        """How many passages have no vector yet."""
        return self._count(after=self.newest()[0])

    def catch_up(self, progress: Progress | None = None, stop: threading.Event | None = None) -> None:
        """Embed the passages that are new. No transaction is open while the model runs."""
        advance = self.meter(progress, after=self.newest()[0])
        while not (stop and stop.is_set()) and (waiting := self._next_batch()):
            texts = list(dict.fromkeys(passage.in_full for passage in waiting.values()))
            rows = dict(zip(texts, self.embedder.embed(texts).astype(_STORED_AS), strict=True))
            try:
                with self._database.write_transaction() as sql:
                    sql.executemany(
                        "INSERT OR IGNORE INTO vectors SELECT ?, id, ? FROM passages WHERE id = ?",
                        [(self.embedder.name, rows[each.in_full].tobytes(), id_) for id_, each in waiting.items()],
                    )
            except CuecardError:
                return  # A story that cannot be written to can still be searched: keywords find the rest.
            advance(len(waiting))

    def meter(self, progress: Progress | None, after: int) -> Callable[[int], None]:
        """Start reporting work on the passages past an id, unless they are few. Call the result with each step."""
        total, done = self._count(after), 0

        def advance(step: int) -> None:
            nonlocal done
            done = min(done + step, total)
            if progress and total >= _WORTH_REPORTING:
                progress(done, total)

        advance(0)
        return advance

    def newest(self, until: int = 2**62) -> tuple[int, bytes]:
        """The last passage embedded, up to an id, with its vector."""
        with self._database.read_transaction() as sql:
            row = sql.execute(
                "SELECT passage, vector FROM vectors WHERE embedder = ? AND passage <= ? ORDER BY passage DESC LIMIT 1",
                (self.embedder.name, until),
            ).fetchone()
        return (row[0], row[1]) if row else (0, b"")

    def batches(self, shelf: Shelf, after: int, until: int) -> Iterator[tuple[list[int], Floats]]:
        """A shelf's passage ids in a range, with their vectors, a few thousand at a time."""
        while True:
            with self._database.read_transaction() as sql:
                rows = sql.execute(
                    f"SELECT passage, vector FROM {_JOINED[shelf]} ON id = passage WHERE embedder = ? "
                    f"AND passage > ? AND passage <= ? AND {ON_SHELF[shelf]} ORDER BY passage LIMIT ?",
                    (self.embedder.name, after, until, _READ_BATCH),
                ).fetchall()
            if not rows:
                return
            ids, blobs = zip(*rows, strict=True)
            yield list(ids), np.frombuffer(b"".join(blobs), _STORED_AS).reshape(len(ids), -1)
            after = ids[-1]

    def nearest(self, shelf: Shelf, query: Floats, count: int) -> list[int]:
        """The closest passages, by reading every vector."""
        best: list[tuple[float, int]] = []
        for ids, rows in self.batches(shelf, 0, self.newest()[0]):
            best = sorted([*best, *zip((rows @ query).tolist(), ids, strict=True)], reverse=True)[:count]
        return [passage for _, passage in best]

    def of(self, ids: Iterable[int]) -> dict[int, Floats]:
        """The vectors of those passages that have one."""
        select = "SELECT vector FROM vectors WHERE embedder = ? AND passage = ?"
        with self._database.read_transaction() as sql:
            rows = {passage: sql.execute(select, (self.embedder.name, passage)).fetchone() for passage in ids}
        return {passage: np.frombuffer(row[0], _STORED_AS) for passage, row in rows.items() if row}

    def likeness(self, query: Floats, ids: Iterable[int]) -> dict[int, float]:
        """How close each passage is to a query, from -1 to 1."""
        return {passage: float(vector @ query) for passage, vector in self.of(ids).items()}

    def _count(self, after: int) -> int:
        with self._database.read_transaction() as sql:
            return int(sql.execute("SELECT count(*) FROM passages WHERE id > ?", (after,)).fetchone()[0])

    def _next_batch(self) -> dict[int, passages.Passage]:
        with self._database.read_transaction() as sql:
            rows = sql.execute(
                "SELECT id FROM passages WHERE id > ? ORDER BY id LIMIT ?", (self.newest()[0], _EMBED_BATCH)
            )
            return passages.read(sql, [passage for (passage,) in rows])
