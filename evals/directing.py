"""Suggestions for a Director, beside an earlier release: run moments on each, make blind sheets, and score them."""

import argparse
import json
import os
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from evals import RUNS

Json = dict[str, Any]

CASES = Path(__file__).parent / "cases"
_DRIVER = Path(__file__).with_name("directing_driver.py")
_QUESTIONS = {
    "fits": "A suggestion fits",
    "uses_prep": "Uses the prep, where it bears on the moment",
    "different": "Three different answers",
    "leaks": "Gives away a secret that the moment does not bear on",
}


def load(cases: Path) -> tuple[list[Json], dict[str, str], dict[str, Json]]:
    """The moments, numbered from 1; a line about each lead; and each page's key, with its path."""
    listed = tomllib.loads((cases / "moments.toml").read_text(encoding="utf-8"))
    folder = (cases / listed.get("notes", "notes")).resolve()
    pages = tomllib.loads(folder.with_suffix(".toml").read_text(encoding="utf-8"))["pages"]
    moments = [each | {"number": number} for number, each in enumerate(listed["moments"], 1)]
    return moments, listed["leads"], {page["file"]: page | {"path": str(folder / page["file"])} for page in pages}


def run(options: argparse.Namespace) -> None:
    moments, leads, keys = load(options.cases)
    options.folder.mkdir(parents=True, exist_ok=True)
    pages = list(dict.fromkeys(each["page"] for each in moments))
    chosen = [each for each in moments[options.start - 1 :: options.every] if each["number"] not in options.skip]

    def play(page: str) -> None:
        own = [each for each in moments if each["page"] == page]
        job = {
            "page": keys[page]["path"],
            "key": keys[page],
            "moments": own,
            "leads": {each["lead"]: leads[each["lead"]] for each in own},
            "wanted": [each["number"] for each in chosen if each["page"] == page],
            "folder": str(options.folder.resolve()),
            "model": options.model,
            "prompts": options.prompts,
        }
        own_path = {"PYTHONPATH": "" if options.python else str(Path(__file__).parents[1])}
        command = [options.python or sys.executable, "-P", _DRIVER]
        subprocess.run(command, input=json.dumps(job), text=True, check=True, env=os.environ | own_path)

    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(play, [pages[options.page - 1]] if options.page else pages))


def write_sheets(options: argparse.Namespace) -> None:
    """A sheet for each page, of the moments that both runs have. Sources are left out, since they give a run away."""
    moments, leads, keys = load(options.cases)
    sheets, runs = RUNS / "sheets" / options.folder.name, {"this": options.run, "baseline": options.baseline}
    key: Json = {}
    texts: dict[str, list[str]] = {}
    for moment in moments:
        page, name = moment["page"], f"{moment['number']:02}.json"
        notes = Path(keys[page]["path"]).read_text(encoding="utf-8")
        lines = texts.setdefault(page, ["# The Director's notes", notes, "# The moments, in order"])
        lines.append(f"## {moment['number']}. At: {moment['scene']}")
        lines.append(f"{moment['lead']} ({leads[moment['lead']]}) says: {moment['said']}")
        if not all((folder / name).exists() for folder in runs.values()):
            lines.append("(Not to be labelled.)")
            continue
        rng = Random(f"{options.seed}/{name}")  # so that a moment keeps its order when more are added
        order = dict(zip("AB", rng.sample(list(runs), 2), strict=True))
        saved = {system: json.loads((folder / name).read_text())["suggestions"] for system, folder in runs.items()}
        key[moment["number"]] = {
            "order": order,
            "bears": bool(moment["bears"]),
            "off_plot": moment["off_plot"],
            **saved,
        }
        lines.append(f"Prep that bears on it: {moment['bears'] or 'none'}")
        for letter, system in order.items():
            lines.append("\n".join([f"Set {letter}:", *(f"- {each['text']}" for each in saved[system])]))
    for folder in (sheets, options.folder):
        folder.mkdir(parents=True, exist_ok=True)
    for page, lines in texts.items():
        (sheets / f"{Path(page).stem}.md").write_text("\n\n".join(lines), encoding="utf-8")
    (options.folder / "key.json").write_text(json.dumps(key, ensure_ascii=False), encoding="utf-8")
    print(f"The sheets are in {sheets}.")


def score(folder: Path) -> str:
    """labels.json holds, for each moment's number and each set's letter, true or false for each question."""
    key, labels = (json.loads((folder / name).read_text(encoding="utf-8")) for name in ("key.json", "labels.json"))
    systems = ("this", "baseline")

    def row(title: str, question: str, numbers: list[str]) -> str:
        cells = []
        for system in systems:
            sets = (labels[n][letter] for n in numbers for letter, whose in key[n]["order"].items() if whose == system)
            count = sum(bool(each[question]) for each in sets)
            cells.append(f"{count} of {len(numbers)} ({count / max(len(numbers), 1):.0%})")
        return f"| {title} | {' | '.join(cells)} |"

    rows = ["| | This checkout | Baseline |", "| --- | --- | --- |"]
    for question, title in _QUESTIONS.items():
        rows.append(row(title, question, [n for n in key if key[n]["bears"] or question != "uses_prep"]))
    rows.append(row("A suggestion fits, off the plot", "fits", [n for n in key if key[n]["off_plot"]]))
    for title, at in (("first", 0), ("last", -1)):
        waits = ([each[system][at]["processor_seconds"] for each in key.values() if each[system]] for system in systems)
        rows.append(f"| Median processor time to the {title} | {' | '.join(f'{median(w):.1f} s' for w in waits)} |")
    return "\n".join(rows)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals directing", description=__doc__)
    parser.add_argument(
        "--cases", type=Path, default=CASES, help="a folder with moments.toml, and the pages that it names"
    )
    commands = parser.add_subparsers(dest="command", required=True)
    running = commands.add_parser("run", help="save the suggestions for each moment that is not saved yet")
    running.add_argument("folder", type=Path)
    running.add_argument("--model", default="builtin")
    running.add_argument("--python", type=Path, help="run on the Cuecard that this Python has, not on this checkout")
    running.add_argument("--every", type=int, default=1, metavar="N", help="only every Nth moment")
    running.add_argument("--start", type=int, default=1, metavar="N", help="from the Nth moment")
    running.add_argument("--skip", type=int, nargs="+", default=[], metavar="N", help="but not these moments")
    running.add_argument("--page", type=int, metavar="N", help="only the Nth page")
    running.add_argument("--jobs", type=int, default=1, metavar="N", help="pages at once, for a connected model")
    running.add_argument("--prompts", action="store_true", help="also save the calls to the model")
    sheets = commands.add_parser("sheets", help="make blind sheets of the moments that two runs share")
    for name in ("run", "baseline", "folder"):
        sheets.add_argument(name, type=Path)
    sheets.add_argument("--seed", type=int, default=0, help="draws which run is A at each moment")
    commands.add_parser("score", help="print the table for a folder of labels").add_argument("folder", type=Path)
    options = parser.parse_args(argv)
    if options.command == "score":
        print(score(options.folder))
    else:
        (run if options.command == "run" else write_sheets)(options)
