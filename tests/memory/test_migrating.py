"""A made-up format 2 stands in for whichever comes first."""

import shutil

import pytest

from memory import database, schema
from memory.story_file import StoryFile
from rules_core.errors import CuecardError


def upgrade(monkeypatch, migration):
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, migration))
    for module in (schema, database):
        monkeypatch.setattr(module, "FORMAT", len(schema.MIGRATIONS))


def shout(sql):
    sql.execute("UPDATE lines SET text = upper(text)")


def backups(story):
    return story.path.with_name(f"{story.path.name}.backups")


def test_a_story_is_backed_up_before_it_is_migrated(story, play):
    play("narrate", text="Fog")
    with pytest.MonkeyPatch.context() as newer:
        upgrade(newer, shout)
        for _ in range(2):
            with StoryFile.open(story.path) as migrated:
                assert migrated.lines()[0].text == "FOG"
    (backup,) = backups(story).glob("*-migration.cuecard")
    with StoryFile.open(backup, back_up=False) as old:
        assert old.lines()[0].text == "Fog"
    with pytest.raises(CuecardError, match="newer Cuecard"):
        play("narrate", text="An older program that still has it open")


def test_a_migration_that_fails_or_cannot_be_backed_up_changes_nothing(story, play, monkeypatch):
    def half(sql):
        shout(sql)
        raise KeyboardInterrupt

    play("narrate", text="Fog")
    before = story.path.read_bytes()
    upgrade(monkeypatch, half)
    shutil.rmtree(backups(story))
    backups(story).touch()
    with pytest.raises(CuecardError, match="backups"):
        StoryFile.open(story.path)
    backups(story).unlink()
    with pytest.raises(KeyboardInterrupt):
        StoryFile.open(story.path)
    assert story.path.read_bytes() == before
