"""How long a warm turn takes, early and late in one long story of each game."""

import os
import tempfile
from collections.abc import Sequence
from contextlib import closing
from itertools import cycle
from statistics import median
from unittest.mock import patch

from assistant import Models, Story
from evals.reading import Case
from evals.turns import plain_outcome, play_turn, to_description

STARTS = (10, 200)
TIMED = 10
PLAIN_TIMED = 3  # each takes a quarter of a minute


def report(cases: Sequence[Case], models: Models) -> None:
    print("| Story | From turn | Reading and roll | First sentence | Plain prompt | Times as fast |")
    print("| --- | --- | --- | --- | --- | --- |")
    for treatment in sorted({case.treatment for case in cases}):
        lines = [case.text for case in cases if case.treatment == treatment]
        with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CUECARD_HOME=home):
            with closing(Story.create("long", Models("none"), treatment=treatment, seed=1)) as story:
                list(story.resume())
                list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
            played = 0
            for start in STARTS:
                _play_on_the_oracle(lines, start - 1 - played)
                roll, sentence, plain = _time(lines[:: len(lines) // TIMED], models)
                played = start + TIMED
                seconds = " | ".join(f"{each:.2f} s" for each in (roll, sentence, plain))
                print(f"| {treatment} | {start} | {seconds} | {plain / sentence:.1f} |", flush=True)


def _play_on_the_oracle(lines: Sequence[str], turns: int) -> None:
    with closing(Story.open("long", Models("none"))) as story:
        for _, line in zip(range(turns), cycle(lines)):
            list(story.resume())
            list(to_description(story))
            list(story.describe(story.pending()[0], line))


def _time(lines: Sequence[str], models: Models) -> tuple[float, float, float]:
    """Medians over the same lines each time. The first turn only warms the models."""
    turns = []
    with closing(Story.open("long", models)) as story:
        for line in (lines[-1], *lines[:TIMED]):
            list(story.resume())
            list(to_description(story))
            if turn := play_turn(story, line):
                turns.append(turn)
        plain = [plain_outcome(story, turn.facts, most=1)[1] for turn in turns[: PLAIN_TIMED + 1]]
    rolls, sentences = zip(*((each.seconds_to_roll, each.seconds_to_sentence) for each in turns[1:]), strict=True)
    return median(rolls), median(sentences), median(plain[1:])
