import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from memory.chroma_index import index_folder
from memory.search import Search
from memory.story_file import StoryFile
from memory.vectors import Vectors
from rules_core.decisions import Command
from rules_core.errors import CuecardError


@pytest.fixture(autouse=True)
def harbour(play):
    play("narrate", text="Rain falls on the market.")
    (said,) = play("narrate", text="I hide Mara's ledger under the stairs.")
    play("add_card", name="Ledger", fact="It lists every bribe", line=said.line)
    play("add_card", seat="w2", name="Gull", fact="A boat")
    play("add_card", seat="director", name="Mole", fact="The mayor takes a bribe", secret="yes")


@pytest.fixture(params=["keywords", "chroma", "second owner"])
def search(request, story, embedder):
    with closing(Search(story, embedder)) as first:
        if request.param == "second owner":
            first.recall("rain", "w1")
        with closing(Search(story, None if request.param == "keywords" else embedder)) as search:
            yield search


@pytest.fixture
def chroma_only(monkeypatch):
    monkeypatch.setattr(Vectors, "nearest", lambda *_: pytest.fail("Chroma was not used"))


def texts(hits):
    return [hit.text for hit in hits]


def recalled(story, embedder, query="vessel"):
    with closing(Search(story, embedder)) as search:
        return texts(search.recall(query, "w1"))


def test_a_hit_cites_its_line_and_a_cards_owner(search):
    def cite(query):
        hit = search.recall(query, "w1")[0]
        return hit.source, hit.first_line, hit.text, hit.card, hit.owner

    assert cite("Mara's stairs?") == ("play", 2, "I hide Mara's ledger under the stairs.", None, None)
    assert cite("bribe") == ("play", 2, "Ledger: It lists every bribe", "Ledger", "Ann")
    assert cite("boat") == ("cards", 0, "Gull: A boat", "Gull", "Bo")


def test_a_cards_hits_are_its_current_facts_and_name_whoever_introduced_it(search, story, play):
    play("add_card", seat="director", name="Heron", fact="Nests at the mill", topic="whereabouts", voice="Sam")
    (said,) = play("narrate", text="It flies off.")
    play("add_fact", seat="director", card="k4", fact="Nests at the weir", topic="whereabouts", line=said.line)
    assert [(hit.text, hit.owner) for hit in search.facts("Heron", "w1")] == [("Nests at the weir", "Sam")]
    story.strike_line(said.line)
    assert texts(search.facts("Heron", "w1")) == ["Nests at the mill"]


@pytest.mark.parametrize("when", ["closed", "closed after", "searched after"])
def test_a_struck_lines_vector_is_in_no_file(story, play, embedder, chroma_only, when):
    (said,) = play("narrate", text="A zeppelin lands upon every single roof.")
    vector = embedder.embed([f"Ann: {said.data['text']}"])[0].tobytes()

    def holders():
        return {
            file.name for file in story.path.parent.rglob("*") if file.is_file() and vector[:400] in file.read_bytes()
        }

    with closing(Search(story, embedder)) as search:
        search.catch_up()
        assert holders() >= {story.path.name, "chroma.sqlite3"}
        if when == "closed":
            search.close()
        story.strike_line(said.line)
        if when == "closed after":
            search.close()
        elif when == "searched after":
            assert texts(search.recall("vessel", "w1")) == ["Gull: A boat"]
        assert not holders()
    assert recalled(story, embedder) == ["Gull: A boat"]


def test_the_index_holds_no_scraps_of_the_programs_memory(story, play, embedder, chroma_only):
    play("narrate", text="A zeppelin lands.")
    for _ in range(3):
        assert recalled(story, embedder)
        graphs = [file for file in index_folder(story.path).rglob("*.bin") if file.name != "header.bin"]
        assert {"data_level0.bin", "length.bin"} <= {file.name for file in graphs}
        assert not any(any(file.read_bytes()) for file in graphs)


def test_secrets_reach_only_the_director(search):
    for find in (search.recall, search.facts):
        assert "Mole" in [hit.card for hit in find("the Mole and the mayor", "director")]
        assert find("the Mole and the mayor", "w1") == []


def test_what_is_undone_never_comes_back(search, story, play):
    play("narrate", text="A zeppelin lands.")
    play("add_fact", follows=True, card="k2", fact="Tows a zeppelin")
    assert len(search.recall("zeppelin", "w1")) == 2
    story.undo(story.version)
    assert search.recall("zeppelin", "director") == []
    assert texts(search.facts("The Gull and its zeppelin", "director")) == ["A boat"]


def test_facts_are_only_those_that_bear_on_the_query(search, play):
    play("add_card", name="Lamp")
    assert texts(search.facts("I open the ledger's cover by the lamp", "w1")) == ["It lists every bribe"]
    assert search.facts("I run through the rain", "w1") == []
    assert texts(search.recall("lamp", "w1")) == ["Lamp"]


def test_no_query_is_search_syntax(search):
    for query in ("", "?", '"', "half-elf AND (", "name: NEAR*", "\x00\ud800"):
        assert search.recall(query, "w1") == search.facts(query, "w1") == []
    with pytest.raises(CuecardError, match="Cut it"):
        search.recall("x" * 1_000_000, "w1")


def test_secrets_do_not_crowd_out_what_a_writer_may_see(story, play, embedder):
    for _ in range(45):
        play("add_card", seat="director", name="Boat", secret="yes")
    assert recalled(story, embedder) == ["Gull: A boat"]


def test_a_passage_is_embedded_once_and_a_sound_index_is_kept(story, play, embedder, chroma_only):
    assert recalled(story, embedder) == ["Gull: A boat"]
    files = set(index_folder(story.path).rglob("*"))
    embedder.seen.clear()
    play("narrate", text="Boat!")
    assert set(recalled(story, embedder)) == {"Gull: A boat", "Boat!"}
    assert embedder.seen == ["Ann: Boat!", "vessel"]
    assert files <= set(index_folder(story.path).rglob("*"))
    assert not any(b"Gull" in file.read_bytes() for file in files if file.is_file())


@pytest.mark.parametrize("harm", ["unclean stop", "damage", "deleted", "new embedder"])
def test_an_index_that_cannot_be_trusted_is_rebuilt(story, embedder, chroma_only, harm):
    recalled(story, embedder)
    folder = index_folder(story.path)
    segments = [path for path in (folder / "chroma").iterdir() if path.is_dir()]
    if harm == "unclean stop":
        (folder / "seal").unlink()
    elif harm == "damage":
        (folder / "chroma" / "chroma.sqlite3").write_bytes(b"rubbish")
    elif harm == "deleted":
        shutil.rmtree(folder)
    else:
        embedder.name = "other"
    assert recalled(story, embedder) == ["Gull: A boat"]
    assert segments and not any(segment.exists() for segment in segments)


def test_a_story_restored_from_a_backup_does_not_use_the_old_index(story, play, embedder, chroma_only):
    backup = story.path.read_bytes()
    play("narrate", text="A zeppelin lands.")
    recalled(story, embedder)
    story.close()
    story.path.write_bytes(backup)
    with StoryFile.open(story.path) as restored:
        restored.apply(Command(seat="w1", move="add_card", values={"name": "Boat"}), restored.version)
        assert recalled(restored, embedder) == ["Boat", "Gull: A boat"]


def test_meaning_is_searched_even_where_chroma_has_no_folder(story, embedder):
    index_folder(story.path).touch()
    assert recalled(story, embedder) == ["Gull: A boat"]


def test_keyword_search_never_imports_chroma(story):
    script = """
import sys, pathlib
from memory.search import Search, StoryFile
assert Search(StoryFile.open(pathlib.Path(sys.argv[1])), None).recall("rain", "w1")
assert "chromadb" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", script, story.path]).returncode == 0


def test_a_second_process_searches_while_the_first_owns_the_index_and_after_it_is_killed(
    story, play, embedder, monkeypatch
):
    script = """
import sys, pathlib
from conftest import WordEmbedder
from memory.search import Search, StoryFile
search = Search(StoryFile.open(pathlib.Path(sys.argv[1])), WordEmbedder())
print(len(search.recall("vessel", "w1")), flush=True)
input()
"""
    command = [sys.executable, "-c", script, story.path]
    with subprocess.Popen(command, cwd=Path(__file__).parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        assert owner.stdout.readline().strip() == b"1"
        play("narrate", text="Boat!")
        assert set(recalled(story, embedder)) == {"Gull: A boat", "Boat!"}
        owner.kill()
    assert not (index_folder(story.path) / "seal").exists()
    monkeypatch.setattr(Vectors, "nearest", lambda *_: pytest.fail("Chroma was not used"))
    assert set(recalled(story, embedder)) == {"Gull: A boat", "Boat!"}


def test_a_turn_finds_its_facts_without_waiting_for_a_long_rebuild(story, play, embedder, monkeypatch):
    monkeypatch.setattr("memory.chroma_index.QUICKLY_REBUILT", 0)
    with closing(Search(story, embedder)) as search:
        search._indexer.vectors.catch_up()
        assert [hit.text for hit in search.facts("vessel", "w1")] == ["A boat"]
        assert not index_folder(story.path).exists()
        assert search.recall("vessel", "w1") and index_folder(story.path).exists()
