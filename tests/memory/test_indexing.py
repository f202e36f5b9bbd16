import threading
from contextlib import closing

import pytest

from memory.parts import Parts
from memory.search import Search
from memory.story_file import NewLine
from memory.vectors import never_embedded


@pytest.fixture
def gate(story, embedder, monkeypatch):
    """A long session, and an embedder that waits to be let through."""
    monkeypatch.setattr("memory.indexing.QUICKLY_EMBEDDED", 2)
    monkeypatch.setattr("memory.vectors._EMBED_BATCH", 2)
    story.add_source("night", "session", "1", [NewLine("Ann", f"Ann rows boat number {n}.") for n in range(9)])
    opened, embed = threading.Event(), embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda texts: opened.wait() and embed(texts))
    yield opened
    opened.set()


def test_a_search_goes_by_keywords_until_a_long_session_is_indexed_in_the_background(story, embedder, gate):
    with closing(Search(story, embedder)) as search:
        found = search.is_indexing, bool(search.recall("boat", "w1")), search.recall("vessel", "w1")
        gate.set()
        assert found == (True, True, [])
        search._indexer._thread.join()
        assert not search.is_indexing and search.recall("vessel", "w1", wait=False)


def test_closing_stops_the_indexing_and_the_next_search_carries_it_on(story, embedder, gate):
    search = Search(story, embedder)
    search.catch_up_in_background()
    threading.Thread(target=lambda: search._indexer._stop.wait() and gate.set()).start()
    search.close()
    assert never_embedded(story.database) >= 7
    with closing(Search(story, embedder)) as again:
        again.catch_up()
    assert never_embedded(story.database) == 0
    assert len(embedder.seen) == len(set(embedder.seen)) == 9


def test_a_characters_name_finds_what_their_player_said_and_was_told(story):
    filler = [NewLine("GM", "The rain goes on and on. " * 9)] * 2
    said = [NewLine("Ann", "I open the chest."), NewLine("GM", "You find a ruby."), *filler]
    said += [NewLine("Ben", "I open the chest."), NewLine("GM", "You find a ruby."), *filler]
    story.add_source("night", "session", "1", said)
    casts = {"night": Parts("gm", {"ann": "Ida Marsh", "ben": "Osric"})}
    search = Search(story, None)
    for query, line in (("Ida chest", 1), ("osric chest", 5), ("Ida ruby", 2), ("Osri ruby", 6)):
        [hit] = search.recall(query, "w1", 1, casts=casts)
        assert hit.first_line <= line <= hit.last_line, query
    assert search.recall("Osric", "w1") == []


def test_exchanges_are_found_by_meaning_and_a_secret_one_only_by_the_director(story, embedder):
    story.add_source("open", "session", "1", [NewLine("Ann", "Rain falls.")])
    story.add_source("plans", "session", "2", [NewLine("GM", "The boat leaks.")], secret=True)
    with closing(Search(story, embedder)) as search:
        assert [hit.source for hit in search.exchanges("vessel", "director", 5, {})] == ["plans"]
        assert search.exchanges("vessel", "w1", 5, {}) == []
