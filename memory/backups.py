"""A story's backups: story files in a folder beside it, without the search tables, logged calls or edit history.

Whoever changes the folder holds the story's write lock. Errors are raised as SQLite and the system give them.
"""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from memory import schema
from memory.drafts import drafting, sync_folder

# Thinning keeps the newest few, the newest few of some kinds, and the last of each of the latest days that have any.
KEPT_NEWEST = 6
KEPT_BY_REASON = {"cut": 5, "restore": 4, "damage": 1, "migration": 1}
KEPT_DAYS = 7
MOST_KEPT = KEPT_NEWEST + sum(KEPT_BY_REASON.values()) + KEPT_DAYS

REASONS = {
    "opening": "on opening",
    "cut": "at the end of a scene",
    "edit": "before an edit",
    "migration": "before an upgrade",
    "restore": "replaced by a restore",
    "damage": "the damaged file that a restore replaced",
}

_TIME = "%Y%m%dT%H%M%S%z"
_NAME = re.compile(rf"([0-9]+)-([0-9]{{8}}T[0-9]{{6}}Z)-({'|'.join(REASONS)})\.cuecard")
_LEFT_OUT = re.compile(r"exchanges|edits|writes|snapshots|passages|vectors|(line|card)_keywords.*|sqlite_.*")


@dataclass(frozen=True)
class Backup:
    id: str
    made: datetime
    reason: str  # a key of REASONS
    path: Path

    @property
    def events(self) -> int | None:
        """The length of its log, or None if it is damaged."""
        with suppress(OSError):
            found = self.path.stat()
            if self.reason != "damage":
                return _events_if_sound(self.path, found.st_ctime_ns, found.st_size)
        return None

    @property
    def when(self) -> str:
        """In local time."""
        return f"{self.made.astimezone():%Y-%m-%d %H:%M}"


def folder_of(story: Path) -> Path:
    return story.with_name(f"{story.name}.backups")


def listed(story: Path) -> list[Backup]:
    """Newest first."""
    found = []
    for path in folder_of(story).glob("*.cuecard"):
        if name := _NAME.fullmatch(path.name):
            with suppress(ValueError):  # not a date, so not a name that Cuecard gave
                found.append(Backup(name[1], datetime.strptime(name[2], _TIME), name[3], path))
    return sorted(found, key=lambda backup: -int(backup.id))


def newest_sound(story: Path) -> Backup | None:
    return next((each for each in listed(story) if each.events is not None), None)


def is_up_to_date(story: Path) -> bool:
    """Whether the story has not been written to since its newest backup, which is given the story's file time."""
    return any(each.path.stat().st_mtime_ns == story.stat().st_mtime_ns for each in listed(story)[:1])


def make(story: Path, reason: str) -> Backup:
    """Back up what has been committed. If the newest backup is the same, it serves for this reason too."""
    with closing(essentials(story)) as copy:
        content = copy.serialize()
    for newest in listed(story)[:1]:
        if newest.path.stat().st_size == len(content) and newest.path.read_bytes() == content:
            _copy_time(story, newest.path)
            if reason not in KEPT_BY_REASON or newest.reason in KEPT_BY_REASON.keys() - {"cut"}:
                return newest
            kept = newest.path.with_name(newest.path.name.replace(newest.reason, reason))
            return Backup(newest.id, newest.made, reason, newest.path.replace(kept))
    return add(story, reason, lambda draft: draft.write_bytes(content))


def make_whole(story: Path) -> Backup:
    """Back up a story of an older format, page by page."""

    def write(draft: Path) -> None:
        # Not a plain copy: closing the file would drop this program's locks on it.
        with closing(read_only(story)) as old, closing(sqlite3.connect(draft)) as new:
            new.execute("PRAGMA journal_mode = OFF")
            old.backup(new)

    return add(story, "migration", write)


def add(story: Path, reason: str, write: Callable[[Path], object]) -> Backup:
    folder, made = folder_of(story), datetime.now(UTC).replace(microsecond=0)
    folder.mkdir(mode=0o700, exist_ok=True)
    clear_drafts(story)
    number = 1 + max((int(each.id) for each in listed(story)), default=0)
    backup = Backup(str(number), made, reason, folder / f"{number}-{made:%Y%m%dT%H%M%SZ}-{reason}.cuecard")
    with replacing(backup.path) as draft:
        write(draft)
        _copy_time(story, draft)
    for old in surplus(listed(story)):
        old.path.unlink()
    return backup


def surplus(backups: list[Backup]) -> list[Backup]:
    """Those that thinning removes, given all of them, newest first."""
    kept = set(backups[:KEPT_NEWEST])
    for reason, count in KEPT_BY_REASON.items():
        kept.update([each for each in backups if each.reason == reason][:count])
    days: dict[object, Backup] = {}
    for each in backups:
        days.setdefault(each.made.astimezone().date(), each)
    kept.update(list(days.values())[:KEPT_DAYS])
    return [each for each in backups if each not in kept]


def clear_drafts(story: Path) -> None:
    """Remove what a killed backup or restore left."""
    for draft in folder_of(story).glob(".*.draft*"):
        draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` if the block ends well."""
    with drafting(path.parent) as draft:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
        sync_folder(path.parent)


def essentials(story: Path) -> sqlite3.Connection:
    """A database in memory with what a backup keeps of a story. The story must be of the current format."""
    copy = _in_memory()
    try:
        schema.migrate(copy)
        tables = [name for (name,) in copy.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        copy.execute("ATTACH ? AS story", (_read_only_uri(story),))
        copy.execute("BEGIN")
        for table in tables:
            if not _LEFT_OUT.fullmatch(table):
                copy.execute(f"INSERT INTO main.{table} SELECT * FROM story.{table}")
        copy.execute("INSERT INTO main.snapshots SELECT * FROM story.snapshots ORDER BY seq DESC LIMIT 1")
        copy.execute("DELETE FROM main.sqlite_sequence")
        copy.execute(
            "INSERT INTO main.sqlite_sequence SELECT * FROM story.sqlite_sequence WHERE name IN ('lines', 'names')"
        )
        copy.execute("COMMIT")
        copy.execute("DETACH story")
    except BaseException:
        copy.close()
        raise
    return copy


def load(path: Path) -> sqlite3.Connection:
    """A backup as a database in memory, in the current format."""
    copy = _in_memory()
    try:
        with closing(read_only(path)) as saved:
            _check_format(saved)
            saved.backup(copy)
        if schema.format_of(copy) < schema.FORMAT:
            schema.migrate(copy)
            for table in ("exchanges", "edits", "vectors", "passages", "line_keywords", "card_keywords"):
                copy.execute(f"DELETE FROM {table}")
            for table in ("line_keywords", "card_keywords"):
                copy.execute(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")
    except BaseException:
        copy.close()
        raise
    return copy


def save(copy: sqlite3.Connection, draft: Path) -> None:
    """Write a database to an empty file, with no byte of any row that was removed from it."""
    copy.execute("VACUUM INTO ?", (draft.absolute().as_uri(),))


def last_ids(path: Path) -> dict[str, int]:
    """The highest id that each table has given out, or nothing if the file cannot be read."""
    with suppress(sqlite3.DatabaseError), closing(read_only(path)) as sql:
        return dict(
            sql.execute("SELECT name, seq FROM sqlite_sequence WHERE name != 'writes' AND typeof(seq) = 'integer'")
        )
    return {}


def raise_last_ids(sql: sqlite3.Connection, ids: dict[str, int]) -> None:
    """Have new rows get higher ids than these."""
    held = dict(sql.execute("SELECT name, seq FROM sqlite_sequence"))
    for table, last in ids.items():
        if last > held.get(table, 0):
            sql.execute("DELETE FROM sqlite_sequence WHERE name = ?", (table,))
            sql.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", (table, last))


def read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(_read_only_uri(path), uri=True)


def _read_only_uri(path: Path) -> str:
    return f"{path.absolute().as_uri()}?mode=ro"


def _in_memory() -> sqlite3.Connection:
    sql = sqlite3.connect(":memory:", uri=True, isolation_level=None)
    sql.execute("PRAGMA temp_store = MEMORY")
    return sql


def _check_format(sql: sqlite3.Connection) -> None:
    (application,) = sql.execute("PRAGMA application_id").fetchone()
    if application != schema.APPLICATION_ID or not 1 <= schema.format_of(sql) <= schema.FORMAT:
        raise sqlite3.DatabaseError("not a story of a known format")


@lru_cache(maxsize=1000)
def _events_if_sound(path: Path, changed: int, size: int) -> int | None:
    with suppress(sqlite3.DatabaseError, UnicodeDecodeError), closing(read_only(path)) as sql:
        _check_format(sql)
        if sql.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok":
            return int(sql.execute("SELECT max(seq) FROM events").fetchone()[0] or 0)
    return None


def _copy_time(story: Path, backup: Path) -> None:
    found = story.stat()
    os.utime(backup, ns=(found.st_atime_ns, found.st_mtime_ns))
