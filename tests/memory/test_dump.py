import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from assistant import Cast, CuecardError, Story
from assistant.folders import stories_folder
from assistant.recordings.voices import enrol
from assistant.story_files import story_path
from memory import dump, schema

SAVED = sorted((Path(__file__).parent.parent / "fixtures").glob("format-*/*.cuecard"))
CLIMBING = json.dumps({"parts": [{"digest": "", "offset": 0, "tracks": [{"path": "/a/../old.cuecard", "member": ""}]}]})


def rows(name):
    with closing(sqlite3.connect(story_path(name))) as sql:
        tables = ("story", "settings", "exchanges", "events", "names", "lines", "sources", "recaps")
        return {table: sql.execute(f"SELECT * FROM {table}").fetchall() for table in tables}


@pytest.fixture
def exported(tmp_path):
    shutil.copy(SAVED[0], story_path("old"))
    with Story.open("old") as story:
        story.recap()
        return story.export("json", tmp_path / "old.json")


def changed(path, change):
    held = json.loads(path.read_bytes())
    change(held)
    copy = path.with_name("changed.json")
    copy.write_text(json.dumps(held))
    return copy


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_round_trip_keeps_every_row_and_plays_on_the_same(saved, tmp_path):
    shutil.copy(saved, story_path("old"))
    with Story.open("old") as old:
        old.edit_line(old.line().id, "Zoë \u2028 你好 🎲 \\ \"'")
        old.set_cast(Cast(director=old.speakers()[0].name))
        old.strike_line(old.lines()[0].id)
        list(old.delegate(old.pending()[0]))
        old.undo()
        enrol(old._file, "Ann", [0.6, 0.8])
        old._file.log_exchange({"reply": "a\tb"})
        with Story.restore(old.export("json", tmp_path / "old.json"), "new") as new:
            assert rows("new") == rows("old")
            assert new.voices() == ["Ann"]
            assert new.recall("brass lantern")[0].text == old.recall("brass lantern")[0].text
            assert list(new.delegate(new.pending()[0])) == list(old.delegate(old.pending()[0]))
            assert [new.undo(), new.undo()] == [old.undo(), old.undo()]


def test_the_ids_of_removed_lines_are_not_used_again(tmp_path):
    (said := tmp_path / "said.txt").write_text("Ann: One.\nBen: Two.\n")
    with Story.open_or_start("old") as old:
        old.add(said)
        last = old.line(source="said").id
        old._file.remove_source("said")
        with Story.restore(old.export("json", tmp_path / "old.json"), "new") as new:
            new.add(said)
            assert new.lines("said")[0].id > last


def test_a_recordings_place_and_gaps_come_back(tmp_path):
    part = {"digest": "d", "offset": 0, "seconds": 2.5, "tracks": [{"path": "C:\\night\\one.m4a", "member": ""}]}
    origin = {"parts": [part], "gaps": [{"start": 1, "end": 2, "why": "damaged", "file": ""}]}
    with Story.open_or_start("old") as old:
        old._file.add_source("night", "session", "d", [], origin=origin)
        Story.restore(old.export("json", tmp_path / "old.json"), "new").close()
    assert rows("new") == rows("old")


def test_an_old_export_is_migrated_as_an_old_file_is(exported, monkeypatch):
    def next_format(sql):
        sql.execute("ALTER TABLE sources ADD COLUMN shouted TEXT")
        sql.execute("UPDATE sources SET shouted = upper(name)")
        sql.execute("CREATE TABLE moods (mood TEXT)")

    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, next_format))
    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)
    monkeypatch.setattr("memory.database.FORMAT", schema.FORMAT)
    Story.restore(exported, "new").close()
    assert [row[-1] for row in rows("new")["sources"]] == [row[1].upper() for row in rows("old")["sources"]]


def test_an_import_never_replaces_a_story(exported):
    before = story_path("old").read_bytes()
    with pytest.raises(CuecardError, match="already a story called old"):
        Story.restore(exported)
    assert story_path("old").read_bytes() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda held: held.update(format=schema.FORMAT + 1, tables=None), "newer Cuecard"),
        (lambda held: held.pop("cuecard"), "not a Cuecard export"),
        (lambda held: held.pop("last_ids"), "last_ids"),
        (lambda held: held["tables"].update({"story; DROP TABLE events": []}), "just these tables"),
        (lambda held: held["tables"]["lines"][1].update({"x) --": 1}), "row 2 of its lines"),
        (lambda held: held["tables"]["lines"][1].update(id=2**70), "row 2 of its lines"),
        (lambda held: held["tables"]["events"].pop(3), "does not replay"),
        (lambda held: held["tables"]["events"][0].update(type="unheard_of"), "does not replay"),
        (lambda held: held["tables"]["names"].clear(), "does not replay"),
        (lambda held: held["tables"]["settings"][0].update(value="[1]"), "settings"),
        (lambda held: held["tables"]["sources"][0].update(origin=CLIMBING), "damaged"),
    ],
)
def test_a_bad_export_is_refused_by_name_and_leaves_nothing(exported, change, message):
    before = set(stories_folder().iterdir())
    with pytest.raises(CuecardError, match=message):
        Story.restore(changed(exported, change), "new")
    assert set(stories_folder().iterdir()) == before


def test_a_cut_or_oversized_export_is_refused(exported, monkeypatch):
    exported.write_bytes(exported.read_bytes()[:5000])
    with pytest.raises(CuecardError, match="damaged: its JSON breaks off"):
        Story.restore(exported, "new")
    monkeypatch.setattr(dump, "LARGEST_DUMP", 4999)
    with pytest.raises(CuecardError, match="is over"):
        Story.restore(exported, "new")


def test_the_name_in_an_export_is_not_a_path(exported):
    with pytest.raises(CuecardError, match="not a path"):
        Story.restore(changed(exported, lambda held: held.update(name="../elsewhere")))


def test_terminal_codes_do_not_come_in_with_an_export(exported):
    def forge(held):
        held["tables"]["lines"][0]["text"] = "\x1b]0;hello\x07"

    with Story.restore(changed(exported, forge), "new") as story:
        assert story.lines()[0].text == "]0;hello"


def test_whatever_value_is_spoilt_the_story_is_refused_or_usable(exported, tmp_path):
    chance = random.Random(1)

    def spoil(held):
        row = chance.choice(chance.choice([table for table in held["tables"].values() if table]))
        row[chance.choice(list(row))] = chance.choice([None, -1, 0, 7, 1.5, "", "x", "{}", "[]", '"x"', "\x02@999\x03"])

    for number in range(30):
        try:
            story = Story.restore(changed(exported, spoil), f"new{number}")
        except CuecardError:
            continue
        with story:
            story.pending()
            story.export("markdown", tmp_path / "story.md", overwrite=True)
