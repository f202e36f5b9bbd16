"""What a typed line means, before the rules see it."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "attack", "shoot", "threaten", "lie", "persuade", "bargain", "invite", "steal", "talk", "search", "feat", "hide",
    "approach", "retreat", "leave", "heal", "recover", "aid", "prepare", "other", "ask_rules", "ask_options",
    "ask_story",
]  # fmt: skip
Response = Literal["wait", "press", "attack"]

ATTACKS: tuple[Kind, ...] = ("attack", "shoot")
REQUESTS: tuple[Kind, ...] = ("threaten", "lie", "persuade", "bargain", "invite")  # speech that is resisted
SPEECH: tuple[Kind, ...] = ("talk", *REQUESTS)
ASIDES: tuple[Kind, ...] = ("ask_rules", "ask_options", "ask_story")


@dataclass(frozen=True)
class Person:
    """Somebody in the scene, as a player might refer to them. The likeliest target is listed first."""

    id: str
    name: str
    pronoun: str  # he, she, it, they, or empty if it is not known
    plural: bool
    about: str  # their traits, gear and usual place
    opposed: bool
    peaceful: bool


@dataclass(frozen=True)
class Reading:
    kind: Kind
    target: str | None = None
    doubtful: bool = False  # whether it is an attack, or whether it is an aside
    otherwise: Kind = "other"  # what a doubtful line is, if `kind` is wrong
    # Only a capable model proposes the rest.
    trait: str = ""
    clears_obstacle: bool | None = None
    response: Response | None = None  # what the opposition does next
