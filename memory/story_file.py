"""A story: one SQLite file, which is the only truth about it."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Any, Self, TypeVar

from memory import (
    backups,
    edits,
    event_log,
    facts,
    passages,
    readings,
    renaming,
    snapshots,
    sources,
    striking,
    visibility,
    words,
)
from memory.backup_erasing import erase_from_backups
from memory.database import Database, Unreadable
from memory.event_log import SETUP, Entry
from memory.sources import NewLine, Source, SourceKind
from memory.words import PLAY, Line
from rules_core import decide, decision_for, view
from rules_core.audience import DIRECTOR, PUBLIC, Audience, only
from rules_core.card_edits import StrikeCard
from rules_core.decisions import Command, Text
from rules_core.dice import Dice, SeededDice
from rules_core.errors import CuecardError
from rules_core.events import Said
from rules_core.table import Card, Table
from rules_core.vetoes import Retracted

__all__ = ["STALE", "Entry", "Line", "NewLine", "Source", "StaleMove", "StoryFile"]

T = TypeVar("T")

STALE = "The story has moved on since that was decided. Look at it again, then repeat your move."


class StaleMove(CuecardError):
    """A move made on a version of the story that is no longer the latest."""


class StoryFile:
    """Any number of threads and processes may use one story. Get one from `create` or `open`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.path
        self._standing = facts.Standing()
        database.erase_backups = partial(erase_from_backups, self.path, database)
        database.erase_index = partial(_discard_index, self.path)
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
    def open(cls, path: Path, *, back_up: bool = True) -> Self:
        """Never creates a story, and never writes to one that is damaged, foreign or of a newer format.

        It is backed up if it has changed since its last backup. Pass `back_up=False` for a mere look, as in a list.
        """
        database = Database.open(path)
        try:
            file = cls(database)
            file._index_if_missing()
            with suppress(CuecardError, OSError):  # A story that cannot be written to can still be read.
                database.finish_erasing()
                if back_up and not backups.is_up_to_date(path):
                    file._skip_ids_of_backups()
                    database.back_up("opening")
            return file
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
        return self.apply_all([command], expected, follows=follows)

    def apply_all(self, commands: Sequence[Command], expected: int, *, follows: bool = False) -> list[Entry]:
        """Several commands as one action: all are logged or none, and one undo takes them back."""
        entries: list[Entry] = []
        with self.database.writing() as sql:
            before = after = self._state_at(expected)
            action = event_log.latest_action(sql) if follows else expected + 1
            for command in commands:
                logged, after = self._play(sql, after, words.rewrite(command, words.plain), action)
                entries += logged
            passages.follow_cards(sql, before, after)
            self._follow_scenes(sql, before, after)
            for command in commands:
                if command.move == StrikeCard.name:
                    self._erase(after, striking.of_card(sql, after, command.values["card"]))
            snapshots.save_if_due(sql, after)
            spelt = self.spell(entries)
        self._known = expected + len(entries), after
        return spelt

    def undo(self, expected: int, seat: str = DIRECTOR) -> list[Entry]:
        """Cancel the latest live action with its consequences, and return what a seat may see of that."""
        with self.database.writing() as sql:
            before = self._state_at(expected)
            action = event_log.latest_action(sql)
            if action == SETUP:
                raise CuecardError("There is nothing left to undo. Play on from here.")
            cancelled = self.script(after=action - 1, seat=seat)
            event_log.cancel(sql, action)
            after = snapshots.rewind(sql, action)
            gone, back = words.cancel_lines(sql, action), words.restore_lines(sql, action)
            passages.follow_cards(sql, before, after)
            self.follow_lines(sql, after, {*gone, *back})
        self._known = expected + 1, after
        return cancelled

    @contextmanager
    def editing(self, label: str) -> Iterator[Connection]:
        """A write that changes words, and that `undo_edit` can take back. The label must quote nothing."""
        with self.database.writing() as sql:
            if not edits.is_recording(sql):
                self._back_up_or_warn("edit")
            with edits.recording(sql, label, event_log.latest_action(sql)):
                yield sql

    def back_up(self) -> None:
        """Call before a change that could lose words. Inside a write, it keeps the story as it was before the write."""
        self.database.back_up("edit")

    def undo_edit(self, expected: int) -> str | None:
        """Take back the latest edit and return its label, unless a move has been made since."""
        with self.database.writing() as sql:
            state = self._state_at(expected)
            if (undone := edits.undo(sql, event_log.latest_action(sql))) is None:
                return None
            self.follow_lines(sql, state, undone.lines)
            passages.refresh_cards(sql, state)
        return undone.label

    def script(self, *, after: int = 0, last: int | None = None, seat: str = DIRECTOR) -> list[Entry]:
        """The live events that a seat may see, past the version `after` or only the last few, oldest first."""
        with self.database.reading() as sql:
            seen = self.visible(event_log.entries(sql, after, last), seat)
            # What a seat may not see does not count toward the last few.
            reach = last or 0
            while last and len(seen) < last and reach < event_log.length(sql) - after:
                reach *= 2
                seen = self.visible(event_log.entries(sql, after, reach), seat)[-last:]
            return words.spell(sql, seen, live_only=True)

    def visible(self, entries: Sequence[Entry], seat: str) -> list[Entry]:
        """Those that a seat may see, by the audiences that their lines, cards and characters have now."""
        with self.database.reading() as sql:
            return visibility.entries_for(sql, self.state, entries, seat)

    def lines(self, source: str = PLAY, *, last: int | None = None, seat: str = DIRECTOR) -> list[Line]:
        """A source's live lines that a seat may see, oldest first."""
        with self.database.reading() as sql:
            return words.read_lines(sql, source, last, seat)

    def line(self, line_id: int) -> Line | None:
        """None if it never was, or is no longer part of the story."""
        with self.database.reading() as sql:
            return words.read_line(sql, line_id)

    def line_at(self, source: str, number: int) -> Line | None:
        """The line that a citation means, if it is still part of the story."""
        with self.database.reading() as sql:
            return words.read_line_at(sql, source, number)

    def sources(self) -> list[Source]:
        """The sessions and notes that have been added, oldest first."""
        with self.database.reading() as sql:
            return sources.read(sql)

    def add_source(
        self,
        name: str,
        kind: SourceKind,
        digest: str,
        lines: Sequence[NewLine],
        *,
        secret: bool = False,
        origin: Mapping[str, Any] | None = None,
    ) -> Source:
        """Keep a session or notes under a new name. It is no event, and undo leaves it."""
        name = words.plain(name)
        source = Source(
            name=name,
            kind=kind,
            digest=digest,
            count=len(lines),
            audience=only() if secret else PUBLIC,
            origin=dict(origin or {}),
        )
        with self.database.writing() as sql:
            passages.add_lines(sql, sources.add(sql, source, lines))
        return source

    def extend_source(self, name: str, lines: Sequence[NewLine], origin: Mapping[str, Any]) -> None:
        """Add to a session that is still going on, and replace its origin."""
        with self.database.writing() as sql:
            passages.add_lines(sql, sources.extend(sql, name, lines, origin))

    def remove_source(self, name: str) -> None:
        """Erase a session or notes for good, with the facts that they established and the voices heard in them."""
        with self.database.writing() as sql:
            self._erase(self.state, striking.of_source(sql, name))

    def set_source_audience(self, name: str, audience: Audience) -> None:
        """Its lines follow, and so do the cards and facts that were derived from them."""
        with self.editing("the change of who may see a session or notes") as sql:
            self.follow_lines(sql, self.state, sources.set_audience(sql, name, audience))

    def set_line_audience(self, line_id: int, audience: Audience) -> None:
        with self.editing("the change of who may see a line") as sql:
            sources.set_line_audience(sql, line_id, audience)
            self.follow_lines(sql, self.state, {line_id})

    def edit_line(
        self, line_id: int, *, text: str | None = None, speaker: str | None = None, by_person: bool = True
    ) -> None:
        """Correct a line. The facts that were only proposed from it follow its wording."""
        with self.editing("the rewording of a line") as sql:
            before = words.read_line(sql, line_id)
            if sources.edit_line(sql, line_id, text, speaker, by_person=by_person):
                assert before is not None
                facts.follow_rewording(
                    sql, self.state, before, before.text if text is None else words.plain(text).strip()
                )
                facts.follow_speakers(sql, self.state, {line_id: before.speaker})
                self.follow_lines(sql, self.state, {line_id})

    def relabel_lines(self, speakers: Mapping[int, str]) -> int:
        """Give lines, by id, to other speakers, and return how many changed. The facts that they established stay."""
        with self.editing("the change of speakers") as sql:
            before = {line_id: words.read_line(sql, line_id) for line_id in speakers}
            changed = {line_id for line_id, name in speakers.items() if sources.edit_line(sql, line_id, None, name)}
            facts.follow_speakers(sql, self.state, {id_: line.speaker for id_ in changed if (line := before[id_])})
            self.follow_lines(sql, self.state, changed)
        return len(changed)

    def rename(self, old: str, new: str) -> int:
        """Change a name wherever it stands as whole words, and return how many of the story's texts changed."""
        with self.editing("the change of name") as sql:
            count, lines = renaming.rename(sql, old, new)
            self.follow_lines(sql, self.state, lines)
            passages.refresh_cards(sql, self.state)
        return count

    def strike_line(self, line_id: int) -> None:
        """Erase a line for good, with its earlier wordings and the facts that it established."""
        with self.database.writing() as sql:
            self._erase(self.state, striking.of_line(sql, line_id))

    def strike_card(self, card_id: str) -> None:
        """Erase a card's words for good, but for a name that something else also has. The lines that it cites stay."""
        with self.database.writing() as sql:
            erasure = striking.of_card(sql, self.state, card_id)
            if self.state.cards[card_id].status != "struck":  # The move that strikes a card also erases it.
                self._erase(self.state, erasure)

    def spell(self, value: T) -> T:
        """A string, a record, or a list, tuple or dict of them, with words in place of references."""
        with self.database.reading() as sql:
            return words.spell(sql, value)

    def cards(self, seat: str) -> list[Card]:
        """The cards that a seat may see, spelt out, with only the facts that still stand."""
        with self.database.reading() as sql:
            return self._standing.of(sql, self.state.cards, seat, self.database.era)

    def reading(self, line_id: int) -> dict[str, Any] | None:
        """How the description with this id was read."""
        with self.database.reading() as sql:
            return readings.read(sql, line_id)

    def save_reading(self, line_id: int, reading: Mapping[str, Any]) -> None:
        """It must hold ids and labels only: renaming and striking do not look in it."""
        with self.database.writing() as sql:
            readings.write(sql, line_id, reading)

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

    def _erase(self, state: Table, erasure: striking.Erasure) -> None:
        with self.database.erasing() as sql:
            self.database.erasures.append(striking.erase(sql, state, erasure))
            passages.refresh_cards(sql, state)
            passages.purge(sql)
            self._standing.forget()

    def _back_up_or_warn(self, reason: str) -> None:
        """Play and edits go on without their backup: both can be undone."""
        try:
            self.database.back_up(reason)
        except CuecardError as error:
            logging.getLogger(__name__).warning("No backup was made. %s", error)

    def _skip_ids_of_backups(self) -> None:
        """An older copy that was put back by hand must not give out ids that mean other words in its backups."""
        for newest in backups.listed(self.path)[:1]:
            given, held = backups.last_ids(newest.path), backups.last_ids(self.path)
            if any(last > held.get(table, 0) for table, last in given.items()):
                with self.database.writing() as sql:
                    backups.raise_last_ids(sql, given)

    def _follow_scenes(self, sql: Connection, before: Table, after: Table) -> None:
        began = after.scene_number > before.scene_number
        if began:
            last_line = "(SELECT coalesce(max(id), 0) FROM lines)"
            sql.execute(f"REPLACE INTO scene_starts VALUES (?, {last_line})", (after.scene_number,))
        if getattr(before, "scene", None) and (began or not getattr(after, "scene", None)):
            self.database.after_commit(partial(self._back_up_or_warn, "cut"))

    def follow_lines(self, sql: Connection, state: Table, lines: set[int]) -> None:
        """Make search and the cards agree with lines that have changed, come or gone."""
        self._standing.forget()
        passages.remove_lines(sql, lines)
        passages.add_lines(sql, lines)
        passages.refresh_cards(sql, state, [card.id for card in facts.cards_resting_on(state, lines)])

    def _index_if_missing(self) -> None:
        """A backup has no search tables, and a migration may empty them."""
        with self.database.reading() as sql:
            unindexed = (
                [] if passages.any_on(sql, "line") else sql.execute("SELECT id FROM lines WHERE live").fetchall()
            )
            missing = unindexed or (not passages.any_on(sql, "card") and self.cards(DIRECTOR))
        if missing:
            with self.database.writing() as sql:
                self.follow_lines(sql, self.state, {line for (line,) in unindexed})
                passages.refresh_cards(sql, self.state)

    def _state_at(self, expected: int) -> Table:
        if self.version != expected:
            raise StaleMove(STALE)
        return self.state

    def _play(self, sql: Connection, state: Table, command: Command, action: int) -> tuple[list[Entry], Table]:
        said: list[str] = []

        def keep(text: str, field: Text) -> str:
            if field.form == "name":
                return words.keep_name(sql, text, shared=field.role != "fact")
            said.append(words.keep_line(sql, text, _speaker(state, command), command.seat, action))
            return said[-1]

        try:
            visibility.check_cards(sql, state, command)
            events = decide(state, command, self.dice, keep)
        except CuecardError as error:
            # Spelt here, because the words that it quotes may be about to be rolled back.
            error.args = self.spell(error.args)
            raise
        entries, after = event_log.append(sql, state, events, action, partial(visibility.names_a_secret, sql))
        lines = words.lines_in(said)
        if lines:
            words.hide_lines(
                sql, lines - words.lines_in([entry.data for entry in entries if not entry.secret]), command.seat
            )
            # An outcome is asked for about a character, but it is its writer who tells it.
            for line in words.lines_in([each.text for each in events if isinstance(each, Said) and not each.actor]):
                words.set_speaker(sql, line, state.seats[command.seat].name)
            passages.add_lines(sql, lines)
        if retracted := words.lines_in([event.text for event in events if isinstance(event, Retracted)]):
            words.retract_lines(sql, retracted, action)
            self.follow_lines(sql, after, retracted)
        return entries, after


def _discard_index(story: Path) -> None:
    from memory.chroma_index import discard  # Not at the top: it needs numpy, which is slow to load.

    discard(story)


def _speaker(state: Table, command: Command) -> str:
    actor = decision_for(state, command).actor
    names = (character.name for character in view(state, command.seat).characters if character.id == actor)
    return next(names, state.seats[command.seat].name)


def _from_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, TypeError) as error:
        raise Unreadable from error
