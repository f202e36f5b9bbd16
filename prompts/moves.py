"""The example phrases from which typed moves are classified."""

from functools import cache

from pydantic import BaseModel

from prompts.packaged import read_toml


class MoveKind(BaseModel):
    about: str  # words to match against a character's traits
    phrases: str  # one to a row


class MoveExamples(BaseModel):
    people: dict[str, str]
    nouns: dict[str, str]
    kinds: dict[str, MoveKind]
    positioning: dict[str, str]


@cache
def move_examples() -> MoveExamples:
    return MoveExamples.model_validate(read_toml("moves.toml"))


def about(kind: str) -> str:
    """What a trait that suits this kind of move would be good for. Empty if no trait suits it better than another."""
    return move_examples().kinds[kind].about
