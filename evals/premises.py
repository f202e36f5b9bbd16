"""Whether a story from one line is about that line, and how long the first scene takes to come."""

import argparse
import json
import random
import subprocess
import tempfile
import time
import tomllib
from concurrent.futures import ThreadPoolExecutor
from os import environ
from pathlib import Path
from typing import Any

from assistant import Models, Story
from evals import RUNS
from evals.turns import to_description

CASES = Path(__file__).parent / "cases" / "premises.toml"
LABELS = Path(__file__).parent / "labels" / "premises"
MOVES = ("I look around carefully.", "I ask what is going on.", "I offer to help.", "I search the room.")

# What version 0.1.0 makes of each premise, in the same parts. It uses no chat model for this.
_BASELINE = """
import json, sys
from assistant import Models
from assistant import Story
with Models("none") as models:
    for number, premise in enumerate(json.load(sys.stdin)):
        with Story.create(f"s{number}", models, premise=premise, seed=number) as story:
            plan = story.treatment
        lead, scene = plan.leads[0], plan.scenes[0]
        print(json.dumps({"Genre": plan.genre, "Title": plan.title, "Your lead": lead.name, "Who they are": lead.pitch,
            "What they want": lead.drive, "Their flaw": lead.flaw, "Good at": ", ".join(lead.traits),
            "Someone who matters": plan.cast[1].name, "In the way": f"{plan.cast[-1].name} and {plan.cast[0].name}",
            "The first scene": scene.place, "Its goal": scene.goal, "Setting": scene.opening}))
"""


def premises() -> list[str]:
    return list(tomllib.loads(CASES.read_text(encoding="utf-8"))["premises"])


def write(model: str, folder: Path, seconds: float) -> None:
    """Save the parts that a player is shown. A run carries on from the last, and starts no story after `seconds`."""
    folder.mkdir(parents=True, exist_ok=True)
    deadline = time.monotonic() + seconds
    with Models(model) as models:

        def one(number: int, premise: str) -> None:
            if (path := folder / f"{number:02}.json").exists() or time.monotonic() > deadline:
                return
            draft = Story.draft(models, premise=premise)
            path.write_text(json.dumps({part.label: part.text for part in draft.parts()}, indent=0), encoding="utf-8")

        with ThreadPoolExecutor(8 if models.capable else 1) as pool:
            list(pool.map(one, *zip(*enumerate(premises()), strict=True)))


def baseline(python: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        env = environ | {"CUECARD_HOME": home, "PYTHONPATH": ""}
        given = json.dumps(premises())
        ran = subprocess.run([python, "-c", _BASELINE], input=given, text=True, capture_output=True, cwd=home, env=env)
    if ran.returncode:
        raise SystemExit(ran.stderr)
    for number, row in enumerate(ran.stdout.splitlines()):
        (folder / f"{number:02}.json").write_text(row, encoding="utf-8")


def sheet(runs: Path, labels: Path) -> None:
    """Every system's stories, shuffled and unnamed, and the key to them."""
    stories = sorted(runs.glob("*/[0-9]*.json"))
    random.Random(0).shuffle(stories)
    rows, key = [], {}
    for number, path in enumerate(stories, 1):
        parts = json.loads(path.read_text(encoding="utf-8"))
        key[str(number)] = {"system": path.parent.name, "premise": int(path.stem), "parts": parts}
        rows += [f"## {number}", f"Premise: {premises()[int(path.stem)]}"]
        rows += [*(f"- {label}: {text}" for label, text in sorted(parts.items())), ""]
    labels.mkdir(parents=True, exist_ok=True)
    (runs / "sheet.md").write_text("\n".join(rows), encoding="utf-8")
    (labels / "key.json").write_text(json.dumps(key), encoding="utf-8")


def score(labels: Path) -> None:
    key, said = (json.loads((labels / f"{name}.json").read_text(encoding="utf-8")) for name in ("key", "labels"))
    for system in sorted({each["system"] for each in key.values()}):
        own: list[dict[str, Any]] = [said[number] for number, each in key.items() if each["system"] == system]
        about, playable = (sum(each[name] for each in own) for name in ("about", "coherent"))
        print(f"{system}: of {len(own)}, {about} are plainly about the premise, and {playable} hold together")


def speed(model: str) -> None:
    """From the premise to the end of the first opening, beside ordinary turns of the same story."""
    with tempfile.TemporaryDirectory() as home, Models(model) as models:
        environ["CUECARD_HOME"] = home
        _ = models.chat, models.embedder
        started = time.monotonic()
        with Story.create("speed", models, premise=premises()[0], seed=1) as story:
            built = time.monotonic() - started
            list(story.resume())
            list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
            list(to_description(story))
            first, turns = time.monotonic() - started, []
            for move in MOVES:
                story.settle()
                started = time.monotonic()
                list(story.describe(story.pending()[0], move))
                list(to_description(story))
                turns.append(time.monotonic() - started)
            print(story.treatment.model_dump_json(exclude_defaults=True))
            print("\n".join(each.text for each in story.script() if each.line))
    turn = sum(turns) / len(turns)
    print(f"Built in {built:.0f} s, first scene at {first:.0f} s. A turn takes {turn:.1f} s: {first / turn:.1f} turns.")


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m evals premises", description=__doc__)
    parser.add_argument("step", choices=("write", "baseline", "sheet", "score", "speed"))
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--name", default="builtin", help="the system's name in the results")
    parser.add_argument("--python", help="for baseline: a Python that has version 0.1.0")
    parser.add_argument("--seconds", type=float, default=float("inf"))
    parser.add_argument("--runs", type=Path, default=RUNS / "premises")
    given = parser.parse_args(argv)
    match given.step:
        case "write":
            write(given.model, given.runs / given.name, given.seconds)
        case "baseline":
            baseline(given.python, given.runs / "0.1.0")
        case "sheet":
            sheet(given.runs, LABELS)
        case "score":
            score(LABELS)
        case _:
            speed(given.model)
    return 0
