"""The starts of the lines in which a small model builds a story."""

from functools import cache
from typing import Any

from prompts.packaged import read_toml


@cache
def _steps() -> dict[str, Any]:
    return read_toml("story_steps.toml")


def system() -> str:
    return str(_steps()["system"])


def start(step: str, **words: object) -> str:
    return str(_steps()["starts"][step]).format(**words)


def label(step: str) -> str:
    return str(_steps()["labels"][step])


def personal_direction(job: str, *, lead: str, drive: str) -> str:
    said: dict[str, str] = _steps()["personal"]
    return said[job].format(lead=lead, drive=said["drive" if drive else "no_drive"].format(drive=drive.rstrip(".")))
