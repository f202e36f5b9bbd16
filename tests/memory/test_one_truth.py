"""Retraction, edits, renaming and striking reach every place that holds the words."""

import random
from contextlib import closing

import pytest

from memory import snapshots
from memory.search import Search
from memory.story_file import NewLine, StoryFile
from rules_core import engine
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.vetoes import Rewrite, Veto

STRUCK = "The zqwombat sings at dusk. Zoë hates its xylophonic voice!"


@pytest.fixture(autouse=True)
def vetoes(story, monkeypatch):
    monkeypatch.setattr(engine, "_TABLE_MOVES", (*engine._TABLE_MOVES, Veto(), Rewrite()))


@pytest.fixture
def found(story):
    def found(query, seat="director"):
        with closing(Search(story, None)) as search:
            return " | ".join(hit.text for hit in search.recall(query, seat, 20))

    return found


def facts(story):
    return {card.name: [fact.text for fact in card.facts if fact.current] for card in story.cards("director")}


def on_disk(story):
    return b"".join(file.read_bytes() for file in story.path.parent.rglob("*") if file.is_file()).lower()


def session(story, *texts, name="one", **options):
    story.add_source(name, "session", name, [NewLine("MATT", text) for text in texts], **options)
    return [line.id for line in story.lines(name)]


def test_a_source_is_numbered_from_one_and_is_no_event(story, found):
    version = story.version
    source = story.add_source("one", "session", "d", [NewLine("A", "Fog"), NewLine("B", "Rain", 1.5, 2, True)])
    line = story.line_at("one", 2)
    assert (line.speaker, line.text, line.start, line.end, line.doubtful) == ("B", "Rain", 1.5, 2, True)
    assert (story.line(line.id), story.sources(), source.count, story.version) == (line, [source], 2, version)
    assert story.line_at("one", 3) is story.line(10**30) is None
    assert "Rain" in found("rain")


@pytest.mark.parametrize("name", ["one", "play", "cards"])
def test_a_source_cannot_take_a_name_in_use(story, name):
    session(story, "Fog")
    with pytest.raises(CuecardError, match="taken"):
        session(story, "Rain", name=name)


def test_removing_a_source_removes_its_facts(story, play, found):
    (line,) = session(story, "The key is brass")
    play("add_card", name="Key", fact="It is brass", line=line)
    story.remove_source("one")
    assert (story.sources(), story.lines("one"), facts(story), found("brass")) == ([], [], {"Key": []}, "")


def test_several_commands_are_one_action_or_nothing(story):
    cards = [Command(seat="w1", move="add_card", values={"name": name}) for name in ("Key", "Door", "")]
    with pytest.raises(CuecardError):
        story.apply_all(cards, story.version)
    assert facts(story) == {}
    story.apply_all(cards[:2], story.version)
    assert list(facts(story)) == ["Key", "Door"]
    story.undo(story.version)
    assert facts(story) == {}


def test_a_retracted_line_takes_its_facts_with_it_until_undone(story, play, found):
    line = play("narrate", text="A heron lands")[0].line
    play("add_card", name="Bird", fact="It is a heron", line=line, proposed="yes")
    before = story.script(), story.lines(), facts(story), found("heron")
    play("veto", seat="director", line="0")
    play("rewrite", text="A gull lands")
    assert "heron" not in str(story.script())
    assert [(line.number, line.text) for line in story.lines()] == [(2, "A gull lands")]
    assert (facts(story), found("heron")) == ({}, "")
    story.undo(story.version)
    story.undo(story.version)
    assert (story.script(), story.lines(), facts(story), found("heron")) == before


def test_a_confirmed_card_loses_a_vetoed_fact_in_the_scripts_data_too(story, play):
    line = play("narrate", text="A heron lands")[0].line
    play("add_card", name="Bird", fact="It is a heron", line=line)
    play("veto", seat="director", line="0")
    assert "Bird" in str(story.script()) and "heron" not in str(story.script())
    story.undo(story.version)
    assert "It is a heron" in str(story.script())


def test_undoing_an_action_that_retracted_its_own_line_leaves_it_gone(story, play):
    play("narrate", text="A heron lands")
    play("veto", seat="director", line="0", follows=True)
    story.undo(story.version)
    assert story.lines() == []


def test_the_fact_that_a_fallen_one_replaced_is_current_again(story, play):
    first, second = session(story, "Mara is at the mill", "Mara is at sea")
    play("add_card", name="Mara", fact="At the mill", line=first, topic="whereabouts")
    play("add_fact", card="k1", fact="At sea", line=second, topic="whereabouts")
    assert facts(story) == {"Mara": ["At sea"]}
    story.strike_line(second)
    assert facts(story) == {"Mara": ["At the mill"]}


def test_an_edit_drops_only_the_proposed_facts_of_its_line(story, play, found):
    line, other = session(story, "The key is brass", "So is the bell")
    play("add_card", name="Key", fact="It is small", line=line)
    play("add_fact", card="k1", fact="It is brass", line=line, proposed="yes")
    play("add_card", name="Bell", fact="It is brass", line=other, proposed="yes")
    story.edit_line(line, text="The key is iron", speaker="SAM")
    assert facts(story) == {"Key": ["It is small"], "Bell": ["It is brass"]}
    assert story.line_at("one", 1).speaker == "SAM"
    assert "iron" in found("iron") and "key is brass" not in found("brass")
    with pytest.raises(CuecardError, match="strike it"):
        story.edit_line(line, text=" ")


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("Ann", "Eve", "Ann's, Ann’s, ANN, 'Ann', Anna, Ann-Marie", "Eve's, Eve’s, EVE, 'Eve', Anna, Ann-Marie"),
        ("Will", "Tom", "Will will go", "Tom will go"),
        ("Don", "Neil", "Don't, Don. O'Don", "Don't, Neil. O'Don"),
        ("Ida", "Ida Marsh", "Ida met Ida Marsh", "Ida Marsh met Ida Marsh"),
        ("the old man", "the hermit", "The old man, the old\nman", "The hermit, the hermit"),
        ("Dr. (X)", r"A\1", "Ask Dr. (X) now", r"Ask A\1 now"),
        ("lead", "tin", "{lead} lifts lead", "{lead} lifts tin"),
    ],
)
def test_a_rename_changes_whole_names_only(story, old, new, before, after):
    (line,) = session(story, before)
    story.rename(old, new)
    assert story.line(line).text == after


def test_a_rename_reaches_speakers_cards_search_the_treatment_and_exchanges(story, play, found):
    play("narrate", text="Fog rolls in")
    play("add_card", name="Ann's boat", fact="Ann built it")
    story.set_setting("treatment", {"cast": [{"name": "Ann", "traits": {"Ann's Luck": "luck"}}]})
    story.log_exchange({"messages": [{"content": "Where is Ann?"}]})
    assert story.rename("Ann", "Eve") == 5
    assert story.lines()[0].speaker == "Eve"
    assert facts(story) == {"Eve's boat": ["Eve built it"]}
    assert story.setting("treatment") == {"cast": [{"name": "Eve", "traits": {"Eve's Luck": "luck"}}]}
    assert story.exchanges(1) == [{"messages": [{"content": "Where is Eve?"}]}]
    assert found("Ann") == "" and "Fog" in found("Eve") and "built" in found("Eve")


def test_a_rename_leaves_the_treatments_format_alone(story):
    story.set_setting("treatment", {"cast": [{"name": "the rival", "rank": "rival"}]})
    story.rename("rival", "foe")
    story.rename("name", "title")
    assert story.setting("treatment") == {"cast": [{"name": "the foe", "rank": "rival"}]}


def test_struck_text_is_in_no_byte_of_the_story_or_its_index(story, play, embedder):
    chance = random.Random(1)
    filler = [" ".join(f"w{chance.randrange(900)}" for _ in range(chance.randrange(3, 60))) for _ in range(300)]
    session(story, *filler)
    story.set_setting("treatment", {"opening": f"Night falls. {STRUCK}"})
    undone = play("narrate", text=STRUCK)[0].line
    play("add_card", name="Zqwombat", fact="It is xylophonic", line=undone, follows=True)
    story.undo(story.version)
    line = play("narrate", text=STRUCK)[0].line
    play("add_card", name="Zqwombat", fact="It has a qvoice", line=line, proposed="yes")
    for quote in ("Go on: the zqwombat sings at dusk", '{"a": "\\nZo\\u00eb hates its xylophonic voice"}'):
        story.log_exchange({"messages": [{"content": quote}], "reply": ""})
    story.log_exchange({"messages": [], "reply": "It has a qvoice."})
    story.log_exchange({"reply": "Unrelated"})
    session(story, *filler, name="two")
    with closing(Search(story, embedder)) as search:
        assert "zqwombat" in search.recall("zqwombat sings", "w1", 1)[0].text.lower()
        story.strike_line(line)
        for trace in (b"zqwombat", b"xylophon", b"qvoic", b"sings at dusk"):
            assert trace not in on_disk(story)
        assert "zqwombat" not in str(search.recall("zqwombat sings", "w1", 5)).lower()
    assert story.exchanges(9) == []
    assert story.setting("treatment") == {"opening": "Night falls."}


def test_striking_moves_no_line_number(story, play):
    story.strike_line(session(story, "One", "Two", "Three")[1])
    story.strike_line(play("narrate", text="First")[0].line)
    play("narrate", text="Second")
    assert [(line.number, line.text) for line in story.lines("one")] == [(1, "One"), (3, "Three")]
    assert [(line.number, line.text) for line in story.lines()] == [(2, "Second")]


def test_undo_cannot_bring_struck_text_back_and_the_story_replays(story, play):
    line = play("narrate", text=STRUCK)[0].line
    play("veto", seat="director", line="0")
    story.strike_line(line)
    for _ in range(2):
        assert "zqwombat" not in str([story.undo(story.version), story.script(), story.spell(story.state)])
        assert story.lines() == []
        with StoryFile.open(story.path) as again, again.database.read_transaction() as sql:
            assert snapshots.restore(sql) == story.state


def test_striking_a_card_spares_equal_words_elsewhere(story, play):
    play("add_card", name="Ann", fact="It is brass")
    play("add_card", name="Bell", fact="It is brass")
    play("add_card", name="Bell", fact="It is cracked")
    for card in ("k1", "k3"):
        story.strike_card(card)
        play("strike_card", card=card)
    assert facts(story) == {"Bell": ["It is brass"]}
    assert story.spell(story.state.seats["w1"].name) == "Ann"
    assert b"cracked" not in on_disk(story)


def test_a_struck_card_loses_its_old_names_and_what_was_merged_into_it(story, play):
    play("add_card", name="Zqfirst", fact="It is zqbrass")
    play("edit_card", card="k1", name="Zqsecond", alias="Zqalias")
    play("add_card", name="Zqtwin", fact="It is zqiron")
    play("merge_cards", card="k2", into="k1")
    play("strike_card", card="k1")
    story.strike_card("k1")
    assert not [
        word for word in (b"zqfirst", b"zqsec", b"zqalia", b"zqtwin", b"zqbras", b"zqiron") if word in on_disk(story)
    ]
    story.undo(story.version)
    story.undo(story.version)
    assert facts(story) == {}
