"""Transactions on a story's SQLite file, and what to tell the user when the disk lets us down."""

import errno
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from memory.schema import APPLICATION_ID, FORMAT, format_of, migrate
from rules_core.errors import CuecardError

BUSY_SECONDS = 15.0
_ABANDONED_SECONDS = 24 * 3600

_DAMAGED = "{path} is damaged, and has been left as it is. Restore it from a backup."
_FOREIGN = "{path} is not a Cuecard story, or is damaged. Restore it from a backup, or choose another name."
_NEWER = "{path} was saved by a newer Cuecard. Upgrade Cuecard to open it."
_FULL = "There is no room on the disk to save {path}. Free some space and try again."
_READ_ONLY = "Cuecard may not write to {path}. Make the file and its folder writable, or set CUECARD_HOME."
_EXISTS = "There is already a story at {path}. Choose another name."
_SQLITE_TROUBLES = {
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: "Cuecard cannot open {path}. Check that you may read and write the file and its folder.",
    sqlite3.SQLITE_IOERR: "The disk failed while using {path}. Check that it is connected and has free space.",
    sqlite3.SQLITE_BUSY: "Another program is holding {path}. Let it finish, or close it, and try again.",
}
_SYSTEM_TROUBLES: dict[int | None, str] = {errno.ENOSPC: _FULL, errno.EACCES: _READ_ONLY, errno.EROFS: _READ_ONLY}


class Unreadable(Exception):
    """A row that Cuecard cannot have written. The transaction reports it as damage."""


class Database:
    """One connection, which threads take in turn.

    It keeps SQLite's rollback journal, not WAL: a story at rest is then one file, readable in a read-only folder.
    """

    def __init__(self, file: Path, path: Path) -> None:
        self.path = path
        self._turn = threading.RLock()
        self._sound = False
        self._erased = False
        self._rollbacks = 0
        with self._explained():
            self._sql = sqlite3.connect(
                f"{file.absolute().as_uri()}?mode=rw",
                uri=True,
                timeout=BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
            try:
                for pragma in ("synchronous = EXTRA", "fullfsync = ON", "foreign_keys = ON", "secure_delete = ON"):
                    self._sql.execute(f"PRAGMA {pragma}")
            except BaseException:
                self._sql.close()
                raise

    @classmethod
    def open(cls, path: Path) -> "Database":
        with _explained_by_system(path):
            if not path.is_file():
                raise CuecardError(f"There is no story at {path}. Start one with: cuecard play STORY")
        database = cls(path, path)
        try:
            with database.reading() as sql:
                found = format_of(sql)
                if sql.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID or found < 1:
                    raise CuecardError(_FOREIGN.format(path=path))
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
        draft = path.with_name(f".{uuid4().hex}.draft")
        with _explained_by_system(path):
            if path.exists():
                raise CuecardError(_EXISTS.format(path=path))
            path.parent.mkdir(parents=True, exist_ok=True)
            _clear_drafts(path.parent)
            draft.touch()
            try:
                database = cls(draft, path)
                try:
                    with database.writing() as sql:
                        migrate(sql)
                        yield database
                finally:
                    database.close()
                _publish(draft, path)
            finally:
                draft.unlink(missing_ok=True)

    @property
    def stamp(self) -> tuple[int, int]:
        """Changes with every write, through this connection or another."""
        with self.reading() as sql:
            return sql.execute("PRAGMA data_version").fetchone()[0], sql.total_changes

    @property
    def era(self) -> tuple[int, int]:
        """Changes when the file does in a way that this program did not commit: by another's write, or a rollback."""
        return self.stamp[0], self._rollbacks

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """A view of the file that no other writer changes. It may be nested in any transaction."""
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """All or nothing, and on the disk when the block ends. It may be nested only in another `writing`."""
        return self._transaction(writes=True)

    @contextmanager
    def erasing(self) -> Iterator[sqlite3.Connection]:
        """A `writing` after which the file is rewritten, so that no byte of what it removed is left."""
        with self.writing() as sql:
            yield sql
            self._erased = True

    def check(self) -> None:
        """Read the whole file for damage."""
        with self.reading() as sql:
            if sql.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise Unreadable
        self._sound = True

    def close(self) -> None:
        with self._turn:
            self._sql.close()

    def _migrate(self) -> None:
        """The old file is copied first, under the lock, so that the copy is exactly what is changed."""
        with self.writing() as sql:
            if (found := format_of(sql)) < FORMAT:
                self._back_up(self.path.with_name(f"{self.path.name}.backups") / f"format-{found}{self.path.suffix}")
                migrate(sql)

    def _back_up(self, copy: Path) -> None:
        draft = copy.with_name(f".{uuid4().hex}.draft")
        with _explained_by_system(copy):
            copy.parent.mkdir(exist_ok=True)
            try:
                # Not a plain copy: closing the file would drop this program's locks on it.
                with closing(sqlite3.connect(self.path)) as old, closing(sqlite3.connect(draft)) as new:
                    old.backup(new)
                taken = (copy.with_stem(f"{copy.stem}-{number}") if number > 1 else copy for number in count(1))
                _publish(draft, next(name for name in taken if not name.exists()))
            finally:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[sqlite3.Connection]:
        with self._turn, self._explained():
            if self._sql.in_transaction:
                yield self._sql
                return
            try:
                self._sql.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                if writes and format_of(self._sql) > FORMAT:  # Another program may have migrated it since.
                    raise CuecardError(_NEWER.format(path=self.path))
                if writes and not self._sound:
                    # This reads the whole file, so it waits for the first write and those who only read never pay.
                    self.check()
                yield self._sql
                self._sql.commit()
                if self._erased:
                    # secure_delete misses the copies that a page keeps of rows that have moved to another.
                    self._sql.execute("VACUUM")
            finally:
                self._erased = False
                self._rollbacks += writes and self._sql.in_transaction
                self._sql.rollback()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            raise CuecardError(_DAMAGED.format(path=self.path)) from error
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            # Missing tables and text that is not UTF-8 come with no code of their own.
            trouble = _SQLITE_TROUBLES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, _DAMAGED)
            raise CuecardError(trouble.format(path=self.path)) from error


@contextmanager
def _explained_by_system(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        trouble = _SYSTEM_TROUBLES.get(error.errno, "Cuecard cannot use {path}: {why}. Choose another name or folder.")
        raise CuecardError(trouble.format(path=path, why=error.strerror)) from error


def _clear_drafts(folder: Path) -> None:
    """A kill leaves its draft behind."""
    for draft in folder.glob(".*.draft*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()


def _publish(draft: Path, path: Path) -> None:
    try:
        os.link(draft, path)  # Unlike a rename, a link never replaces a file.
    except OSError:
        if path.exists():
            raise CuecardError(_EXISTS.format(path=path)) from None
        draft.rename(path)  # Memory sticks have no links.
    # SQLite would play a journal left by a deleted story of this name into the new one.
    path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot sync a folder.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
