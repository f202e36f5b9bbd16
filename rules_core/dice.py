"""Dice that depend on who rolls and when, so that undoing and repeating an action repeats its roll."""

from dataclasses import dataclass
from hashlib import sha256
from typing import Protocol


class Dice(Protocol):
    def roll(self, scene: int, roller: str, nth: int, sides: int, count: int = 1) -> tuple[int, ...]:
        """The faces of a roller's nth roll in a scene."""


@dataclass(frozen=True, repr=False)
class SeededDice:
    seed: int

    def roll(self, scene: int, roller: str, nth: int, sides: int, count: int = 1) -> tuple[int, ...]:
        digests = (sha256(f"{self.seed}/{scene}/{roller}/{nth}/{die}".encode()).digest() for die in range(count))
        # Scaling one fraction keeps a low roll low on any die, so undoing to pick another die is no re-roll.
        return tuple(1 + (int.from_bytes(digest[:8]) * sides >> 64) for digest in digests)


class WouldRoll(Exception):
    """A command that was only being tried out has come to a roll."""


class NoDice:
    """For trying out a command without learning what the dice would say."""

    def roll(self, scene: int, roller: str, nth: int, sides: int, count: int = 1) -> tuple[int, ...]:
        raise WouldRoll
