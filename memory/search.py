"""Recalling what the story has established, by keywords and by meaning."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from memory import introducers, keywords, passages
from memory.excerpts import excerpts
from memory.indexing import Indexer
from memory.parts import Parts, characters_named, lines_of
from memory.passages import Passage, Shelf
from memory.ranking import CHARACTER, SPEAKER, UNRELATED, Ranking, rank_exchanges, rank_fact, rank_lines
from memory.script import Ints, Scores, Script, Scripts
from memory.story_file import StoryFile
from memory.vectors import Embeds, Floats, Progress, Vectors
from memory.words import plain, read_line
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_PROSE, Frozen

__all__ = ["Embeds", "Hit", "Search"]

CARDS = "cards"
LONGEST_QUERY = 4 * LONGEST_PROSE
MOST_HITS = 1000

_NEAR_LINES = 200
_NEAR_FACTS = 40
_CANDIDATES = 300
_MOST_SENTENCES = 3  # of a query, that are also searched for one by one
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.!?])\s+")

# A fact's closeness is its likeness to the query, plus these.
_NAMED = 0.4
_SHARED_THING = 0.2
_PINNED = 0.1
_RELATED = 0.4  # a fact this close bears on the query


class Hit(Frozen):
    """A few lines of the script, or a card's fact. A fact that no line established has source "cards" and line 0."""

    source: str
    first_line: int
    last_line: int
    text: str
    card: str | None  # the card's name
    owner: str | None  # the name of whoever has the final say on the card
    score: float
    card_id: str | None = None
    line: int | None = None  # the id of its first line


class _Fact(NamedTuple):
    passage: Passage
    terms: list[int]  # which of the query's terms it has
    likeness: float
    named: float  # how much of the card's name, or of an alias, the query says
    shared: float  # 1 if it has a thing that the query refers to, and less if other cards have that too
    pinned: bool

    @property
    def closeness(self) -> float:
        return self.likeness + max(_NAMED * self.named, _SHARED_THING * self.shared) + _PINNED * self.pinned


class Search:
    """Every hit is read from the story file as it is now, so an index that lags can never bring back an undone line."""

    def __init__(self, story: StoryFile, embedder: Embeds | None, progress: Progress | None = None) -> None:
        self.by_meaning = embedder is not None
        self._story = story
        self._progress = progress
        self._indexer = Indexer(story.path, Vectors(story.database, embedder)) if embedder else None
        self._scripts = Scripts()

    @property
    def is_indexing(self) -> bool:
        """Whether a search goes by keywords alone for now, because many lines have no vector yet."""
        return self._indexer is not None and self._indexer.is_behind

    def recall(
        self, query: str, seat: str, limit: int = 5, *, wait: bool = True, casts: Mapping[str, Parts] | None = None
    ) -> list[Hit]:
        """The lines and cards' facts that a seat may see, best first. A fact reads "Card's name: fact".

        Unless it may `wait`, it scans the vectors in place of rebuilding a long story's index.
        Given sessions' `casts`, a character's name also finds the lines in which they are "I" or "you".
        """
        query = _checked(query, limit)
        with self._story.database.read_transaction() as sql:
            everyone = self._scripts.of(sql, seat).speakers
        speakers = [name for name in everyone if keywords.share_named(name, query)]
        # A speaker's name would make all that they ever said seem alike.
        meant = keywords.without(query, speakers)
        vectors = self._embedded([meant, *_SENTENCE_END.split(meant)[:_MOST_SENTENCES]], ("line", "card"), wait=wait)
        vector = next(iter(vectors), None)
        near_lines = self._near_any(vectors, seat, max(_NEAR_LINES, limit))
        near_facts = self._near("card", vector, seat, max(_NEAR_FACTS, limit))
        with self._story.database.read_transaction() as sql:
            facts = self._facts(sql, query, seat, vector, near_facts)
            other_names = dict.fromkeys(
                name for fact in facts if fact.named == 1 and fact.passage.aliases for name in fact.passage.names
            )
            script = self._scripts.of(sql, seat)
            postings, in_character = _postings(sql, script, query, other_names, casts or {})
            likeness = np.zeros(len(script))
            near = np.array(list(near_lines), np.int64)
            places = script.places(near)
            likeness[places] = [near_lines[passage] for passage in script.passages[places].tolist()]
            chance = min(near_lines.values()) if len(near_lines) >= _NEAR_LINES else UNRELATED
            ranking = rank_lines(script, postings, likeness, max(chance, UNRELATED))
            ranking = ranking._replace(scores=ranking.scores + CHARACTER * in_character)
            hits = heapq.merge(
                self._fact_hits(sql, seat, facts, ranking, speakers),
                _line_hits(sql, script, ranking, speakers, max(_CANDIDATES, 3 * limit)),
                key=lambda hit: -hit.score,
            )
            return list(islice(_unrepeated(hits), limit))

    def exchanges(self, query: str, seat: str, limit: int, casts: Mapping[str, Parts]) -> list[Hit]:
        """Lines that, taken with those beside them, are alike in meaning to a query that has none of their words."""
        query = _checked(query, limit)
        with self._story.database.read_transaction() as sql:
            names = [*self._scripts.of(sql, seat).speakers, *characters_named(query, casts)]
        # A character's name would find the lines that say it, and not those in which they are "I".
        vector = next(iter(self._embedded([keywords.without(query, names)], ("line",), wait=True)), None)
        near = self._near("line", vector, seat, max(_NEAR_LINES, limit))
        if vector is None or self._indexer is None:
            return []
        with self._story.database.read_transaction() as sql:
            script = self._scripts.of(sql, seat)
            places = script.places(np.array(list(near), np.int64))
            scores = rank_exchanges(script, places, vector, self._indexer.vectors)
            found = excerpts(sql, script, scores, places[scores[places] > 0])
            return [Hit(**each._asdict(), card=None, owner=None) for each in islice(found, limit)]

    def facts(self, query: str, seat: str, limit: int = 2) -> list[Hit]:
        """Only the cards' facts that bear on a query, which is often none. Each text is the fact alone."""
        query = _checked(query, limit)
        vector = next(iter(self._embedded([query], ("card",), wait=False)), None)
        near = self._near("card", vector, seat, max(_NEAR_FACTS, limit))
        with self._story.database.read_transaction() as sql:
            found = [fact for fact in self._facts(sql, query, seat, vector, near) if fact.passage.text]
            best = sorted((fact for fact in found if fact.closeness >= _RELATED), key=lambda fact: -fact.closeness)
            return [self._hit(sql, seat, fact.passage, fact.passage.text, fact.closeness) for fact in best[:limit]]

    def catch_up(self) -> None:
        """Index what is new now, so that the next search does not have to."""
        if self._indexer:
            self._indexer.catch_up(self._progress)

    def catch_up_in_background(self) -> None:
        if self._indexer and self._indexer.is_behind:
            self._indexer.start()

    def close(self) -> None:
        """Close this before its story, or the index will be rebuilt next time."""
        if self._indexer:
            self._indexer.close()

    def _embedded(self, queries: list[str], shelves: tuple[Shelf, ...], *, wait: bool) -> list[Floats]:
        """Each different query's vector, with the index ready for them. Empty if keywords have to do."""
        with self._story.database.read_transaction() as sql:
            stocked = any(passages.any_on(sql, shelf) for shelf in shelves)
        if self._indexer is None or not queries[0] or not stocked:
            return []
        if self._indexer.is_behind:
            self._indexer.start()
            return []
        if not wait and self._indexer.index.needs_long_rebuild:
            self._indexer.vectors.catch_up()
        else:
            self.catch_up()
        return list(self._indexer.vectors.embedder.embed(list(dict.fromkeys(queries))))

    def _near_any(self, vectors: list[Floats], seat: str, count: int) -> dict[int, float]:
        """The lines that are nearest to any of the vectors."""
        best: dict[int, float] = {}
        for vector in vectors:
            for passage, likeness in self._near("line", vector, seat, count).items():
                best[passage] = max(likeness, best.get(passage, likeness))
        return dict(heapq.nlargest(count, best.items(), key=lambda pair: pair[1]))

    def _near(self, shelf: Shelf, vector: Floats | None, seat: str, count: int) -> dict[int, float]:
        """The likeness of the nearest passages that a seat may see."""
        if vector is None or self._indexer is None:
            return {}
        index = self._indexer.index
        asked = count + count // 4
        # Chroma's own filters are slow, so ask for more until secret and undone passages crowd nothing out.
        while True:
            with self._indexer.lock:
                ids = index.nearest(shelf, vector, asked)
                with self._story.database.read_transaction() as sql:
                    found = passages.read(sql, ids)
                index.forget(shelf, [passage for passage in ids if passage not in found])
            visible = [id_ for id_, passage in found.items() if passage.visible_to(seat)]
            if len(visible) >= count or len(ids) < asked:
                return self._indexer.vectors.likeness(vector, visible[:count])
            asked *= 4

    def _facts(
        self, sql: Connection, query: str, seat: str, vector: Floats | None, near: dict[int, float]
    ) -> list[_Fact]:
        """The facts that are near a query or share a word with it, newest first."""
        searched, referred_to = keywords.searched(query), keywords.referred_to(query)
        postings = [keywords.holding(sql, "card", term).tolist() for term in searched]
        ids = sorted(set(near).union(*postings), reverse=True)
        found = {id_: passage for id_, passage in passages.read(sql, ids).items() if passage.visible_to(seat)}
        if not found:
            return []
        terms: dict[int, list[int]] = defaultdict(list)
        shared: dict[int, float] = defaultdict(float)
        for term, holding in enumerate(postings):
            visible = [id_ for id_ in holding if id_ in found]
            cards = len({found[id_].card for id_ in visible})
            for id_ in visible:
                terms[id_].append(term)
                shared[id_] = max(shared[id_], (searched[term] in referred_to) * cards**-0.5)
        likeness = self._indexer.vectors.likeness(vector, found) if self._indexer and vector is not None else {}
        pinned = {card.id for card in self._story.state.cards.values() if card.pinned}
        return [
            _Fact(
                passage,
                terms[id_],
                max(likeness.get(id_, 0.0), 0.0),
                max(keywords.share_named(name, query) for name in passage.names),
                shared[id_],
                passage.card in pinned,
            )
            for id_, passage in found.items()
            if terms[id_] or likeness.get(id_, 0.0) > UNRELATED
        ]

    def _fact_hits(
        self, sql: Connection, seat: str, facts: list[_Fact], lines: Ranking, speakers: list[str]
    ) -> Iterator[Hit]:
        def score(fact: _Fact) -> float:
            # A speaker's card is favoured as their lines are, and no more, or it would bury them.
            speaks = fact.named > 0 and any(keywords.share_named(name, fact.passage.name) for name in speakers)
            return rank_fact(lines, fact.terms, fact.likeness, fact.pinned) + SPEAKER * (1 if speaks else fact.named)

        for worth, fact in sorted(((score(fact), fact.passage) for fact in facts), key=lambda pair: -pair[0]):
            yield self._hit(sql, seat, fact, fact.in_full, worth)

    def _hit(self, sql: Connection, seat: str, fact: Passage, text: str, score: float) -> Hit:
        cited = read_line(sql, fact.line) if fact.line else None
        source, number, line = (
            (cited.source, cited.number, cited.id) if cited and cited.visible_to(seat) else (CARDS, 0, None)
        )
        assert fact.seat is not None and fact.card is not None
        state = self._story.state
        card = state.cards[fact.card]
        voice = introducers.of(sql, card.but(voice=self._story.spell(card.voice)))
        return Hit(
            source=source,
            first_line=number,
            last_line=number,
            text=text,
            card=fact.name,
            owner=voice or self._story.spell(state.seats[fact.seat].name),
            score=score,
            card_id=fact.card,
            line=line,
        )


def _postings(
    sql: Connection, script: Script, query: str, other_names: Iterable[str], casts: Mapping[str, Parts]
) -> tuple[list[Ints], Scores]:
    """The places of the lines that hold each term, and 1 for each line that is a named character's."""
    characters, in_character = characters_named(query, casts), np.zeros(len(script))
    postings = []
    for term in keywords.searched(query, other_names):
        places = script.places(keywords.holding(sql, "line", term))
        if names := characters.get(term):
            theirs = np.flatnonzero(lines_of(script, casts, names))
            in_character[theirs] = 1
            called = [script.places(keywords.holding(sql, "line", each)) for each in keywords.searched("", names)]
            places = np.unique(np.concatenate((places, theirs, *called)))
        postings.append(places)
    return postings, in_character


def _line_hits(sql: Connection, script: Script, ranking: Ranking, speakers: list[str], count: int) -> Iterator[Hit]:
    theirs = np.isin(script.speaker, [script.speakers[name] for name in speakers if name in script.speakers])
    scores = ranking.scores + SPEAKER * theirs
    # Newest first, so that the newer of two equals wins.
    matches = np.flatnonzero(ranking.matches)[::-1]
    if speakers:
        others = matches[~theirs[matches]]
        others = others[np.argsort(-scores[others], kind="stable")[:count]]
        for place, line in zip(others, passages.read(sql, script.passages[others].tolist()).values(), strict=True):
            scores[place] += SPEAKER * any(keywords.speaks_of(line.text, name) for name in speakers)
    for excerpt in excerpts(sql, script, scores, matches[np.argsort(-scores[matches], kind="stable")[:count]]):
        yield Hit(**excerpt._asdict(), card=None, owner=None)


def _unrepeated(hits: Iterable[Hit]) -> Iterator[Hit]:
    """Leave out a line that says no more than a fact already shown from it."""
    shown: dict[int | None, list[str]] = defaultdict(list)
    for hit in hits:
        if hit.card:
            shown[hit.line].append(hit.text)
        elif any(hit.text in fact for fact in shown[hit.line]):
            continue
        yield hit


def _checked(query: str, limit: int) -> str:
    if len(query) > LONGEST_QUERY:
        raise CuecardError(f"That search is {len(query):,} characters. Cut it to {LONGEST_QUERY:,} or fewer.")
    if not 0 <= limit <= MOST_HITS:
        raise CuecardError(f"A search gives up to {MOST_HITS:,} hits. Ask for a number in that range.")
    return plain(query).strip()
