"""Opening a story and playing a turn, after 10 sessions and after 100.

A session is a whole crd3 transcript, 25 new cards, and 30 turns of play. Its lines' vectors are the real ones of that
transcript, moved a little so that no two sessions have the same. Turns use the real embedder and no chat model, whose
prompt does not grow with the story.
"""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter
from unittest.mock import patch

import numpy as np

from assistant import Command, Models, Story
from assistant.models.embedder import open_embedder
from assistant.progress import quietly
from assistant.story_files import story_path
from evals import RUNS
from evals.memory_recall import Remembering, new_lines
from evals.turns import to_description
from memory.search import Search
from memory.vectors import Floats
from rules_core.table import DIRECTOR

SIZES = (10, 100)
TURNS_TIMED = 60

_DEEDS = (
    "I swing at the nearest one.",
    "I search the room for any sign of the missing keeper.",
    "I ask them who has been paying for all this.",
    "I tell them that the watch is on its way, and that they had better run.",
    "I look out at the water and think of home.",
)
_SYLLABLES = ("ka", "lor", "mi", "then", "vo", "rus", "zel", "pa", "dun", "gri", "os", "bel")


class _Shaken:
    def __init__(self, real: Remembering) -> None:
        self.name, self._real, self._noise = real.name, real, np.random.default_rng(1)

    def embed(self, texts: Sequence[str]) -> Floats:
        real = self._real.embed(texts)
        rows = real + self._noise.normal(0, 0.01, real.shape)
        return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals scale", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds crd3/")
    options = parser.parse_args(argv)
    if not (transcripts := sorted((options.data / "crd3").glob("*.txt"))):
        parser.error(f"{options.data} has no crd3/*.txt. Give the data folder as --data.")
    # The stories are kept, since they take minutes to make.
    with patch.dict(os.environ, CUECARD_HOME=str(RUNS / "scale"), CUECARD_MODEL="none"):
        if not Story.exists(f"after-{SIZES[-1]}"):
            _build(transcripts)
        _measure()


def _turn(story: Story, text: str) -> float:
    list(to_description(story))
    began = perf_counter()
    list(story.describe(story.pending()[0], text))
    list(to_description(story))
    return perf_counter() - began


def _build(transcripts: Sequence[Path]) -> None:
    shutil.rmtree(RUNS / "scale", ignore_errors=True)
    chance, real, models = Random(1), Remembering(open_embedder(quietly)), Models("none")
    models.embedder = None
    with Story.create("growing", models, seed=1) as story:
        list(story.resume())
        list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
        for number, path in enumerate(islice(cycle(transcripts), SIZES[-1]), 1):
            file, lines = story._file, new_lines(path.read_text(encoding="utf-8").splitlines())
            file.add_source(f"session-{number}", "session", str(number), lines)
            cards = []
            for line in chance.sample(
                [each for each in file.lines(f"session-{number}") if 40 < len(each.text) < 200], 25
            ):
                name = "".join(chance.choices(_SYLLABLES, k=4)).title()
                values = {"name": name, "kind": "person", "fact": line.text, "line": line.id}
                cards.append(Command(seat=DIRECTOR, move="add_card", values=values))
            file.apply_all(cards, story.version)
            for text in islice(cycle(_DEEDS), 30):
                _turn(story, text)
            if number in SIZES:
                shutil.copy(file.path, story_path(f"after-{number}"))
            print(f"\rSession {number}", end="", file=sys.stderr, flush=True)
    story_path("growing").unlink()
    with real.between_runs():
        for size in SIZES:
            with Story.open(f"after-{size}") as story, closing(Search(story._file, _Shaken(real))) as search:
                search.catch_up()


def _measure() -> None:
    command = [sys.executable, "-c", "from assistant.cli.main import main; main()", "show"]
    rows: dict[int, list[str]] = {}
    with ExitStack() as opened, Models("none") as models:
        with Story.open(f"after-{SIZES[0]}", models) as story:
            _turn(story, _DEEDS[1])  # loads the libraries and the embedder for both
        stories = {}
        for size in SIZES:
            shows = []
            for _ in range(5):
                began = perf_counter()
                subprocess.run([*command, f"after-{size}"], check=True, capture_output=True)
                shows.append(perf_counter() - began)
            story = stories[size] = opened.enter_context(Story.open(f"after-{size}", models))
            lines, megabytes = sum(each.count for each in story._file.sources()), story._file.path.stat().st_size / 1e6
            rows[size] = [
                f"{story.version:,}",
                f"{lines:,}",
                f"{len(story._file.state.cards):,}",
                f"{megabytes:.0f} MB",
            ]
            rows[size] += [f"{median(shows):.2f} s", f"{_turn(story, _DEEDS[1]):.2f} s"]
        times: dict[int, list[float]] = {size: [] for size in SIZES}
        # They take turns, so that a busy machine slows both alike.
        for text in islice(cycle(_DEEDS), TURNS_TIMED):
            for size, story in stories.items():
                times[size].append(1000 * _turn(story, text))
    print("\n| Sessions | Events | Lines | Cards | File | `show` | First turn | A turn, median | 95th percentile |")
    print("| --- " * 9 + "|")
    for size, row in rows.items():
        print(
            f"| {size} | {' | '.join(row)} | {median(times[size]):.0f} ms | {np.percentile(times[size], 95):.0f} ms |"
        )
