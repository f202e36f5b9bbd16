"""Taking an erasure to a story's backups."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from sqlite3 import Connection

from memory import backups, quotations, snapshots, striking
from memory.database import Database, Unreadable, is_damage
from memory.drafts import sync_folder
from memory.soundness import READING_ERRORS, check_whole
from memory.striking import Erasure


def erase_from_backups(path: Path, database: Database, sql: Connection) -> None:
    """Call just before the story's own erasure is committed. A damaged backup cannot be searched, so it is deleted."""
    erasures = [each for each in database.erasures if isinstance(each, Erasure)]
    story = _Story(sql)
    backups.clear_drafts(path)
    for backup in backups.listed(path):
        try:
            if backup.reason == "damage":
                raise Unreadable
            _rewrite(backup.path, story, erasures)
        except READING_ERRORS as error:
            if not is_damage(error) or (backup.reason != "damage" and _reads_whole(backup.path)):
                raise
            backup.path.unlink()
            sync_folder(backup.path.parent)


class _Story:
    """What the story holds, now that the erasure has been made in it."""

    def __init__(self, sql: Connection) -> None:
        self._sql = sql
        self.seed = sql.execute("SELECT seed FROM story").fetchall()
        self.struck_names = sql.execute("SELECT value FROM settings WHERE key = 'struck names'").fetchall()
        self.voiceprints = [voice["print"] for voice in striking.voices(sql)]

    @cached_property
    def lines(self) -> dict[int, str]:
        return dict(self._sql.execute("SELECT id, text FROM lines WHERE live"))

    @cached_property
    def names(self) -> set[str]:
        return {text for (text,) in self._sql.execute("SELECT text FROM names")}


def _rewrite(path: Path, story: _Story, erasures: Sequence[Erasure]) -> None:
    with closing(backups.load(path)) as copy:
        copy.execute("BEGIN")
        for erasure in erasures:
            striking.erase(copy, snapshots.restore(copy), _as_held_in(copy, story, erasure), in_backup=True)
        if not erasures:  # Only voices were erased.
            striking.forget_voices(copy, lambda voice: voice["print"] not in story.voiceprints)
        for (value,) in story.struck_names:
            if not copy.execute("SELECT 1 FROM settings WHERE key = 'struck names' AND value = ?", (value,)).fetchone():
                copy.execute("REPLACE INTO settings VALUES ('struck names', ?)", (value,))
        copy.execute("COMMIT")
        if copy.total_changes:
            with backups.replacing(path) as draft:
                backups.save(copy, draft)


def _as_held_in(copy: Connection, story: _Story, erasure: Erasure) -> Erasure:
    """A backup may hold the words in other rows too: in a move that was since undone and typed again, for one."""
    if copy.execute("SELECT seed FROM story").fetchall() != story.seed:  # It is of an earlier story of this name.
        erasure = Erasure(texts=erasure.texts, sources=erasure.sources)
    whole = {quotations.words_of(text) for text in erasure.texts}
    repeats = quotations.finder(each for each in whole if len(each) >= quotations.DISTINCT_WORDS)
    lines, sources = set(erasure.lines), set()
    for line, source, text in copy.execute("SELECT id, source, text FROM lines WHERE text != ''").fetchall():
        now = story.lines.get(line, "")
        if line in erasure.lines:
            sources.add(source)
        elif text != now and not repeats(now) and (repeats(text) or (text in erasure.texts and not erasure.sources)):
            lines.add(line)
            sources |= {source} & erasure.sources  # It was added again after a restore.
    held = {name for (name,) in copy.execute("SELECT name FROM sources")}
    gone = erasure.texts - story.names
    names = {name for name, text in copy.execute("SELECT id, text FROM names") if text in gone}
    return replace(
        erasure, lines=lines, names=erasure.names | names, sources=held & sources if erasure.sources else set()
    )


def _reads_whole(path: Path) -> bool:
    """Whether a backup is sound, in which case an error in erasing from it is no reason to delete it."""
    try:
        with closing(backups.load(path)) as copy:
            check_whole(copy)
    except READING_ERRORS:
        return False
    return True
