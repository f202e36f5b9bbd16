import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest

from memory import event_log, snapshots
from memory.story_file import StaleMove, StoryFile
from rules_core.decisions import Command
from rules_core.errors import CuecardError, Refusal
from rules_core.table import Table

CARD = Command(seat="w1", move="add_card", values={"name": "Key"})


def tamper(path, statement):
    with closing(sqlite3.connect(path)) as sql, sql:
        return sql.execute(statement).fetchall()


def test_a_reopened_story_is_the_same_story(story, play):
    entries = play("add_card", name="Key", fact="It is brass")
    story.set_setting("voice", {"on": True})
    story.log_exchange({"reply": "one"})
    story.log_exchange({"reply": "two\ud800"})
    with StoryFile.open(story.path) as again:
        assert (again.state, again.version, again.dice) == (story.state, 3, story.dice)
        assert again.script(last=1) == again.script(after=2) == entries
        assert entries[0].told == "New card: Key (final say: Ann)."
        assert [again.setting(key) for key in ("treatment", "voice", "other")] == ["harbour", {"on": True}, None]
        assert again.exchanges(1) == [{"reply": "two\ud800"}]
    assert [each for each in story.path.parent.iterdir() if each.is_file()] == [story.path]


def test_the_log_holds_none_of_the_players_words(story, play):
    play("add_card", name="Lantern", fact="It burns green")
    play("narrate", text="Fog rolls in")
    log = str(tamper(story.path, "SELECT * FROM events"))
    assert not any(word in log for word in ("Ann", "Lantern", "green", "Fog"))


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("a\x00b\x07\x9b", "ab"),
        ("\x1b[31mred\x1b[0m", "red"),
        ("one\r\ntwo\tthree", "one\ntwo three"),
        ("bad\ud800", "bad\ufffd"),
        ("\x02@1\x03", "@1"),
        ("Zoë 海 '); \\1 {x}", "Zoë 海 '); \\1 {x}"),
    ],
)
def test_typed_text_stays_text_less_its_control_characters(story, play, typed, kept):
    assert play("narrate", text=typed)[0].data["text"] == kept
    play("add_card", name=typed)
    assert story.spell(story.cards("w1"))[0].name == kept


@pytest.mark.parametrize("fact", [7, "x" * 1_000_000], ids=["number", "paste"])
def test_a_refused_move_leaves_the_file_unchanged(story, play, fact):
    before = story.path.read_bytes()
    with pytest.raises(Refusal):
        play("add_card", name="Key", fact=fact)
    with pytest.raises(Refusal, match="cannot be empty"):
        play("narrate", text="\x00\x1b")
    assert story.path.read_bytes() == before


def test_a_move_on_an_old_version_is_stale(story):
    with StoryFile.open(story.path) as other:
        other.apply(CARD, 2)
        with pytest.raises(StaleMove):
            story.apply(CARD, 2)
        with pytest.raises(StaleMove):
            story.undo(2)
        assert list(story.state.cards) == ["k1"]
        other.undo(3)
        assert (story.state.cards, story.version) == ({}, 4)


def test_undo_takes_back_an_action_with_its_consequences_and_lines(story, play):
    play("narrate", text="First")
    undone = play("narrate", text="Second") + play("add_card", follows=True, name="Key")
    assert story.undo(story.version) == undone
    (third,) = play("narrate", seat="w2", text="Third")
    assert [(line.number, line.speaker, line.text) for line in story.lines()] == [
        (1, "Ann", "First"),
        (2, "Bo", "Third"),
    ]
    assert story.lines()[1].id == third.line != undone[0].line
    assert story.cards("director") == []


def test_setting_up_cannot_be_undone(story, play):
    play("add_card", follows=True, name="Key")
    with pytest.raises(CuecardError, match="nothing left to undo"):
        story.undo(story.version)


def test_a_secret_card_is_the_directors_alone(story, play):
    assert play("add_card", seat="director", name="Mole", secret="yes")[0].secret
    assert (len(story.cards("director")), story.cards("w1")) == (1, [])


def test_any_run_of_moves_and_undos_gives_the_state_of_a_plain_replay(story, play, monkeypatch):
    monkeypatch.setattr(snapshots, "EVERY", 3)
    monkeypatch.setattr(snapshots, "KEPT", 2)
    chance = random.Random(1)
    with StoryFile.open(story.path) as watcher:
        for step in range(160):
            if chance.random() < (0.2 if step % 80 < 50 else 0.85):
                with suppress(CuecardError):
                    story.undo(story.version)
            else:
                play("add_card", follows=chance.random() < 0.3, name=f"Card {step}")
            with story.database.read_transaction() as sql, StoryFile.open(story.path) as fresh:
                assert story.state == fresh.state == event_log.replay(sql, Table(), 0, story.version)
            assert step % 3 or watcher.state == story.state


def test_opening_and_undoing_replay_only_the_end_of_the_log(tmp_path, monkeypatch):
    seat = Command(seat="director", move="add_writer", values={"name": "Ann"})
    StoryFile.create(tmp_path / "long", 1, {}, [seat] + [CARD] * 520).close()
    replayed = []
    evolve = event_log.evolve
    monkeypatch.setattr(event_log, "evolve", lambda state, event: replayed.append(event) or evolve(state, event))
    with StoryFile.open(tmp_path / "long") as story:
        story.apply(CARD, story.version)
        story.undo(story.version)
        assert len(story.state.cards) == 520
    assert len(replayed) < snapshots.EVERY


@pytest.mark.parametrize("change", ["state = '{'", "state = '{}', release = '0.0'", "game = 'chess'"])
def test_a_bad_snapshot_is_ignored(story, play, monkeypatch, change):
    monkeypatch.setattr(snapshots, "EVERY", 2)
    play("add_card", name="Key")
    assert tamper(story.path, f"UPDATE snapshots SET {change} RETURNING seq")
    with StoryFile.open(story.path) as again:
        assert again.state == story.state


def test_threads_on_two_connections_lose_no_move(story):
    def add_five(file):
        added = 0
        while added < 5:
            with suppress(StaleMove):
                added += len(file.apply(CARD, file.version))

    with StoryFile.open(story.path) as other, ThreadPoolExecutor(4) as pool:
        list(pool.map(add_five, [story, story, other, other]))
    assert len(story.state.cards) == 20


def test_creating_never_overwrites_and_leaves_nothing_when_it_fails(story):
    before = list(story.path.parent.iterdir()), story.path.read_bytes()
    with pytest.raises(CuecardError, match="already a story"):
        StoryFile.create(story.path, 1, {})
    with pytest.raises(Refusal):
        StoryFile.create(story.path.with_name("new"), 1, {}, [CARD])
    with pytest.raises(CuecardError, match="no story"):
        StoryFile.open(story.path.with_name("new"))
    with pytest.raises(CuecardError, match="Choose another"):
        StoryFile.create(story.path / "inside", 1, {})
    assert (list(story.path.parent.iterdir()), story.path.read_bytes()) == before


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (lambda path: path.write_bytes(b""), "not a Cuecard story"),
        (lambda path: path.write_text("Dear diary\n" * 99), "not a Cuecard story"),
        (lambda path: tamper(path, "PRAGMA application_id = 1"), "not a Cuecard story"),
        (lambda path: tamper(path, "PRAGMA user_version = 99"), "newer Cuecard"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "damaged"),
        (lambda path: tamper(path, "UPDATE events SET data = '{}'"), "damaged"),
        (lambda path: tamper(path, "DROP TABLE events"), "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_never_written_to(story, harm, message):
    story.close()
    harm(story.path)
    before = story.path.read_bytes()
    with pytest.raises(CuecardError, match=message), StoryFile.open(story.path) as again:
        again.set_setting("voice", True)
    assert story.path.read_bytes() == before


@pytest.mark.parametrize(
    ("pragma", "message"), [("max_page_count = 1", "no room"), ("query_only = 1", "may not write")]
)
def test_a_disk_that_takes_no_more_is_explained_and_loses_nothing(story, play, pragma, message):
    with story.database.read_transaction() as sql:
        sql.execute(f"PRAGMA {pragma}")
    with pytest.raises(CuecardError, match=message):
        play("narrate", text="海" * 4000)
    assert (story.version, story.lines(), len(story.state.seats)) == (2, [], 3)


def test_cards_are_spelt_afresh_after_a_change_here_or_elsewhere_or_one_that_is_rolled_back(story, play):
    def names():
        return [card.name for card in story.cards("w1")]

    play("add_card", name="Key")
    assert names() == ["Key"]
    story.rename("Key", "Lock")
    assert names() == ["Lock"]
    with StoryFile.open(story.path) as other:
        other.rename("Lock", "Door")
    assert names() == ["Door"]
    with suppress(KeyboardInterrupt), story.database.write_transaction():
        story.rename("Door", "Gate")
        assert names() == ["Gate"]
        raise KeyboardInterrupt
    assert names() == ["Door"]
