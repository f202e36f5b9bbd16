"""A story: one SQLite file, which is the only truth about it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self, TypeVar

from memory import event_log, passages, snapshots, words
from memory.database import Database, Unreadable
from memory.event_log import SETUP, Entry
from memory.words import PLAY, Line
from rules_core import decide, decision_for, view
from rules_core.decisions import Command, Text
from rules_core.dice import Dice, SeededDice
from rules_core.errors import CuecardError
from rules_core.table import Card, Table

__all__ = ["Entry", "Line", "StaleMove", "StoryFile"]

T = TypeVar("T")


class StaleMove(CuecardError):
    """A move made on a version of the story that is no longer the latest."""


class StoryFile:
    """Any number of threads and processes may use one story. Get one from `create` or `open`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.path
        with database.reading() as sql:
            seed = sql.execute("SELECT seed FROM story").fetchone()
            self.dice: Dice = SeededDice(_from_json(seed[0] if seed else ""))
            # The last committed version that this object saw, and the state then.
            self._known = event_log.length(sql), snapshots.restore(sql)

    @classmethod
    def create(cls, path: Path, seed: int, settings: Mapping[str, Any], commands: Sequence[Command] = ()) -> Self:
        """The file appears whole, with the commands applied for good, or not at all. It never replaces another."""
        with Database.creating(path) as database, database.writing() as sql:
            sql.execute("INSERT INTO story VALUES (?)", (json.dumps(seed),))
            draft = cls(database)
            for key, value in settings.items():
                draft.set_setting(key, value)
            for command in commands:
                draft.apply(command, draft.version, follows=True)
        return cls.open(path)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Never creates a file, and never writes to one that is damaged, foreign or of a newer format."""
        database = Database.open(path)
        try:
            return cls(database)
        except BaseException:
            database.close()
            raise

    @property
    def version(self) -> int:
        """The length of the log, undo events included."""
        with self.database.reading() as sql:
            return event_log.length(sql)

    @property
    def state(self) -> Table:
        """The state now, whoever wrote last. Its words are references: see `spell`."""
        with self.database.reading() as sql:
            (seen, state), version = self._known, event_log.length(sql)
            if seen != version:
                still_so = event_log.is_live(sql, seen)
                state = event_log.replay(sql, state, seen, version) if still_so else snapshots.restore(sql)
                self._known = version, state
            return state

    def apply(self, command: Command, expected: int, *, follows: bool = False) -> list[Entry]:
        """Decide a command, whose words are plain text, and log what comes of it. An error changes nothing.

        A command that `follows` is a consequence of the latest live action, and is undone with it.
        """
        command = words.rewrite(command, words.plain)
        with self.database.writing() as sql:
            before = self._state_at(expected)
            action = event_log.latest_action(sql) if follows else expected + 1
            entries, after = self._play(sql, before, command, action)
            passages.follow_cards(sql, before, after)
            snapshots.save_if_due(sql, after)
            spelt = self.spell(entries)
        self._known = expected + len(entries), after
        return spelt

    def undo(self, expected: int) -> list[Entry]:
        """Cancel the latest live action with its consequences, and return what was cancelled."""
        with self.database.writing() as sql:
            before = self._state_at(expected)
            action = event_log.latest_action(sql)
            if action == SETUP:
                raise CuecardError("There is nothing left to undo. Play on from here.")
            cancelled = self.script(after=action - 1)
            event_log.cancel(sql, action)
            after = snapshots.rewind(sql, action)
            passages.remove_lines(sql, words.cancel_lines(sql, action))
            passages.follow_cards(sql, before, after)
        self._known = expected + 1, after
        return cancelled

    def script(self, *, after: int = 0, last: int | None = None) -> list[Entry]:
        """The live events past the version `after`, or only the last few of them, oldest first."""
        with self.database.reading() as sql:
            return words.spell(sql, event_log.entries(sql, after, last))

    def lines(self, source: str = PLAY, *, last: int | None = None) -> list[Line]:
        """A source's live lines, oldest first."""
        with self.database.reading() as sql:
            return words.read_lines(sql, source, last)

    def spell(self, value: T) -> T:
        """A string, a record, or a list, tuple or dict of them, with words in place of references."""
        with self.database.reading() as sql:
            return words.spell(sql, value)

    def cards(self, seat: str) -> list[Card]:
        """The cards that a seat may see, spelt out."""
        return self.spell([card for card in self.state.cards.values() if card.visible_to(seat)])

    def setting(self, key: str) -> Any | None:
        with self.database.reading() as sql:
            row = sql.execute("SELECT value FROM settings WHERE key = ?", (key,)).fetchone()
            return _from_json(row[0]) if row else None

    def set_setting(self, key: str, value: Any) -> None:
        """Keep a JSON value. This is no event: the version stays, and undo does not take it back."""
        with self.database.writing() as sql:
            sql.execute("REPLACE INTO settings VALUES (?, ?)", (key, json.dumps(value)))

    def log_exchange(self, exchange: Mapping[str, Any]) -> None:
        """Keep the record of a model call. The version stays."""
        with self.database.writing() as sql:
            sql.execute("INSERT INTO exchanges (exchange) VALUES (?)", (json.dumps(dict(exchange)),))

    def exchanges(self, last: int) -> list[dict[str, Any]]:
        """The last few model calls, oldest first."""
        with self.database.reading() as sql:
            rows = sql.execute("SELECT exchange FROM exchanges ORDER BY id DESC LIMIT ?", (max(last, 0),)).fetchall()
            return [_from_json(exchange) for (exchange,) in reversed(rows)]

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _state_at(self, expected: int) -> Table:
        if self.version != expected:
            raise StaleMove("The story has moved on since that was decided. Look at it again, then repeat your move.")
        return self.state

    def _play(self, sql: Connection, state: Table, command: Command, action: int) -> tuple[list[Entry], Table]:
        said: list[str] = []

        def keep(text: str, field: Text) -> str:
            if field.form == "name":
                return words.keep_name(sql, text)
            said.append(words.keep_line(sql, text, _speaker(state, command), command.seat, action))
            return said[-1]

        try:
            events = decide(state, command, self.dice, keep)
        except CuecardError as error:
            # Spelt here, because the words that it quotes may be about to be rolled back.
            error.args = self.spell(error.args)
            raise
        entries, after = event_log.append(sql, state, events, action)
        lines = words.lines_in(said)
        if lines:
            words.hide_lines(sql, lines - words.lines_in([entry.data for entry in entries if not entry.secret]))
            passages.add_lines(sql, lines)
        return entries, after


def _speaker(state: Table, command: Command) -> str:
    actor = decision_for(state, command).actor
    names = (character.name for character in view(state, command.seat).characters if character.id == actor)
    return next(names, state.seats[command.seat].name)


def _from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError) as error:
        raise Unreadable from error
