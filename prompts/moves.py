"""The example phrases from which typed moves are classified."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel


class MoveKind(BaseModel):
    about: str  # words to match against a character's traits
    phrases: str  # one to a row


class MoveExamples(BaseModel):
    people: dict[str, str]
    nouns: dict[str, str]
    kinds: dict[str, MoveKind]


@cache
def move_examples() -> MoveExamples:
    return MoveExamples.model_validate(tomllib.loads((files("prompts") / "moves.toml").read_text(encoding="utf-8")))


def about(kind: str) -> str:
    """What a trait that suits this kind of move would be good for. Empty if no trait suits it better than another."""
    return move_examples().kinds[kind].about
