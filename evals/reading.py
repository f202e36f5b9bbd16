"""Is a description read rightly: roll or not, target, and potential or Aptitude? This scores the tuning cases only."""

import argparse
import os
import statistics
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

from pydantic import BaseModel

from assistant import Models, Story
from assistant.director.reading import read, reading_line
from assistant.shelf import find_treatment
from rules_core.decisions import Choice, Choices, Command, Decision, Option, Role
from rules_core.errors import Refusal

CASES = Path(__file__).parent / "cases"


class Case(BaseModel):
    treatment: str
    foes: list[str]
    text: str
    roll: bool
    target: str = ""
    approach: list[str] = []


def load(name: str) -> list[Case]:
    rows = tomllib.loads((CASES / f"{name}.toml").read_text(encoding="utf-8"))["case"]
    return [Case.model_validate(row) for row in rows]


@contextmanager
def staged(case: Case, models: Models, seed: int = 1) -> Iterator[tuple[Story, Decision]]:
    """A throwaway story at the lead's first description, with just the case's foes present. No model is called."""
    plan = find_treatment(case.treatment, None)
    scene = next((each for each in plan.scenes if case.foes[0] in each.cast), plan.scenes[0])
    plan = plan.model_copy(update={"scenes": (scene.model_copy(update={"cast": tuple(case.foes)}), *plan.scenes[1:])})
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CUECARD_HOME=home):
        with closing(Story.create("case", Models("none"), treatment=case.treatment, seed=seed)) as story:
            story._file.set_setting("treatment", plan.model_dump())
            list(story.resume())
            # Enrolling a villain can open a decision of its own, which the scene has to wait for.
            with suppress(Refusal):
                list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
            list(story.resume())
            while story.pending()[0].purpose != "describe":
                list(story.delegate(story.pending()[0]))
        with closing(Story.open("case", models)) as story:
            yield story, story.pending()[0]


def right(case: Case, story: Story, decision: Decision, command: Command) -> dict[str, bool]:
    """The approach counts only if the case has a roll. So does the target, unless the case names one."""
    rolled = any(option.tag != "none" for option in _picked(decision, command, "stakes"))
    targets = [story.view().character(option.value).name for option in _picked(decision, command, "target")]
    approaches = [option.label.partition(" (")[0] for option in _picked(decision, command, "approach")]
    return {
        "roll": rolled == case.roll,
        "target": targets == [case.target] if case.target else not (rolled and targets),
        "approach": not case.roll or any(each in case.approach for each in approaches),
    }


def _picked(decision: Decision, command: Command, role: Role) -> list[Option]:
    field = decision.field(role)
    if not isinstance(field, Choice | Choices):
        return []
    picked = decision.with_defaults(command.values)[field.name]
    return [option for option in field.options if option.value in ([picked] if isinstance(picked, str) else picked)]


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m evals reading", description=__doc__)
    parser.add_argument("--model", default="none", help="the chat model")
    parser.add_argument("--no-embedder", action="store_true", help="read by words alone")
    options = parser.parse_args(argv)
    cases = sorted(load("tuning"), key=lambda case: (case.treatment, case.foes))
    scores, seconds = [], []
    with Models(options.model) as models:
        if options.no_embedder:
            models.embedder = None
        # Reading changes nothing, so cases with the same foes share a story.
        for _, group in groupby(cases, key=lambda case: (case.treatment, case.foes)):
            alike = list(group)
            with staged(alike[0], models) as (story, decision):
                for case in alike:
                    started = time.perf_counter()
                    command = read(story._desk, decision, case.text)
                    seconds.append(time.perf_counter() - started)
                    scores.append(right(case, story, decision, command))
                    if wrong := [part for part, good in scores[-1].items() if not good]:
                        print(f"Wrong {', '.join(wrong)}: {case.text}\n    {reading_line(decision, command)}")
    for part in ("roll", "target", "approach"):
        print(f"{part}: {sum(score[part] for score in scores)}/{len(scores)}")
    print(f"all three: {sum(all(score.values()) for score in scores)}/{len(scores)} tuning cases, model-labelled")
    print(f"median {statistics.median(seconds):.3f} s, slowest {max(seconds):.1f} s")
    return 0
