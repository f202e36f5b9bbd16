"""The games that Cuecard plays."""

from typing import Any

from rules_core.game import Game
from rules_core.keystone import KEYSTONE
from rules_core.screenplay import SCREENPLAY

GAMES: dict[str, Game[Any]] = {game.name: game for game in (SCREENPLAY, KEYSTONE)}
