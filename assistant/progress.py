"""How slow work tells a shell what it is doing."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Step:
    """How far one piece of work has come. With no total it is a one-line notice."""

    label: str
    done: float = 0
    total: float | None = None
    unit: Literal["bytes", "seconds", "items"] = "items"


Progress = Callable[[Step], None]


def quietly(step: Step) -> None:
    """Report nothing."""
