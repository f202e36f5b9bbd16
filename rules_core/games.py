"""The games that Cuecard plays."""

from typing import Any

from rules_core.game import Game

GAMES: dict[str, Game[Any]] = {}
