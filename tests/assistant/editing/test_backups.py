import json
import random
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from assistant import Command, CuecardError, Story
from assistant.recordings import sources
from assistant.recordings.voices import enrol, forget_voices, remember_voices
from assistant.story_files import delete_story, media_folder, story_path
from memory import backups
from memory.database import Database
from memory.dump import dump
from memory.sources import NewLine

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format-1" / "screenplay.cuecard"


def say(story, text):
    while story.pending()[0].purpose != "describe":
        list(story.delegate(story.pending()[0]))
    return next(each.line for each in list(story.describe(story.pending()[0], text)) if each.type == "description")


def to_next_scene(story):
    scene = story._file.state.scene_number
    for _ in range(200):
        if story._file.state.scene_number > scene:
            return
        list(story.delegate(story.pending()[0])) if story.pending()[0].purpose != "describe" else say(
            story, "I attack."
        )
    raise AssertionError("The scene never ended.")


def card(story, move, **values):
    list(story.play(Command(seat="director", move=move, values=values)))
    return list(story._file.state.cards)[-1]


def session(story, name, *texts, **more):
    story._file.add_source(name, "session", name, [NewLine("Ann", text) for text in texts], **more)
    return [line.id for line in story.lines(name)]


def on_disk(name="demo"):
    files = (each for each in story_path(name).parent.rglob("*") if f"{name}.cuecard" in str(each) and each.is_file())
    return b"".join(each.read_bytes() for each in files).lower()


def reasons(name="demo"):
    return [each.reason for each in backups.listed(story_path(name))]


def texts(source, name="demo"):
    with Story.open(name) as story:
        return [line.text for line in story.lines(source)]


@pytest.fixture
def notes():
    with Story.open_or_start("demo") as story:
        yield story


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_a_cut_is_backed_up_and_a_branch_holds_nothing_later(start_story, game):
    story = start_story(game=game)
    say(story, "I hum the zqearly song.")
    session(story, "before", "The zqbefore bell.")
    to_next_scene(story)
    assert "cut" in reasons()
    session(story, "after", "The zqafter bell.")
    say(story, "I hum the zqlate song.")
    card(story, "add_card", name="Zqcard", fact="It is zqbrass")
    before = story.script()
    with story.branch("other", 2) as other:
        assert (other.view().scenes_played, other.sessions()) == (1, ["before"])
        assert other.script() == before[: len(other.script())] and other.recall("zqearly")
        assert not [word for word in (b"zqlate", b"zqafter", b"zqcard", b"zqbrass") if word in on_disk("other")]
        say(other, "I go another way.")
    with story.branch("whole") as whole:
        assert whole.script() == story.script() == before
    for name, scene, message in (("third", 9, "from 1 to 2"), ("third", 0, "no scene"), ("other", 1, "already")):
        with pytest.raises(CuecardError, match=message):
            story.branch(name, scene)
    assert not Story.exists("third")


def test_a_branch_keeps_its_sound_when_the_original_is_deleted(notes):
    (sound := media_folder(notes._file.path) / "batch" / "a.wav").parent.mkdir(parents=True)
    sound.write_bytes(b"sound")
    session(notes, "one", "Hello.", origin={"parts": [{"tracks": [{"path": str(sound), "member": ""}]}]})
    with notes.branch("other") as other:
        delete_story("demo")
        assert [each.read_bytes() for each in sources.sound_files(other._context)] == [b"sound"]


def test_opening_backs_up_only_what_has_changed_and_privately(notes):
    session(notes, "one", "Hello.")
    for _ in range(3):
        notes._file.log_exchange({"reply": "Not worth a backup"})
        Story.open("demo").close()
    assert reasons() == ["opening", "opening"]
    folder = backups.folder_of(notes._file.path)
    assert {stat.S_IMODE(each.stat().st_mode) for each in (notes._file.path, *folder.iterdir())} == {0o600}
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700


def test_a_backup_inside_a_write_holds_the_story_as_it_was_before(notes):
    session(notes, "one", "First.")
    with notes._file.database.write_transaction():
        session(notes, "two", *["Long " * 900] * 900)
        notes._file.back_up()
    Story.restore_backup("demo")
    assert (texts("one"), texts("two")) == (["First."], [])


def test_thinning_keeps_to_its_bound_and_keeps_the_newest_of_each_kind():
    chance, now, kept = random.Random(1), datetime(2030, 1, 1, tzinfo=UTC), []
    newest = {}
    for number in range(600):
        now += timedelta(minutes=chance.choice([1, 1, 1, 30, 2000]))
        reason = chance.choices(list(backups.REASONS), [9, 9, 30, 1, 1, 1])[0]
        newest[reason] = backups.Backup(str(number), now, reason, Path(str(number)))
        kept.insert(0, newest[reason])
        kept = [each for each in kept if each not in backups.surplus(kept)]
        assert len(kept) <= backups.MOST_KEPT == 24 and kept[0].id == str(number)
        assert all(newest[each] in kept for each in newest.keys() & backups.KEPT_BY_REASON.keys())
    assert len({each.made.astimezone().date() for each in kept}) >= backups.KEPT_DAYS


def test_a_restore_keeps_what_it_replaces_and_reuses_no_id(notes, cuecard):
    (line,) = session(notes, "one", "The first wording.")
    notes.edit_line(line, "The second wording.")
    (later,) = session(notes, "two", "Later.")
    assert cuecard("restore", "demo", "--json").json[0]["story"] == "demo"
    with pytest.raises(CuecardError, match="replaced"):
        notes.edit_line(line, "Too late.")
    kept = cuecard("backups", "demo", "--json").json[0]["backups"][0]
    with Story.open("demo") as story:
        assert story.sessions() == ["one"] and "first wording" in story.recall("wording")[0].text
        assert session(story, "three", "New.")[0] > later
    assert cuecard("restore", "demo", kept["id"]).status == 0
    assert (texts("one"), texts("two")) == (["The second wording."], ["Later."])
    assert "no such backup" in cuecard("restore", "demo", "../x").err
    assert "no story called" in cuecard("backups", "nothing").err


def test_what_was_made_secret_since_stays_secret(start_story):
    story = start_story(director="human")
    session(story, "one", "A zqsession.")
    line, _ = session(story, "two", "A zqline.", "An open line.")
    hidden, fact = (card(story, "add_card", name=name, fact=f"{name} zqfact") for name in ("Zqcard", "Bell"))
    story._file.back_up()
    backup = Story.backups("demo")[0].id
    story.share("one", shared=False)
    story.share_line(line, shared=False)
    card(story, "hide_card", card=hidden)
    card(story, "hide_fact", card=fact, number=1)
    Story.restore_backup("demo", backup)
    with Story.open("demo") as story:
        seen = [story.cards("w1"), story.script(seat="w1"), story.recall("zqsession zqline zqfact open", 20, "w1")]
        assert not [word for word in ("A zqsession", "A zqline", "zqfact", "Zqcard") if word in str(seen)]
        assert "An open line." in str(seen) and "Bell zqfact" in str(story.cards("director"))


@pytest.mark.parametrize("harm", [lambda held: b"junk" * 999, lambda held: held[:20_000], lambda held: b""])
def test_a_damaged_story_offers_its_newest_sound_backup(notes, cuecard, harm):
    for name in ("one", "two"):
        session(notes, name, "Hello.")
        notes._file.back_up()
    notes.close()
    for path in (notes._file.path, backups.listed(notes._file.path)[0].path):
        path.write_bytes(harm(path.read_bytes()))
    damaged = notes._file.path.read_bytes()
    assert "Run: cuecard restore demo" in cuecard("show", "demo").err
    assert "no longer secret" in cuecard("restore", "demo").out
    assert backups.listed(notes._file.path)[0].path.read_bytes() == damaged
    assert (texts("one"), texts("two")) == (["Hello."], [])


@pytest.mark.parametrize("writes", [0, 1, 5])
def test_a_file_copied_over_an_open_story_stops_it(notes, writes):
    with Story.open("demo") as other:
        session(other, "one", "Hello.")
    shutil.copy(notes._file.path, story_path("copy"))
    with Story.open("copy") as copy:
        for number in range(writes):
            session(copy, f"copy-{number}", "Elsewhere.")
    session(notes, "two", "Here.")
    notes._file.path.write_bytes(content := story_path("copy").read_bytes())
    for _ in range(2):
        with pytest.raises(CuecardError, match="replaced"):
            session(notes, "three", "Lost.")
    assert notes._file.path.read_bytes() == content


@pytest.mark.parametrize("how", ["killed", "copied", "restored"])
def test_a_journal_is_applied_only_to_its_own_file(notes, how):
    session(notes, "one", "Hello.")
    notes._file.back_up()
    old = notes._file.path.read_bytes()
    session(notes, "two", *["Long " * 200] * 200)
    notes.close()
    spill = "c.execute('PRAGMA cache_size = 1'); c.execute('UPDATE lines SET text = upper(text)'); os._exit(0)"
    subprocess.run(
        [sys.executable, "-c", f"import os, sqlite3, sys; c = sqlite3.connect(sys.argv[1]); {spill}", notes._file.path]
    )
    assert notes._file.path.with_name("demo.cuecard-journal").exists()
    if how == "copied":
        notes._file.path.write_bytes(old)
    elif how == "restored":
        Story.restore_backup("demo")
    assert (texts("one"), texts("two")) == (["Hello."], ["Long " * 200] * 200 * (how == "killed"))
    with closing(sqlite3.connect(notes._file.path)) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchone() == ("ok",)


@pytest.mark.parametrize("seed", range(3))
def test_what_is_struck_is_in_no_byte_and_no_restore_brings_it_back(seed):
    chance, held, gone = random.Random(seed), [], []
    story = Story.open_or_start("demo")
    for step in range(30):
        word, lines = f"zq{step}x", [line for name in story.sessions() for line in story.lines(name)]
        match chance.choice(["add", "add", "edit", "card", "strike", "remove", "strike_card", "restore"]):
            case "edit" if lines:
                line = chance.choice(lines)
                story.edit_line(line.id, f"Now it reads {word} instead.")
                held.append((line.id, word))
            case "card" if lines:
                line = chance.choice(lines)
                card(story, "add_card", name=f"Card {step}", fact=f"A fact of {word}", line=line.id)
                held.append((line.id, word))
            case "strike" if lines:
                story.strike_line(line := chance.choice(lines).id)
                gone += [each for owner, each in held if owner == line]
            case "remove" if lines:
                sources.remove(story._context, name := chance.choice(lines).source)
                gone += [each for owner, each in held if owner in {line.id for line in lines if line.source == name}]
            case "strike_card":
                struck = card(story, "add_card", name=f"Name {word}", fact=f"Fact {word}")
                story._file.back_up()
                card(story, "strike_card", card=struck)
                gone.append(word)
            case "restore":
                story.close()
                Story.restore_backup("demo", chance.choice(Story.backups("demo")).id)
                story = Story.open("demo")
            case _:
                first, second = session(story, f"s{step}", f"They sing of {word}a.", f"They weep for {word}b.")
                held += [(first, f"{word}a"), (second, f"{word}b")]
                story._file.log_exchange({"reply": f"A paraphrase, {word}a"})
        kept = on_disk() + dump(story._file, "demo").encode().lower()
        assert [each for each in gone if each.encode() in kept] == []
    story.close()
    assert gone and all(each.events is not None for each in Story.backups("demo"))


def test_a_strike_reaches_a_move_that_was_undone_and_typed_again_and_spares_the_rest(start_story):
    story = start_story()
    say(story, "I hum the zqkept song.")
    say(story, "I hum the zqwombat song.")
    story._file.back_up()
    story.undo()
    story.strike_line(say(story, "I hum the zqwombat song."))
    assert b"i hum the zqwombat" not in on_disk()
    Story.restore_backup("demo")
    assert "I hum the zqkept song." in texts("play")


def test_a_strike_reaches_the_backup_of_format_1():
    shutil.copy(FORMAT_1, story_path("demo"))
    with Story.open("demo") as story:
        line = story.line(source=story.sessions()[0])
        assert "migration" in reasons() and line.text.lower().encode() in on_disk()
        story.strike_line(line.id)
    assert "migration" in reasons() and line.text.lower().encode() not in on_disk()
    Story.restore_backup("demo", Story.backups("demo")[-1].id)
    assert texts("play") and line.text not in texts(line.source)


def test_voices_go_from_the_backups_too(notes):
    session(notes, "one", "Hello.")
    remember_voices(notes._file, "one", {"Ann": [0.123456]})
    enrol(notes._file, "Bo", [0.654321])
    notes._file.back_up()
    sources.remove(notes._context, "one")
    assert b"0.123456" not in on_disk() and b"0.654321" in on_disk()
    forget_voices(notes._file)
    assert b"0.654321" not in on_disk()


def test_an_erasure_that_was_cut_short_is_finished_on_opening(notes, monkeypatch):
    (line,) = session(notes, "one", "The zqwombat sings.")
    with monkeypatch.context() as killed:
        killed.setattr(Database, "finish_erasing", lambda self: None)
        notes.strike_line(line)
    assert notes._file.setting("erasing")
    Story.open("demo").close()
    assert not notes._file.setting("erasing") and b"zqwombat" not in on_disk()
    rows = json.loads(dump(notes._file, "demo"))["tables"]["lines"]
    assert [row["digest"] for row in rows] == [NewLine("Ann", "The zqwombat sings.").digest]


def test_only_a_seat_that_sees_a_line_can_strike_it(start_story):
    story = start_story()
    story._file.add_source("plot", "notes", "plot", [NewLine("", "A secret.")], secret=True)
    with pytest.raises(CuecardError, match="no such line"):
        story.strike_line(story._file.lines("plot")[0].id)


def test_striking_a_card_asks_first(notes, cuecard):
    card(notes, "add_card", name="Zqbell", fact="It is brass")
    for answer, left in (("no", 1), ("yes", 0)):
        assert "cannot be undone" in cuecard("do", "demo", "strike_card Zqbell", lines=[answer]).out
        assert len(notes.cards()) == left
