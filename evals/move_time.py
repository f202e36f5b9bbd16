"""The processor time of a typed move in the terminal, with no model, beside another checkout's."""

import argparse
import os
import resource
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

_LINES = ["I search the room.", "I ask who is in charge here.", "I punch the nearest man.", "I look out of the window."]
_MOVES = 60


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals move_time", description=__doc__)
    parser.add_argument("baseline", type=Path, help="a checkout that the same dependencies can run")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args(arguments)
    checkouts = {"This checkout": Path(__file__).parents[1], "Baseline": given.baseline.absolute()}
    times: dict[str, list[float]] = {name: [] for name in checkouts}
    with TemporaryDirectory() as cache:
        for checkout in checkouts.values():
            _seconds(checkout, cache, 2)  # The first run fits the classifier.
        for _ in range(given.rounds):
            for name, checkout in checkouts.items():
                times[name].append((_seconds(checkout, cache, _MOVES + 2) - _seconds(checkout, cache, 2)) / _MOVES)
    for name, each in times.items():
        print(f"{name}: {1000 * median(each):.0f} ms a move, from {1000 * min(each):.0f} to {1000 * max(each):.0f}")


def _seconds(checkout: Path, cache: str, moves: int) -> float:
    command = [sys.executable, "-c", "from assistant.cli.main import main; main()", "play", "timed", "--seed=1"]
    typed = "".join(f"{_LINES[number % len(_LINES)]}\n" for number in range(moves))
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with TemporaryDirectory() as home:
        subprocess.run(
            [*command, "--auto", "--json", "--model=none"],
            input=typed.encode(),
            cwd=checkout,
            env=os.environ | {"CUECARD_HOME": home, "CUECARD_CACHE": cache, "PYTHONPATH": str(checkout)},
            check=True,
            capture_output=True,
        )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
