"""The wait that backups add in a long story, beside the same work with backups switched off.

The story is played with no model, and kept for the next run. Processor time is given too, since it depends less on
what else the machine is doing.
"""

import argparse
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import cycle
from statistics import median
from unittest.mock import patch

from assistant import Models, Story
from assistant.story_files import delete_story, story_path
from evals import RUNS
from memory import backups
from memory.database import Database

_DEEDS = ("I swing at the nearest one.", "I search the room for any sign of the keeper.", "I ask who has been paying.")
_BATCH = 250
_Times = dict[str, list[tuple[float, float]]]


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals backups", description=__doc__)
    parser.add_argument("--moves", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args(argv)
    long, models = f"moves-{options.moves}", Models("none")
    models.embedder = None
    with patch.dict(os.environ, CUECARD_HOME=str(RUNS / "backups"), CUECARD_MODEL="none"):
        if not Story.exists(long):
            _build(long, options.moves, models)
        times: dict[str, _Times] = {"with": {}, "without": {}}
        for name in times:
            delete_story(name)
            shutil.copy(story_path(long), story_path(name))
        for _ in range(options.repeats):  # They take turns, so that a busy machine slows both alike.
            for name, setting in (("with", nullcontext()), ("without", _no_backups())):
                with setting:
                    _measure(name, models, times[name])
        kept = backups.listed(story_path("with"))
        sizes = [path.stat().st_size / 1e6 for path in (story_path("with"), kept[0].path)]
        print(f"\n{kept[0].events:,} events in {sizes[0]:.1f} MB, with {len(kept)} backups of {sizes[1]:.1f} MB.")
    print("\n| Median wait (processor time) | With backups | Without |\n| --- | --- | --- |")
    for work in times["with"]:
        pairs = (map(median, zip(*each[work], strict=True)) for each in times.values())
        print(f"| {work} | " + " | ".join("{:.0f} ms ({:.0f} ms)".format(*pair) for pair in pairs) + " |")


def _no_backups() -> AbstractContextManager[object]:
    return patch.object(Database, "back_up")


def _move(story: Story, deed: str) -> None:
    decision = story.pending()[0]
    list(story.describe(decision, deed) if decision.purpose == "describe" else story.delegate(decision))


def _build(name: str, moves: int, models: Models) -> None:
    """A move is a command that the rules accept, whether a player's or the Director's."""
    delete_story("growing")
    deeds = cycle(_DEEDS)
    with _no_backups(), Story.create("growing", models, seed=1) as story:
        list(story.resume())
        list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
        with patch.object(story._file, "_play", wraps=story._file._play) as played:
            while played.call_count < moves:
                with story._file.database.write_transaction():  # One commit for many moves builds it faster.
                    for _ in range(min(_BATCH, (moves - played.call_count) // 4 + 1)):
                        _move(story, next(deeds))
                print(f"\r{played.call_count:,} moves", end="", file=sys.stderr, flush=True)
    story_path("growing").rename(story_path(name))


def _measure(name: str, models: Models, times: _Times) -> None:
    @contextmanager
    def timed(work: Callable[[], str]) -> Iterator[None]:
        began, used = time.perf_counter(), time.process_time()
        yield
        spent = 1000 * (time.perf_counter() - began), 1000 * (time.process_time() - used)
        times.setdefault(work(), []).append(spent)

    with timed(lambda: "Opening, after a change"):
        Story.open(name, models).close()
    with timed(lambda: "Opening, unchanged"):
        story = Story.open(name, models)
    with story:
        scenes, deeds = story.view().scenes_played, cycle(_DEEDS)
        while story.view().scenes_played == scenes:
            with timed(lambda: "A move" if story.view().scenes_played == scenes else "A move that ends a scene"):
                _move(story, next(deeds))
        _move(story, next(deeds))
        with timed(lambda: "Editing a line"):
            story.edit_line(story.line().id, f"A new wording, at event {story.version}.")
        with timed(lambda: "Striking a line that every backup holds"):
            story.strike_line(story.line(scenes).id)
