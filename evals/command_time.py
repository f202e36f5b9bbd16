"""How long a command takes early and late in one long story, in the core alone and through the story file."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from evals.bots import STEADY, random_command, seating
from memory.story_file import StoryFile
from rules_core import decide, evolve, pending
from rules_core.decisions import Command
from rules_core.dice import SeededDice
from rules_core.table import Table

EARLY = 1_000
COMMANDS_TIMED = 500
SCENE_LENGTH = 40
MOST_RETAKES = 1_000
# Every player adds to a command's work, so the same two play from the first event to the last.
SAME_TABLE = STEADY._replace(invites=False)


class Step(NamedTuple):
    command: Command
    after: Table
    events: int  # in the log, after the command


def long_story(game: str, seed: int, events: int) -> list[Step]:
    """A bot's story that runs COMMANDS_TIMED commands past so many events. Whatever would end it is taken back."""
    rng, dice, made = Random(seed), SeededDice(seed), Counter[str]()
    setup = seating(game, "human", "seeded", 2)
    steps: list[Step] = []
    retakes = 0
    while len(steps) <= COMMANDS_TIMED or steps[-COMMANDS_TIMED - 1].events < events:
        state, length = steps[-1][1:] if steps else (Table(), 0)
        hurry = len(steps) > SCENE_LENGTH and steps[-SCENE_LENGTH].after.scene_number == state.scene_number
        command = setup[len(steps)] if len(steps) < len(setup) else random_command(state, rng, made, hurry, SAME_TABLE)
        made[command.move] += 1
        new = decide(state, command, dice)
        steps.append(Step(command, reduce(evolve, new, state), length + len(new)))
        if len(steps) > len(setup) and not pending(steps[-1].after):
            retakes += 1
            if retakes > MOST_RETAKES:
                raise RuntimeError(f"The bot cannot keep a {game} story going past event {length:,}.")
            del steps[max(len(setup), len(steps) - rng.randint(1, 4 * SCENE_LENGTH)) :]
    return steps


@contextmanager
def stopwatch(game: str, seed: int, late: int) -> Iterator[Callable[[], dict[str, dict[int, float]]]]:
    """Play and save the long story, which is slow, and yield the quick timing for when the machine is quiet.

    That gives median milliseconds, by the way in and the event from which COMMANDS_TIMED commands were timed.
    """
    steps = long_story(game, seed, late)
    commands = [step.command for step in steps]
    starts = {mark: next(n + 1 for n, step in enumerate(steps) if step.events >= mark) for mark in (EARLY, late)}
    with TemporaryDirectory() as folder, ExitStack() as stack:
        files = {
            mark: stack.enter_context(StoryFile.create(Path(folder, str(mark)), seed, {}, commands[:start]))
            for mark, start in starts.items()
        }
        yield lambda: {"core": _in_the_core(steps, starts, seed), "story file": _in_files(commands, starts, files)}


def _in_the_core(steps: Sequence[Step], starts: dict[int, int], seed: int) -> dict[int, float]:
    dice = SeededDice(seed)
    times: dict[int, list[float]] = {mark: [] for mark in starts}
    # Early and late commands take turns, so that a busy machine slows both alike.
    for offset in range(COMMANDS_TIMED):
        for mark, start in starts.items():
            state, command = steps[start + offset - 1].after, steps[start + offset].command
            began = perf_counter()
            reduce(evolve, decide(state, command, dice), state)
            times[mark].append(perf_counter() - began)
    return {mark: 1000 * median(taken) for mark, taken in times.items()}


def _in_files(commands: Sequence[Command], starts: dict[int, int], files: Mapping[int, StoryFile]) -> dict[int, float]:
    times: dict[int, list[float]] = {mark: [] for mark in starts}
    for offset in range(COMMANDS_TIMED):
        for mark, file in files.items():
            version = file.version
            began = perf_counter()
            file.apply(commands[starts[mark] + offset], version)
            times[mark].append(perf_counter() - began)
    return {mark: 1000 * median(taken) for mark, taken in times.items()}
