from contextlib import closing
from random import Random

import numpy as np
import pytest

from memory import passages
from memory.search import Search
from memory.story_file import NewLine, StoryFile

CHATTER = [
    f"Ann: Some idle talk of weather and supper, number {n}, which goes on for quite a while yet." for n in range(60)
]


@pytest.fixture
def search(story):
    with closing(Search(story, None)) as search:
        yield search


def record(story, lines, name="session", secret=False):
    parts = (line.partition(": ") for line in lines)
    story.add_source(name, "session", name, [NewLine(speaker=who, text=text) for who, _, text in parts], secret=secret)


def cited(hits):
    return [(hit.source, hit.first_line, hit.last_line) for hit in hits]


def texts(hits):
    return [hit.text for hit in hits]


def test_a_short_line_comes_with_its_neighbours_and_their_speakers(story, search):
    talk = ["Bo: Where did you leave the ledger, the one with the green cover?", "Cy: Under the stairs."]
    record(story, [*CHATTER[:5], *talk, *CHATTER[5:]])
    (hit,) = search.recall("ledger", "w1")
    assert (hit.first_line, hit.last_line, hit.text) == (6, 7, "\n".join(talk))
    assert hit.line == story.line_at("session", 6).id


def test_a_line_ranks_higher_when_the_rest_of_the_query_is_said_nearby(story, search):
    key = "Bo: I turn the key over and over in my hand while I think of what to do."
    record(story, [key, CHATTER[0], "Cy: Here is the crypt.", *CHATTER, key])
    starts = [hit.first_line for hit in search.recall("key crypt", "w1")]
    assert starts.index(1) < starts.index(64)


def test_a_named_speakers_lines_and_lines_about_them_come_before_greetings(story, search):
    rest = "buried the coins in the orchard, a long time before any of the others came to town."
    lines = [f"Mara Vell: I {rest}", f"Cy: Mara {rest}", f"Bo: Thanks, Mara! I {rest}"]
    record(story, [each for line in lines for each in (*CHATTER[:30], line)])
    hits = search.recall("Where did Mara bury coins?", "w1", 3)
    assert hits[2].text == lines[2]


def test_hits_quote_exactly_the_lines_they_cite_and_never_overlap(story, search):
    rng, words = Random(1), ["boat", "rope", "gull", "tide", "salt", "net", "oar?", *(f"w{n}" for n in range(40))]
    sources = {name: [f"Bo: {' '.join(rng.choices(words, k=rng.randint(1, 30)))}" for _ in range(40)] for name in "ab"}
    for name, lines in sources.items():
        record(story, lines, name)
    for query in ("boat", "rope gull", "tide salt oar"):
        hits = search.recall(query, "w1", 100)
        read = [(hit.source, number) for hit in hits for number in range(hit.first_line, hit.last_line + 1)]
        assert len(read) == len(set(read)) > 10
        assert texts(hits) == ["\n".join(sources[source][first - 1 : last]) for source, first, last in cited(hits)]
        assert search.recall(query, "w1", 3) == hits[:3]


def test_secret_lines_change_nothing_that_a_writer_sees(story, embedder):
    record(story, ["Bo: The boat leaks.", *CHATTER[:9], "Cy: A boat!"])
    with closing(Search(story, embedder)) as search:
        before = search.recall("the mayor's boat", "w1")
        record(story, [f"Cy: The mayor owns boat {n}." for n in range(300)], "plot", secret=True)
        search.catch_up()
        assert search.recall("the mayor's boat", "w1") == before != []
        assert search.recall("the mayor's boat", "director")[0].source == "plot"


def test_an_excerpt_never_spans_a_secret_line(story, search):
    record(story, ["Bo: Boat ahoy.", "Cy: He lies.", "Bo: Boat away."])
    line = story.line_at("session", 2).id
    with story.database.write_transaction() as sql:
        sql.execute("UPDATE lines SET audience = 'director' WHERE id = ?", (line,))
        passages.remove_lines(sql, [line])
        passages.add_lines(sql, [line])
    assert sorted(cited(search.recall("boat", "w1"))) == [("session", 1, 1), ("session", 3, 3)]
    assert cited(search.recall("boat", "director")) == [("session", 1, 3)]


def test_an_open_search_follows_what_another_command_edits_and_strikes(story, search):
    record(story, ["Bo: The boat leaks.", "Cy: Bail it.", "Bo: With my zeppelin hat?"])
    assert cited(search.recall("boat", "w1")) == [("session", 1, 3)]
    with StoryFile.open(story.path) as other:
        other.edit_line(other.line_at("session", 1).id, text="The raft leaks.")
        other.strike_line(other.line_at("session", 3).id)
        assert search.recall("boat zeppelin", "w1") == []
        assert texts(search.recall("raft", "w1")) == ["Bo: The raft leaks.\nCy: Bail it."]
        other.remove_source("session")
    assert search.recall("raft", "w1") == []
    assert b"zeppelin" not in story.path.read_bytes()


def test_an_alias_finds_the_card_and_the_lines_that_use_its_other_name(play, search):
    play("narrate", text="Odo waves from the pier.")
    play("add_card", name="Odo", fact="Keeps the light")
    play("edit_card", card="k1", alias="the Old Man")
    assert texts(search.facts("I greet the old man", "w1")) == ["Keeps the light"]
    assert texts(search.recall("old man", "w1")) == ["Odo: Keeps the light", "Odo waves from the pier."]


def test_a_secret_cards_alias_leads_a_writer_nowhere(play, search):
    play("narrate", text="Odo waves from the pier.")
    play("add_card", seat="director", name="Odo", secret="yes")
    play("edit_card", seat="director", card="k1", alias="the Strangler")
    assert search.recall("Strangler", "w1") == []
    assert len(search.recall("Strangler", "director")) == 2


def test_a_pinned_card_is_favoured_but_not_forced_in(play, search):
    play("add_card", name="North Gate", fact="Is barred")
    play("add_card", name="South Gate", fact="Is barred")
    play("pin_card", card="k1")
    for find in (search.recall, search.facts):
        assert [hit.card_id for hit in find("the North Gate or the South Gate", "w1")] == ["k1", "k2"]
        assert find("supper", "w1") == []


def test_only_the_current_fact_is_found_until_it_is_undone(story, play, search):
    play("add_card", name="Odo", fact="Is at the mill", topic="whereabouts")
    play("add_fact", card="k1", fact="Is in gaol", topic="whereabouts")
    assert texts(search.recall("Odo at the mill", "w1")) == ["Odo: Is in gaol"]
    story.undo(story.version)
    assert texts(search.facts("Odo", "w1")) == ["Is at the mill"]


@pytest.mark.parametrize("harm", ["unclean stop", "damaged graph", "new embedder"])
def test_indexing_and_rebuilding_report_progress_and_a_sound_index_reports_none(story, embedder, harm):
    def steps():
        seen = []
        with closing(Search(story, embedder, progress=lambda *step: seen.append(step))) as search:
            assert search.recall("vessel", "w1")[0].last_line == 121
        return seen

    record(story, [*CHATTER, *(line.replace("Ann", "Cy") for line in CHATTER), "Bo: A boat."])
    assert steps() == [(0, 121), (121, 121)] * 2  # embedding, then Chroma
    assert steps() == []
    folder = story.path.with_name(f"{story.path.name}.index")
    if harm == "unclean stop":
        (folder / "seal").unlink()
    elif harm == "damaged graph":
        next(folder.rglob("data_level0.bin")).write_bytes(np.arange(99).tobytes())
    else:
        embedder.name = "other"
    assert steps()[-2:] == [(0, 121), (121, 121)]
