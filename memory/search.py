"""Recalling what the story has established, by keywords and by meaning."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from sqlite3 import Connection
from typing import Protocol

from memory import keywords, passages
from memory.chroma_index import ChromaIndex
from memory.passages import Passage, Shelf
from memory.story_file import StoryFile
from memory.vectors import Embeds, Floats, Vectors
from memory.words import plain
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_PROSE, Frozen

__all__ = ["Embeds", "Hit", "Reranks", "Search"]

CARDS = "cards"
LONGEST_QUERY = 4 * LONGEST_PROSE
MOST_HITS = 1000

_CANDIDATES = 40
_RANK_DAMPING = 10
_UNRELATED = 0.1  # a likeness below this is chance
_RELATED = 0.4  # a fact this like the query bears on it, even if its card is not named
_NAME_WEIGHT = 0.4


class Reranks(Protocol):
    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """How well each text answers the query. Higher is better."""


class Hit(Frozen):
    """A line of the script, or a card's fact. A fact that no line established has the source "cards" and line 0."""

    source: str
    first_line: int
    last_line: int
    text: str
    card: str | None  # the card's name
    owner: str | None  # the name of the seat that has the final say on the card
    score: float
    card_id: str | None = None
    line: int | None = None  # the id of its first line


class Search:
    """Every hit is read from the story file as it is now, so an index that lags can never bring back an undone line."""

    def __init__(
        self,
        story: StoryFile,
        embedder: Embeds | None,
        reranker: Callable[[], Reranks | None] | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        self._reranker, self._progress = reranker, progress
        self._story = story
        self._vectors = Vectors(story.database, embedder) if embedder else None
        self._index = ChromaIndex(story.path, self._vectors) if self._vectors else None
        self._turn = threading.Lock()

    def recall(self, query: str, seat: str, limit: int = 5) -> list[Hit]:
        """The lines and cards' facts that a seat may see, best first. A fact reads "Card's name: fact"."""
        query, count = _checked(query, limit), max(_CANDIDATES, limit)
        shelves: tuple[Shelf, ...] = ("card", "line")
        with self._story.database.reading() as sql:
            rankings = [keywords.matching(sql, shelf, query, seat, count) for shelf in shelves]
        likeness = self._likeness(query, shelves, seat, count, [])
        rankings.append([passage for passage in _best_first(likeness) if likeness[passage] > _UNRELATED])
        scores: dict[int, float] = defaultdict(float)
        for ranking in rankings:
            for rank, passage in enumerate(ranking):
                scores[passage] += 1 / (_RANK_DAMPING + rank)
        with self._story.database.reading() as sql:
            best = list(passages.read(sql, _best_first(scores)).items())[:limit]
            return [
                self._hit(sql, found, found.in_full if found.card else found.text, scores[passage])
                for passage, found in best
            ]

    def facts(self, query: str, seat: str, limit: int = 2) -> list[Hit]:
        """Only the cards' facts that bear on a query, which is often none. Each text is the fact alone."""
        query, count = _checked(query, limit), max(_CANDIDATES, limit)
        with self._story.database.reading() as sql:
            named = keywords.matching(sql, "card", query, seat, 5 * count, names_only=True)
        likeness = self._likeness(query, ("card",), seat, count, named)
        with self._story.database.reading() as sql:
            found = {id_: fact for id_, fact in passages.read(sql, [*named, *likeness]).items() if fact.text}
            shares = {name: keywords.share_named(name, query) for name in {fact.name for fact in found.values()}}
            scores = {
                passage: max(likeness.get(passage, 0.0), 0.0) + _NAME_WEIGHT * shares[fact.name]
                for passage, fact in found.items()
            }
            best = [passage for passage in _best_first(scores) if scores[passage] >= _RELATED][:limit]
            return [self._hit(sql, found[passage], found[passage].text, scores[passage]) for passage in best]

    def close(self) -> None:
        """Close this before its story, or the index will be rebuilt next time."""
        with self._turn:
            if self._index:
                self._index.close()

    def _likeness(
        self, query: str, shelves: tuple[Shelf, ...], seat: str, count: int, also: list[int]
    ) -> dict[int, float]:
        """How like the query are its nearest passages, and those in `also`."""
        if self._vectors is None or not query:
            return {}
        with self._story.database.reading() as sql:
            stocked = [shelf for shelf in shelves if passages.any_on(sql, shelf)]
        if not stocked:
            return {}
        with self._turn:
            self._vectors.catch_up()
            vector = self._vectors.embedder.embed([query])[0]
            near = [passage for shelf in stocked for passage in self._nearest(shelf, vector, seat, count)]
        return self._vectors.likeness(vector, [*near, *also])

    def _nearest(self, shelf: Shelf, vector: Floats, seat: str, count: int) -> list[int]:
        assert self._index is not None
        asked = count
        # Chroma's own filters are slow, so ask for more until secret and undone passages crowd nothing out.
        while True:
            ids = self._index.nearest(shelf, vector, asked)
            with self._story.database.reading() as sql:
                found = passages.read(sql, ids)
            self._index.forget(shelf, [passage for passage in ids if passage not in found])
            visible = [id_ for id_, passage in found.items() if passage.visible_to(seat)]
            if len(visible) >= count or len(ids) < asked:
                return visible[:count]
            asked *= 4

    def _hit(self, sql: Connection, passage: Passage, text: str, score: float) -> Hit:
        cited = sql.execute("SELECT source, number FROM lines WHERE id = ? AND live", (passage.line,)).fetchone()
        source, number = cited or (CARDS, 0)
        card = owner = None
        if passage.card and passage.seat:
            card, owner = passage.name, self._story.spell(self._story.state.seats[passage.seat].name)
        return Hit(
            source=source,
            first_line=number,
            last_line=number,
            text=text,
            card=card,
            owner=owner,
            score=score,
            card_id=passage.card,
            line=passage.line if cited else None,
        )


def _checked(query: str, limit: int) -> str:
    if len(query) > LONGEST_QUERY:
        raise CuecardError(f"That search is {len(query):,} characters. Cut it to {LONGEST_QUERY:,} or fewer.")
    if not 0 <= limit <= MOST_HITS:
        raise CuecardError(f"A search gives up to {MOST_HITS:,} hits. Ask for a number in that range.")
    return plain(query).strip()


def _best_first(scores: dict[int, float]) -> list[int]:
    """Of equals, the newer comes first."""
    return sorted(scores, key=lambda passage: (scores[passage], passage), reverse=True)
