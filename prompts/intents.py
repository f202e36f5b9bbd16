"""The labelled phrases and word lists that the reading learns from."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel


class Intent(BaseModel):
    about: str
    cues: str
    phrases: str


class Phrasebook(BaseModel):
    people: dict[str, str]
    intents: dict[str, Intent]


@cache
def phrasebook() -> Phrasebook:
    return Phrasebook.model_validate(tomllib.loads((files("prompts") / "intents.toml").read_text(encoding="utf-8")))
