"""The cases of the solo play eval, running the driver on them, and the records that it saves."""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from evals import play_driver

CHECKOUT = Path(__file__).parent.parent


class Line(BaseModel):
    """What the player types, and what they mean by it."""

    model_config = ConfigDict(extra="forbid")

    text: str
    attack: bool = False
    spoken_to: str | bool = False
    aside: bool = False


class Case(BaseModel):
    id: str
    seed: int
    treatment: str
    scene: int = Field(ge=1)
    lead: int = Field(ge=1)
    moves: list[Line]


class Shown(BaseModel):
    """A happening, and the seconds from the player's line to it."""

    type: str
    text: str
    seconds: float = 0
    actor: str | None = None
    line: int | None = None
    by_assistant: bool = False
    dice: list[Any] = []
    data: dict[str, Any] = {}


class Call(BaseModel):
    purpose: str
    error: str | None = None


class Step(Line):
    """A line and all that followed it, up to the next line. A scene's opening is a step with no text."""

    text: str = ""
    played: bool = True  # false if the story was over, or no lead was left
    scene: int | None = None
    actor: str | None = None
    lead: str = ""
    present: list[str] = []  # the other characters who had not fallen when the line was typed
    fell: bool = False
    happenings: list[Shown] = []
    calls: list[Call] = []
    seconds_uncached: float | None = None

    def of_type(self, *types: str) -> list[Shown]:
        return [each for each in self.happenings if each.type in types]

    @property
    def attacked(self) -> bool:
        return any(each.text.startswith(("Attack", "Ranged attack")) for each in self.of_type("reading"))

    @property
    def took_turn(self) -> bool:
        return any(not each.by_assistant for each in self.of_type("description"))

    @property
    def lead_alone_acted(self) -> bool:
        others = any(each.by_assistant for each in self.of_type("description")) or self.of_type("opening")
        return self.took_turn and not others

    @property
    def calls_waited_for(self) -> int:
        return sum(each.purpose not in play_driver.BACKGROUND for each in self.calls)


class Fact(BaseModel):
    text: str
    line: int | None = None


class Record(BaseModel):
    """One scene as one system played it."""

    id: str
    scene: int
    model: str
    premise: str
    secrets: list[str]
    earlier: list[str] = []
    opening: Step
    moves: list[Step]
    facts: list[Fact] = []  # on the cards when the scene was over
    peak_bytes: int

    def secrets_due(self, step: Step) -> list[str]:
        """Only the treatment's own words count: a secret that leaked may be noted on a card in other words."""
        lines = {each.line for each in step.happenings if each.line}
        return self._secrets_in([fact for fact in self.facts if fact.line in lines])

    def secrets_known_before(self) -> list[str]:
        first = min(each.line for each in self.opening.happenings if each.line)
        return self._secrets_in([fact for fact in self.facts if (fact.line or 0) < first])

    def _secrets_in(self, facts: Sequence[Fact]) -> list[str]:
        return [secret for secret in self.secrets if any(secret in fact.text for fact in facts)]


def load_cases(name: str) -> list[Case]:
    """`name` is held_out, tuning or a file's path. A scene's place in the file is its seed."""
    path = Path(name) if name.endswith(".toml") else CHECKOUT / "evals" / "cases" / f"play_{name}.toml"
    rows = tomllib.loads(path.read_text(encoding="utf-8"))["scene"]
    return [Case(id=f"{at:02}-{row['treatment']}-{row['scene']}", seed=at, **row) for at, row in enumerate(rows, 1)]


def load_run(folder: Path) -> dict[str, Record]:
    records = [Record.model_validate_json(path.read_bytes()) for path in sorted(folder.glob("*.json"))]
    if not records:
        raise ValueError(f"{folder} holds no scenes. Play some with: python -m evals play run {folder}")
    return {record.id: record for record in records}


def run(
    cases: Sequence[Case],
    folder: Path,
    model: str,
    python: Path | None = None,
    *,
    jobs: int = 1,
    pause: float = 0,
    settle: bool = False,
    uncached: Sequence[int] = (),
) -> None:
    """Play the cases that have no record in `folder` yet, on this checkout or on the Cuecard of another `python`."""
    folder.mkdir(parents=True, exist_ok=True)
    for path in folder.glob("*.json"):
        if (saved := Record.model_validate_json(path.read_bytes()).model) != play_driver.model_name(model):
            raise ValueError(f"{folder} holds a run on {saved}. Choose another folder.")
    left = [case.model_dump() for case in cases if not (folder / f"{case.id}.json").exists()]
    job = {"folder": str(folder.resolve()), "model": model, "pause": pause, "settle": settle, "uncached": uncached}
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if python is None:
        environment["PYTHONPATH"] = str(CHECKOUT.resolve())
    # -P keeps evals/ off the path, where memory.py would hide the package of that name.
    command = [str(python.absolute()) if python else sys.executable, "-P", play_driver.__file__]

    def drive(scenes: list[dict[str, Any]]) -> int:
        with tempfile.TemporaryDirectory() as neutral:
            orders = json.dumps(job | {"scenes": scenes}).encode()
            return subprocess.run(command, input=orders, cwd=neutral, env=environment, check=False).returncode

    with ThreadPoolExecutor(jobs) as pool:
        statuses = list(pool.map(drive, [left[first::jobs] for first in range(min(jobs, len(left)))]))
    if any(statuses):
        raise ValueError("Some scenes failed. Fix the fault shown above, and run the same command to play them.")
