"""How often `ask` declines LoCoMo's unanswerable questions, and how often it wrongly declines the others."""

import argparse
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from assistant import Models
from assistant.context import Context
from assistant.narrator.questions import ask
from evals import RUNS
from memory.story_file import NewLine, StoryFile
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR

TUNING_FILES = 2

Case = dict[str, Any]


def report(data: Path, every: int = 1) -> None:
    """`data` holds locomo/. Every unanswerable question is asked, and one in `every` of the others."""
    files = sorted((data / "locomo").glob("*.txt"))
    if len(files) <= TUNING_FILES:
        raise CuecardError(f"{data} needs a locomo folder with at least {TUNING_FILES + 1} conversations.")
    with Models("builtin") as models:  # fetches the search models; `ask` never starts this chat model
        by_file = [list(_ask_all(file, models, every)) for file in files]
    RUNS.mkdir(exist_ok=True)
    (RUNS / "asking.json").write_text(json.dumps(by_file, indent=1), encoding="utf-8")

    tuning = [case for cases in by_file[:TUNING_FILES] for case in cases]
    rest = [case for cases in by_file[TUNING_FILES:] for case in cases]
    # The baseline may wrongly decline as many of the tuning questions as `ask` does.
    answerable = [case for case in tuning if case["lines"]]
    cut = np.quantile([case["likeness"] for case in answerable], mean(case["answer"] is None for case in answerable))
    systems: dict[str, Callable[[Case], bool]] = {
        "ask": lambda case: case["answer"] is None,
        f"likeness < {cut:.2f}": lambda case: case["likeness"] < cut,
    }
    print("| Files | System | Unanswerable declined | Answerable declined | Answers that cite a right line |")
    print("| --- | --- | --- | --- | --- |")
    for name, cases in (("tuning", tuning), ("the rest", rest)):
        for (system, declines), cited in zip(systems.items(), ("cited", "nearest"), strict=True):
            shares = (
                [declines(case) for case in cases if not case["lines"]],
                [declines(case) for case in cases if case["lines"]],
                [bool({*case[cited]} & {*case["lines"]}) for case in cases if case["lines"] and not declines(case)],
            )
            print(f"| {name} | {system} | " + " | ".join(f"{np.mean(each):.0%} of {len(each)}" for each in shares), "|")


def _ask_all(file: Path, models: Models, every: int) -> Iterator[Case]:
    labels = json.loads(file.with_suffix(".labels.json").read_bytes())
    questions = [(each["query"], each["lines"]) for each in labels["queries"][::every]]
    questions += [(question, []) for question in labels["unanswerable"]]
    lines = file.read_text(encoding="utf-8").splitlines()
    if models.embedder is None or models.reranker is None:
        raise CuecardError("This needs the embedder and the reranker: connect to the internet once and try again.")
    likeness = models.embedder.embed([question for question, _ in questions]) @ models.embedder.embed(lines).T
    with TemporaryDirectory() as folder, StoryFile.create(Path(folder) / "asked.cuecard", 0, {}) as story:
        turns = (line.split(": ", 1) for line in lines)
        story.add_source(file.stem, "session", file.stem, [NewLine(speaker, text) for speaker, text in turns])
        context = Context(story, models)
        for (question, right), alike in zip(questions, likeness, strict=True):
            reply = ask(context, question, DIRECTOR)
            yield {
                "question": question,
                "lines": right,
                "answer": reply.answer,
                "cited": [hit.first_line for hit in reply.evidence],
                "likeness": float(alike.max()),
                "nearest": [int(row) + 1 for row in np.argsort(-alike)[:3]],
            }
        context.close()


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals asking", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds locomo/")
    parser.add_argument("--every", type=int, default=1, help="ask one in this many of the answerable questions")
    options = parser.parse_args(argv)
    report(options.data, options.every)
