"""Is a description read rightly: roll or not, target, and potential or Aptitude?"""

import os
import tempfile
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from unittest.mock import patch

from pydantic import BaseModel, Field, create_model

from assistant import Models, Story
from assistant.director.reading import read, reading_line
from assistant.shelf import find_treatment
from prompts.template import Message
from rules_core.decisions import Choice, Choices, Command, Decision, Option, Role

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
            list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
            list(story.resume())
            while story.pending()[0].purpose != "describe":
                list(story.delegate(story.pending()[0]))
        with closing(Story.open("case", models)) as story:
            yield story, story.pending()[0]


def right(case: Case, story: Story, decision: Decision, command: Command) -> dict[str, bool]:
    rolled = any(option.tag != "none" for option in _picked(decision, command, "stakes"))
    targets = [story.view().character(option.value).name for option in _picked(decision, command, "target")]
    approaches = [option.label.partition(" (")[0] for option in _picked(decision, command, "approach")]
    return _score(case, rolled, targets, approaches)


def _score(case: Case, rolled: bool, targets: list[str], approaches: list[str]) -> dict[str, bool]:
    """The approach counts only if the case has a roll. So does the target, unless the case names one."""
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


def report(cases: Sequence[Case], models: Models, folder: Path) -> None:
    scores: dict[str, list[dict[str, bool]]] = {"Cuecard": [], "plain": []}
    misread = []
    # Reading changes nothing, so cases with the same foes share a story.
    for _, group in groupby(cases, key=lambda case: (case.treatment, case.foes)):
        alike = list(group)
        with staged(alike[0], models) as (story, decision):
            for case in alike:
                command = read(story._desk, decision, case.text)
                scores["Cuecard"].append(right(case, story, decision, command))
                scores["plain"].append(_score(case, *_read_plainly(case, story, decision)))
                if not all(scores["Cuecard"][-1].values()):
                    misread.append(f"{case.text}\n    {reading_line(decision, command)}\n")
    (folder / "misread.txt").write_text("".join(misread), encoding="utf-8")
    for reader, marks in scores.items():
        parts = ", ".join(f"{part} {sum(each[part] for each in marks)}" for part in marks[0])
        whole = sum(all(each.values()) for each in marks)
        print(f"{reader}: {whole}/{len(marks)} wholly right, {whole / len(marks):.1%} ({parts}), model-labelled")


def _read_plainly(case: Case, story: Story, decision: Decision) -> tuple[bool, list[str], list[str]]:
    field, chat = decision.field("approach"), story._desk.chat
    assert chat is not None and isinstance(field, Choice)
    traits = {each.label.partition(" (")[0]: each.note for each in field.options if each.tag != "none"}
    reply = create_model(
        "Reading",
        roll=(bool, ...),
        target=(str, Field(json_schema_extra={"enum": [*case.foes, "nobody"]})),
        trait=(str, Field(json_schema_extra={"enum": [*traits]})),
    )
    prompt = (
        "You are the game master of a story game. An action needs a roll only if it attacks, tricks, pressures or robs "
        'somebody. Reply in JSON with "roll" (true or false), "target" and the player\'s best "trait" for the action.\n'
        f"Present: {', '.join(case.foes)}.\nTraits: {'; '.join(f'{name} ({note})' for name, note in traits.items())}."
    )
    messages: list[Message] = [("system", prompt), ("user", case.text)]
    said = chat.structured("plain", messages, reply, max_tokens=80, temperature=0).model_dump()
    return said["roll"], [said["target"]] * (said["target"] != "nobody"), [said["trait"]]
