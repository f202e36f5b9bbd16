"""The genre tables: people and places, plots, and kinds of character."""

from functools import cache
from typing import Literal

from pydantic import BaseModel, ConfigDict

from prompts.packaged import read_toml

Pronoun = Literal["he", "she", "they"]


class _Row(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Crew(_Row):
    name: str
    trait: str
    moves: list[str]


class Witness(_Row):
    names: list[str]
    pronoun: Pronoun
    trait: str
    fear: str


class Foe(_Row):
    names: list[str]
    pronoun: Pronoun
    trait: str
    gear: tuple[str, ...] = ()
    moves: list[str]
    taunt: str
    secret: str = ""


class Setting(_Row):
    place: str
    sight: str
    props: tuple[str, ...]
    clue: str
    twist: tuple[str, str]


class Genre(_Row):
    label: str
    about: str
    words: str
    style: str
    thing: str
    calling: str
    leads: dict[Pronoun, list[str]]
    flaws: list[str]
    gear: tuple[str, ...]
    crew: Crew
    witness: Witness
    rival: Foe
    villain: Foe
    scenes: tuple[Setting, Setting, Setting, Setting]


class Parts(_Row):
    witness_moves: list[str]
    crew_says: list[str]
    rival_says: list[str]
    villain_says: list[str]
    foe_moves: list[str]
    foe_taunt: str
    foe_secret: str


class Plot(_Row):
    verbs: str
    drive: str
    want: str
    hook: str
    goals: tuple[str, str, str, str]
    clues: tuple[str, str, str]
    says: list[str]
    won: str
    lost: str


class Kind(_Row):
    words: str
    covers: str
    gear: str = ""
    gentle: bool = False
    beast: bool = False


class Tables(_Row):
    genres: dict[str, Genre]
    parts: Parts
    plots: dict[str, Plot]
    kinds: dict[str, Kind]
    tempers: dict[str, Kind]
    spares: dict[str, str]


@cache
def tables() -> Tables:
    return Tables.model_validate(read_toml("genres.toml"))
