"""Transactions on a story's SQLite file, and what to tell the user when the disk lets us down."""

import errno
import os
import shlex
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NoReturn
from uuid import uuid4
from weakref import WeakSet

from memory import backups, journals
from memory.drafts import drafting, sync_folder
from memory.schema import APPLICATION_ID, FORMAT, format_of, migrate
from rules_core.errors import CuecardError, Remedy

BUSY_SECONDS = 15.0

_DAMAGED = "{path} is damaged, and has been left as it is."
_FOREIGN = "{path} is not a Cuecard story, or is damaged."
_REPLACED = "{path} was replaced or removed while it was open, so nothing more was saved. Open the story again."
_NEWER = "{path} was saved by a newer Cuecard. Upgrade Cuecard to open it."
_FULL = "There is no room on the disk to save {path}. Free some space and try again."
_READ_ONLY = "Cuecard may not write to {path}. Make the file and its folder writable, or set CUECARD_HOME."
_EXISTS = "There is already a story at {path}. Choose another name."
_SQLITE_TROUBLES = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "Cuecard cannot open {path}. Check that you may read and write the file and its folder.",
    sqlite3.SQLITE_IOERR: "The disk failed while using {path}. Check that it is connected and has free space.",
    sqlite3.SQLITE_BUSY: "Another program is holding {path}. Let it finish, or close it, and try again.",
}
_SYSTEM_TROUBLES: dict[int | None, str] = {errno.ENOSPC: _FULL, errno.EACCES: _READ_ONLY, errno.EROFS: _READ_ONLY}
# Without spilling, the file stays readable until a commit, so a backup can be made in the middle of a write.
_PRAGMAS = ("synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON", "cache_spill = OFF")
_OPEN: "WeakSet[Database]" = WeakSet()
_OPENING = threading.RLock()


class Unreadable(Exception):
    """A row that Cuecard cannot have written. The transaction reports it as damage."""


class Damaged(CuecardError):
    """A story file that cannot be used. The message offers its newest sound backup."""

    def __init__(self, path: Path, trouble: str = _DAMAGED) -> None:
        problem = trouble.format(path=path)
        if backup := backups.newest_sound(path):
            found = f"{problem} Its newest sound backup is from {backup.when}."
            super().__init__(found, remedy=Remedy.RESTORE_BACKUP, story=shlex.quote(path.stem))
        else:
            super().__init__(f"{problem} Restore it from a backup of your own: Cuecard has none.")


class Database:
    """One connection, which threads take in turn.

    It keeps SQLite's rollback journal, not WAL: a story at rest is then one file, readable in a read-only folder.
    """

    def __init__(self, file: Path, path: Path) -> None:
        self.path = path
        self._turn = threading.RLock()
        self._sound = False
        self._rollbacks = 0
        self._file, self._writer = file, uuid4().hex
        self._last_write: tuple[int, str] | None = None
        self.replaced = False
        self.erasures: list[object] = []  # what the open transaction has erased
        self._after_commit: list[Callable[[], None]] = []
        # These let the story file take an erasure to its copies: before the commit, and once the file is rewritten.
        self.erase_backups: Callable[[sqlite3.Connection], None] = lambda sql: None
        self.erase_index: Callable[[], None] = lambda: None
        with explained(path):
            self._stat = file.stat()
            self._sql = sqlite3.connect(
                f"{file.absolute().as_uri()}?mode=rw",
                uri=True,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                for pragma in _PRAGMAS:
                    self._sql.execute(f"PRAGMA {pragma}")
            except BaseException:
                self._sql.close()
                raise
        with _OPENING:
            _OPEN.add(self)

    @classmethod
    def open(cls, path: Path) -> "Database":
        with explained(path), _OPENING:
            if not path.is_file():
                raise CuecardError(f"There is no story at {path}.", remedy=Remedy.START_STORY)
            if not any(os.path.samestat(each._stat, path.stat()) for each in _OPEN):
                journals.remove_if_stale(path)
            database = cls(path, path)
        try:
            with database.read_transaction() as sql:
                found = format_of(sql)
                if sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID or found < 1:
                    raise Damaged(path, _FOREIGN)
            if found > FORMAT:
                raise CuecardError(_NEWER.format(path=path))
            if found < FORMAT:
                database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator["Database"]:
        """A new database, which appears at `path` only if the block ends well."""
        with new_file(path) as draft:
            database = cls(draft, path)
            try:
                with database.write_transaction() as sql:
                    migrate(sql)
                    yield database
            finally:
                database.close()

    @property
    def stamp(self) -> tuple[int, int]:
        """Changes with every write, through this connection or another."""
        with self.read_transaction() as sql:
            return sql.execute("PRAGMA data_version").fetchone()[0], sql.total_changes

    @property
    def era(self) -> tuple[int, int]:
        """Changes when the file does in a way that this program did not commit: by another's write, or a rollback."""
        return self.stamp[0], self._rollbacks

    def read_transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """A view of the file that no other writer changes. It may be nested in any transaction."""
        return self._transaction(writes=False)

    def write_transaction(self) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing, and on the disk when the block ends. It may be nested only in another `writing`."""
        return self._transaction(writes=True)

    def locked(self) -> AbstractContextManager[sqlite3.Connection]:
        """Keeps other writers out, and waits for no reader. It saves nothing, unless it is nested in a `writing`."""
        return self._transaction(writes=True, commits=False)

    @contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        """A `writing` that also reaches the backups, and after which no byte of what it removed is left."""
        with self.write_transaction() as sql:
            yield sql
            sql.execute("REPLACE INTO settings VALUES ('erasing', 'true')")
            self.erasures.append(None)

    def finish_erasing(self) -> None:
        """Rewrite the file after an erasure, now or because a kill came first."""
        with self._turn, explained(self.path):
            with self.read_transaction() as sql:
                if not sql.execute("SELECT 1 FROM settings WHERE key = 'erasing'").fetchone():
                    return
            # secure_delete misses the copies that a page keeps of rows that have moved to another.
            self._sql.execute("VACUUM")
            self.erase_index()
            with self.write_transaction() as sql:
                sql.execute("DELETE FROM settings WHERE key = 'erasing'")

    def after_commit(self, work: Callable[[], None]) -> None:
        """Call inside a `writing`. The work is dropped if that is rolled back."""
        self._after_commit.append(work)

    def back_up(self, reason: str) -> backups.Backup:
        """Back up what has been committed, unless the newest backup has just that."""
        with self.locked(), explained(self.path, backups.folder_of(self.path)):
            return backups.make(self.path, reason)

    def check(self) -> None:
        """Read the whole file for damage."""
        with self.read_transaction() as sql:
            if sql.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise Unreadable
        self._sound = True

    def close(self) -> None:
        with self._turn:
            self._sql.close()
        with _OPENING:
            _OPEN.discard(self)

    def _migrate(self) -> None:
        """The old file is copied first, under the lock, so that the copy is exactly what is changed."""
        with self.write_transaction() as sql:
            if format_of(sql) < FORMAT:
                with explained(self.path, backups.folder_of(self.path)):
                    backups.make_whole(self.path)
                migrate(sql)

    @contextmanager
    def _transaction(self, writes: bool, commits: bool = True) -> Iterator[sqlite3.Connection]:
        with self._turn, _explained_by_sqlite(self.path):
            sql = self._sql
            if sql.in_transaction:
                yield sql
                return
            # Also before the lock is taken: SQLite would take the new file's journal for the old one's.
            self._check_same_file()
            try:
                sql.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                self._check_same_file()
                self._check_same_history()
                if writes and format_of(sql) > FORMAT:  # Another program may have migrated it since.
                    raise CuecardError(_NEWER.format(path=self.path))
                if writes and not self._sound:
                    # This reads the whole file, so it waits for the first write and those who only read never pay.
                    self.check()
                changes = sql.total_changes
                yield sql
                if self.erasures:
                    # Backups go first, so that no kill leaves one with words that the story has lost.
                    with explained(self.path, backups.folder_of(self.path)):
                        self.erase_backups(sql)
                    self._after_commit.insert(0, self.finish_erasing)
                if commits:
                    self._commit(changed=writes and sql.total_changes != changes)
            finally:
                then, self._after_commit, self.erasures = self._after_commit, [], []
                self._rollbacks += writes and commits and sql.in_transaction
                sql.rollback()
            for work in then:
                work()

    def _commit(self, *, changed: bool) -> None:
        last = self._last_write
        if changed:
            self._check_same_file()
            number = self._sql.execute("REPLACE INTO writes VALUES (NULL, ?)", (self._writer,)).lastrowid
            last = number or 0, self._writer
        self._sql.commit()
        self._last_write = last

    def _check_same_file(self) -> None:
        found = None
        with suppress(OSError):
            found = self._file.stat()
        if self.replaced or found is None or not os.path.samestat(found, self._stat):
            self._stop()
        if (found.st_ctime_ns, found.st_size) != (self._stat.st_ctime_ns, self._stat.st_size):
            # SQLite keeps its cached pages if a file that was copied over this one has had as many commits.
            self._sql.execute("PRAGMA shrink_memory")
            self._stat = found

    def _check_same_history(self) -> None:
        """The file must still hold the last write that this connection saw. A copy from another time does not."""
        latest = None
        if self._sql.execute("SELECT 1 FROM sqlite_master WHERE name = 'writes'").fetchone():
            latest = self._sql.execute("SELECT number, writer FROM writes ORDER BY number DESC LIMIT 1").fetchone()
        if self._last_write not in (None, latest):
            still_held = "SELECT 1 FROM writes WHERE number >= ? AND writer = ?"
            if latest is None or not self._sql.execute(still_held, self._last_write or ()).fetchone():
                self._stop()
        self._last_write = latest

    def _stop(self) -> NoReturn:
        self.replaced = True
        raise CuecardError(_REPLACED.format(path=self.path))


@contextmanager
def explained(story: Path, written: Path | None = None) -> Iterator[None]:
    """Turn SQLite's and the system's errors into messages. `written` is named in the latter, if it is not the story."""
    try:
        with _explained_by_sqlite(story):
            yield
    except OSError as error:
        trouble = _SYSTEM_TROUBLES.get(error.errno, "Cuecard cannot use {path}: {why}. Choose another name or folder.")
        raise CuecardError(trouble.format(path=written or story, why=error.strerror)) from error


@contextmanager
def _explained_by_sqlite(story: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.ProgrammingError:
        raise
    except (sqlite3.DatabaseError, UnicodeDecodeError, Unreadable) as error:
        if not is_damage(error):
            raise CuecardError(_SQLITE_TROUBLES[_code(error)].format(path=story)) from error
        raise Damaged(story, _FOREIGN if _code(error) == sqlite3.SQLITE_NOTADB else _DAMAGED) from error


def is_damage(error: Exception) -> bool:
    """Whether an error in reading a file comes from what the file holds, and not from the disk or another program."""
    # Missing tables and text that is not UTF-8 come with no code of their own.
    return _code(error) not in _SQLITE_TROUBLES


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A draft to write, which appears at `path` only if the block ends well. It never replaces a file."""
    with explained(path):
        if path.exists():
            raise CuecardError(_EXISTS.format(path=path))
        with drafting(path.parent) as draft:
            yield draft
            if not path.exists():
                # SQLite would play a journal left by a deleted story of this name into the new one.
                journals.journal_of(path).unlink(missing_ok=True)
            try:
                os.link(draft, path)  # Unlike a rename, a link never replaces a file.
            except OSError:
                if path.exists():
                    raise CuecardError(_EXISTS.format(path=path)) from None
                draft.rename(path)  # Memory sticks have no links.
            sync_folder(path.parent)
