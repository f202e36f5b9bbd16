"""Kill play, edits, backups, restores and migrations, each in a fork of one warm process, and check what is left.

A story is used for several kills in a row, so damage would add up. What a fork had reported counts as acknowledged.
"""

import json
import os
import shutil
import signal
import sqlite3
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random
from select import select
from typing import Any, NamedTuple

from assistant import CuecardError, Models, Story
from assistant.story_files import delete_story, story_path
from memory import backups, event_log, journals
from memory.story_file import StoryFile
from rules_core.games import GAMES
from rules_core.table import DIRECTOR, Table

WORK = ("play", "edit", "strike", "backup", "restore", "migration")
KILLS_A_STORY = 24

_FORMAT_1 = Path(__file__).parent.parent / "tests" / "fixtures" / "format-1"
_NAME = "killed"
_Reports = list[Any]


class _Case(NamedTuple):
    run: Callable[[], Iterator[Any]]  # in the fork. What it yields is acknowledged
    check: Callable[[Story, _Reports], Iterator[str]]  # the faults
    name: str = _NAME


class Trial:
    """One story, and the work that is killed on it. Each kind of work has a method that makes a case of it."""

    def __init__(self, game: str, models: Models, chance: Random) -> None:
        self._game, self._models, self._chance = game, models, chance
        self._struck: list[str] = []
        template = story_path(f"new-{game}")
        if not template.exists():
            with Story.create(template.stem, models, game=game, seed=1) as story:
                list(story.resume())
                list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
                list(_turn(story, "I look around."))
            shutil.copy(_FORMAT_1 / f"{game}.cuecard", story_path(f"migrated-{game}"))
            Story.open(f"migrated-{game}", models).close()
        delete_story(_NAME)
        self.path = Path(shutil.copy(template, story_path(_NAME)))
        notes = self.path.with_name("notes.txt")
        notes.write_text("".join(f"Ann: we row past {self._word()} today.\n" for _ in range(30)), encoding="utf-8")
        with Story.open(_NAME, models) as story:
            story.add(notes)
            shutil.rmtree(backups.folder_of(self.path))  # so that every backup has lines to edit
            story._file.back_up()

    def play(self) -> _Case:
        def run() -> Iterator[Any]:
            with Story.open(_NAME, self._models) as story:
                yield from _turn(story, "I search the room.")

        def check(story: Story, reports: _Reports) -> Iterator[str]:
            script = {each.event: each.text for each in story.script(seat=DIRECTOR)}
            yield from (f"event {event} is lost" for event, text in reports if script.get(event) != text)

        return _Case(run, check)

    def edit(self) -> _Case:
        (line, old), new = self._line(), f"we sail past {self._word()} today."

        def run() -> Iterator[Any]:
            with Story.open(_NAME, self._models) as story:
                story.edit_line(line, new)
                yield True

        def check(story: Story, reports: _Reports) -> Iterator[str]:
            if (now := story._file.line(line)) is None or now.text not in ((new,) if reports else (old, new)):
                yield "the edit is lost, or the line is neither old nor new"

        return _Case(run, check)

    def strike(self) -> _Case:
        line, text = self._line()

        def run() -> Iterator[Any]:
            with Story.open(_NAME, self._models) as story:
                story.strike_line(line)
                yield True

        def check(story: Story, reports: _Reports) -> Iterator[str]:
            if story._file.line(line) is None:
                self._struck.append(text.split()[3])
            elif reports:
                yield "the struck line is back"

        return _Case(run, check)

    def backup(self) -> _Case:
        with closing(sqlite3.connect(self.path)) as sql, sql:  # so that there is something new to back up
            sql.execute("REPLACE INTO settings VALUES ('mark', ?)", (json.dumps(self._word()),))
        before = _contents(self.path)

        def run() -> Iterator[Any]:
            with Story.open(_NAME, self._models):
                yield True

        def check(story: Story, reports: _Reports) -> Iterator[str]:
            if _contents(self.path) != before:
                yield "the backup changed the story"
            if reports and _contents(backups.listed(self.path)[0].path) != before:
                yield "the backup is not the story"

        return _Case(run, check)

    def restore(self) -> _Case:
        backup = self._chance.choice(backups.listed(self.path))
        before, wanted = _contents(self.path), _contents(backup.path)

        def run() -> Iterator[Any]:
            yield Story.restore_backup(_NAME, backup.id).events

        def check(story: Story, reports: _Reports) -> Iterator[str]:
            if (now := _contents(self.path)) not in ((wanted,) if reports else (before, wanted)):
                yield "the story is neither as it was nor the backup"
            if now != before and not any(_contents(each.path) == before for each in backups.listed(self.path)):
                yield "what the restore replaced is lost"

        return _Case(run, check)

    def migration(self) -> _Case:
        delete_story("old")
        path = Path(shutil.copy(_FORMAT_1 / f"{self._game}.cuecard", story_path("old")))
        before = _contents(path)

        def run() -> Iterator[Any]:
            with Story.open("old", self._models):
                yield True

        def check(story: Story, reports: _Reports) -> Iterator[str]:
            if _contents(path) != _contents(story_path(f"migrated-{self._game}")):
                yield "the story is not what an unbroken migration gives"
            if not any(_contents(each.path) == before for each in backups.listed(path)):
                yield "there is no backup of the old format"

        return _Case(run, check, "old")

    def faults(self, case: _Case, reports: _Reports) -> list[str]:
        path = story_path(case.name)
        try:
            # No backup on opening: it would tidy up after the kill, and hide a backup that is missing.
            with Story(case.name, StoryFile.open(path, back_up=False), self._models) as story:
                found = [*case.check(story, reports), *_of_the_file(story)]
        except CuecardError as error:
            return [str(error)]
        found += [f"backup {each.id} is damaged" for each in backups.listed(path) if each.events is None]
        if self._struck and case.name == _NAME:
            kept = b"".join(each.read_bytes() for each in (path, *backups.folder_of(path).iterdir()))
            found += [f"{word} was struck, and is on the disk" for word in self._struck if word.encode() in kept]
        return found

    def _word(self) -> str:
        return f"zq{self._chance.getrandbits(48):012d}x"

    def _line(self) -> tuple[int, str]:
        with closing(backups.read_only(self.path)) as sql:
            lines: list[tuple[int, str]] = sql.execute(
                "SELECT id, text FROM lines WHERE live AND source = 'notes'"
            ).fetchall()
        return self._chance.choice(lines)


def kill(kills: int, chance: Random) -> tuple[dict[str, Counter[str]], list[str]]:
    """The counts for each kind of work, and the faults."""
    counts = {work: Counter[str]() for work in WORK}
    faults: list[str] = []
    models, usual = Models("none"), dict.fromkeys(WORK, 1.0)
    models.embedder = None  # Its threads would not survive a fork. The commands' kills cover the index.
    for number in range(kills):
        if number % KILLS_A_STORY == 0:
            trial = Trial(list(GAMES)[number // KILLS_A_STORY % len(GAMES)], models, chance)
        work, killed = WORK[number % len(WORK)], False
        while not killed:
            case = getattr(trial, work)()
            reports, seconds, killed = _in_a_fork(case.run, chance.uniform(0, usual[work]))
            # The range of moments follows the time that the work takes, so that its end is reached too.
            usual[work] = usual[work] * 1.02 if killed else min(usual[work] * 0.9, 2 * seconds)
            path = story_path(case.name)
            writing = journals.journal_of(path).exists() or any(backups.folder_of(path).glob(".*.draft"))
            found = trial.faults(case, reports)
            faults += [f"kill {number + 1}, in {work}: {fault}" for fault in found]
            counts[work].update(faults=bool(found))
        counts[work].update(kills=1, writing=writing, acknowledged=bool(reports))
        print(f"\r{number + 1} of {kills}, {len(faults)} faults", end="", file=sys.stderr, flush=True)
    return counts, faults


def _turn(story: Story, text: str) -> Iterator[tuple[int, str]]:
    decision = next(iter(story.pending()), None)
    if decision is None:
        happenings = story.resume()
    else:
        happenings = story.describe(decision, text) if decision.purpose == "describe" else story.delegate(decision)
    return ((each.event, each.text) for each in happenings if each.event)


def _in_a_fork(run: Callable[[], Iterator[Any]], after: float) -> tuple[_Reports, float, bool]:
    """What it reported, how long it ran, and whether it was killed before it ended."""
    (reports, report), (ended, alive) = os.pipe(), os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.write(alive, b".")
            for each in run():
                os.write(report, f"{json.dumps(each)}\n".encode())
            os._exit(0)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    os.close(report)
    os.close(alive)
    os.read(ended, 1)
    began = time.perf_counter()
    if not select([ended], [], [], after)[0]:
        os.kill(child, signal.SIGKILL)
    seconds, status = time.perf_counter() - began, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    os.close(ended)
    with os.fdopen(reports, encoding="utf-8") as lines:
        reported = [json.loads(line) for line in lines if line.endswith("\n")]
    if status > 0:
        raise RuntimeError("The work failed by itself.")
    return reported, seconds, status < 0


def _contents(path: Path) -> list[list[Any]]:
    queries = ("* FROM events", "* FROM names", "id, source, number, speaker, text, live FROM lines", "* FROM settings")
    with closing(backups.read_only(path)) as sql:
        return [sql.execute(f"SELECT {query} ORDER BY 1").fetchall() for query in queries]


def _of_the_file(story: Story) -> Iterator[str]:
    with story._file.database.read_transaction() as sql:
        if sql.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
            yield "SQLite finds damage"
        if event_log.replay(sql, Table(), 0, story.version) != story._file.state:
            yield "the state is not what the log replays to"
        lines = sql.execute("SELECT id, text FROM lines WHERE live ORDER BY id").fetchall()
        if lines != sql.execute("SELECT line, text FROM passages WHERE card IS NULL ORDER BY line").fetchall():
            yield "the searchable lines are not the story's lines"
