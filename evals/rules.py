"""Bots play thousands of scenes, looking for a broken promise, a dead end, or a move that is never made."""

import json
import traceback
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial, reduce
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any
from unittest.mock import patch

from evals import RUNS
from evals.bots import DOGGED, FUSSY, RECKLESS, STEADY, advised_command, random_command, seating
from evals.command_time import EARLY, stopwatch
from evals.promises import broken_promises
from rules_core import decide, evolve, view
from rules_core.cards import CARD_MOVES
from rules_core.decisions import Command
from rules_core.dice import SeededDice
from rules_core.events import EVENT_TYPES
from rules_core.game import Answer, Move, Play
from rules_core.games import GAMES
from rules_core.seating import SEATING_MOVES
from rules_core.table import DIRECTOR, Table

BATCH = 250  # scenes; each batch has its own seed, so the result does not depend on the number of cores
TEMPERAMENTS = (STEADY, STEADY, RECKLESS, RECKLESS, DOGGED, FUSSY)
STUCK = 2_000  # commands without finishing a scene
SECOND_THOUGHTS = 8  # about ending a story early


class Violation(Exception):
    """A promise of the core's interface was broken."""


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)
    moves: Counter[str] = field(default_factory=Counter)
    events: Counter[str] = field(default_factory=Counter)
    faults: Counter[str] = field(default_factory=Counter)
    examples: dict[str, dict[str, Any]] = field(default_factory=dict)  # by fault, the shortest story that shows it

    def add(self, other: "Tally") -> None:
        self.counts += other.counts
        self.moves += other.moves
        self.events += other.events
        self.faults += other.faults
        for fault, example in other.examples.items():
            self.keep_example(fault, example)

    def keep_fault(self, error: Exception, seed: int, commands: list[Command]) -> None:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        crash = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}: {str(error)[:120]}"
        fault = str(error) if isinstance(error, Violation) else crash
        self.faults[fault] += 1
        log = [command.model_dump(mode="json") for command in commands]
        self.keep_example(fault, {"seed": seed, "traceback": traceback.format_exception(error), "commands": log})

    def keep_example(self, fault: str, example: dict[str, Any]) -> None:
        self.examples[fault] = min(self.examples.get(fault, example), example, key=lambda each: len(each["commands"]))


def moves_of(game: str) -> list[Move[Any]]:
    return [*GAMES[game].flow, *GAMES[game].actions, *SEATING_MOVES, *CARD_MOVES]


def events_of(game: str) -> set[str]:
    """The game's own event types and those that all games share."""
    packages = "rules_core", GAMES[game].state.__module__.rpartition(".")[0]
    return {name for name, kind in EVENT_TYPES.items() if kind.__module__.rpartition(".")[0] in packages}


@contextmanager
def counting_moves(game: str, made: Counter[str]) -> Iterator[None]:
    """Forced steps are made inside `decide` and leave no command, so they are counted where they are made."""

    def counted(move: Move[Any], play: Play[Any], answer: Answer) -> None:
        type(move).make(move, play, answer)
        made[move.name] += 1

    with ExitStack() as patches:
        for move in moves_of(game):
            patches.enter_context(patch.object(move, "make", partial(counted, move)))
        yield


def play_story(game: str, seed: int, scenes: int, tally: Tally, commands: list[Command]) -> None:
    """Play up to so many scenes, adding each command to `commands` before it is tried."""
    rng, dice = Random(seed), SeededDice(seed)
    temperament = rng.choice(TEMPERAMENTS)
    scenes = min(scenes, rng.choice(temperament.story_lengths))
    director = rng.choice(("assistant", "human"))
    advised = director == "assistant" and rng.random() < 0.5
    setup = seating(game, director, rng.choice(("seeded", "table")), rng.choice(temperament.writers))
    tally.counts.update({"stories": 1, "advised stories": advised})
    state, played, spent, length, doubts = Table(), 0, 0, rng.choice(temperament.scene_lengths), 0
    while played < scenes:
        command = setup.pop(0) if setup else advised_command(state, dice, rng) if advised else None
        command = command or random_command(state, rng, tally.moves, spent > length, temperament)
        commands.append(command.but(marks={"scene": played}) if spent == length else command)
        events = decide(state, commands[-1], dice)
        after = reduce(evolve, events, state)
        seen = view(after, DIRECTOR)
        tally.events.update(event.type for event in events)
        if after.game and (broken := next(broken_promises(after, seen), None)):
            raise Violation(broken)
        if seen.ended and doubts < SECOND_THOUGHTS:
            doubts += 1
            commands.pop()
            continue
        tally.counts.update({"commands": 1, "scenes": seen.scenes_played - played})
        if seen.ended:
            return
        if seen.scenes_played > played:
            spent, length = 0, rng.choice(temperament.scene_lengths)
        state, played, spent, doubts = after, seen.scenes_played, spent + 1, 0
        if spent > STUCK:
            raise Violation(f"dead end: no scene ended in {STUCK:,} commands")


def play_batch(game: str, seed: str, scenes: int) -> Tally:
    rng, tally = Random(seed), Tally()
    with counting_moves(game, tally.moves):
        while (left := scenes - tally.counts["scenes"]) > 0 and tally.faults.total() < scenes:
            story, commands = rng.getrandbits(32), list[Command]()
            try:
                play_story(game, story, left, tally, commands)
            except Exception as error:  # any crash is a finding, and the other stories may hold more
                tally.keep_fault(error, story, commands)
    return tally


def measure(game: str, seed: int, scenes: int, late: int) -> tuple[Tally, dict[str, dict[int, float]]]:
    """The long story is played alongside the scenes, and timed once they are done."""
    tally, timing = Tally(), None
    sizes = {f"{seed}/{start}": min(BATCH, scenes - start) for start in range(0, scenes, BATCH)}
    with ProcessPoolExecutor() as pool, ExitStack() as stack:
        batches = pool.map(partial(play_batch, game), sizes, sizes.values())
        try:
            timing = stack.enter_context(stopwatch(game, seed, late)) if late else None
        except Exception as error:
            tally.keep_fault(error, seed, [])
        for batch in batches:
            tally.add(batch)
        return tally, timing() if timing else {}


def report(game: str, seed: int, scenes: int, late: int) -> bool:
    """Print a game's figures and save its raw tallies. True if nothing broke and everything was exercised."""
    began = perf_counter()
    tally, times = measure(game, seed, scenes, late)
    counts = ", ".join(f"{count:,} {name}" for name, count in sorted(tally.counts.items()))
    print(f"{GAMES[game].title}: {counts}, in {perf_counter() - began:.0f} s")
    print(f"  Violations and dead ends: {tally.faults.total()}")
    for fault, count in tally.faults.most_common():
        print(f"    {count} × {fault}")
    moves, events = {move.name for move in moves_of(game)}, events_of(game)
    unmade, unseen = sorted(moves - tally.moves.keys()), sorted(events - tally.events.keys())
    print(f"  Moves never made, of {len(moves)}: {', '.join(unmade) or 'none'}")
    print(f"  Event types never seen, of {len(events)}: {', '.join(unseen) or 'none'}", flush=True)
    RUNS.mkdir(exist_ok=True)
    path = RUNS / f"rules-{game}.json"
    path.write_text(json.dumps(vars(tally) | {"milliseconds": times}, indent=1), encoding="utf-8")
    for way, medians in times.items():
        figures = ", ".join(f"{taken:.2f} ms at event {mark:,}" for mark, taken in medians.items())
        print(f"  Median command, {way}: {figures}")
    print(f"  Tallies, and a story that shows each fault: {path}")
    return not (tally.faults or unmade or unseen)


def main(argv: list[str]) -> int:
    parser = ArgumentParser(prog="python -m evals rules", description=__doc__)
    parser.add_argument("--game", choices=GAMES, help="default: every game")
    parser.add_argument("--scenes", type=int, default=10_000, help="scenes to play in each game")
    parser.add_argument("--events", type=int, default=100_000, help="length of the timed story; 0 times nothing")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(argv)
    if options.scenes < 1 or (options.events and options.events <= EARLY):
        parser.error(f"give at least 1 scene, and either 0 events or more than {EARLY}")
    games = [options.game] if options.game else list(GAMES)
    clean = [report(game, options.seed, options.scenes, options.events) for game in games]
    return 0 if all(clean) else 1
