"""Solo play beside an earlier release: run scenes on each, make blind sheets, and score their labels."""

import argparse
from pathlib import Path

from evals import RUNS, play_runs, play_score, play_sheets, play_speed


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m evals play", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)

    run = commands.add_parser("run", help="play the cases, and save a file for each scene")
    run.add_argument("folder", type=Path, help="where to save; scenes that are already there are not played again")
    run.add_argument("--cases", default="held_out", help="held_out, tuning or a TOML file; tune on tuning alone")
    run.add_argument("--model", default="builtin")
    run.add_argument("--python", type=Path, help="play on the Cuecard that this Python has, not on this checkout")
    run.add_argument("--only", type=int, action="append", metavar="N", help="the file's Nth scene; may be repeated")
    run.add_argument("--first", type=int, metavar="N", help="the file's first N scenes")
    run.add_argument("--pause", type=float, default=0, metavar="SECONDS", help="wait between moves, as a reader does")
    run.add_argument("--jobs", type=int, default=1, metavar="N", help="scenes at once, for a connected model")

    sheets = commands.add_parser("sheets", help="make blind sheets of the scenes that two runs share")
    sheets.add_argument("run", type=Path)
    sheets.add_argument("baseline", type=Path)
    sheets.add_argument("folder", type=Path, help="for the key, transcripts and labels, such as evals/labels/NAME")
    sheets.add_argument("--sheets", type=Path, help="for the sheets; evals/runs/sheets/NAME by default")
    sheets.add_argument("--seed", type=int, default=0, help="draws which run is A, and the kept sentences")

    score = commands.add_parser("score", help="print the table for a folder of labels")
    score.add_argument("folder", type=Path)

    speed = commands.add_parser("speed", help="time this checkout and a release, one after the other")
    speed.add_argument("--python", type=Path, required=True, help="a Python that has the release installed")
    speed.add_argument("--model", default="builtin")
    speed.add_argument("--long", action="store_true", help="also compare a scene's 5th and 60th exchanges")
    return parser


def _run(options: argparse.Namespace) -> None:
    cases = play_runs.load_cases(options.cases)[: options.first]
    if unknown := [number for number in options.only or () if not 1 <= number <= len(cases)]:
        raise ValueError(f"There is no scene {unknown[0]}. Give --only a number from 1 to {len(cases)}.")
    if options.jobs < 1 or options.pause < 0:
        raise ValueError("Give --jobs 1 or more, and --pause 0 or more.")
    cases = [case for number, case in enumerate(cases, 1) if not options.only or number in options.only]
    play_runs.run(cases, options.folder, options.model, options.python, jobs=options.jobs, pause=options.pause)


def main(argv: list[str]) -> None:
    parser = _parser()
    options = parser.parse_args(argv)
    try:
        match options.command:
            case "run":
                _run(options)
            case "sheets":
                sheets = options.sheets or RUNS / "sheets" / options.folder.name
                play_sheets.write(options.run, options.baseline, options.folder, sheets, options.seed)
            case "score":
                print(play_score.report(options.folder))
            case "speed":
                print(play_speed.report(options.model, options.python, long=options.long))
    except (OSError, ValueError) as error:
        parser.error(str(error))
