"""The solo Director beside one plain game-master prompt: its readings, its outcomes and its speed."""

import argparse
from pathlib import Path

from assistant import CuecardError, Models
from evals import RUNS, director_outcomes, director_speed, reading

PARTS = ("reading", "outcomes", "speed")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals director", description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may be repeated")
    parser.add_argument("--cases", choices=("held_out", "tuning"), default="held_out", help="tune on tuning alone")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--labels", type=Path, help="score the last run's outcomes by these labels, and run nothing")
    options = parser.parse_args(argv)
    folder = RUNS / "director" / options.cases
    folder.mkdir(parents=True, exist_ok=True)
    cases = sorted(reading.load(options.cases), key=lambda case: (case.treatment, case.foes))
    try:
        if options.labels:
            director_outcomes.score(options.labels, folder)
            return
        with Models(options.model) as models:
            if models.chat is None:
                parser.error("The baseline needs a chat model. Leave out --model.")
            reports = {
                "reading": lambda: reading.report(cases, models, folder),
                "outcomes": lambda: director_outcomes.write(cases, models, folder),
                "speed": lambda: director_speed.report(cases, models),
            }
            for part in options.only or PARTS:
                print(f"\n## {part.capitalize()}\n", flush=True)
                reports[part]()
    except (CuecardError, OSError, ValueError) as error:
        parser.error(str(error))
