"""The oracle's tables: beats for when no capable model plans them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((files("prompts") / "oracle.toml").read_text(encoding="utf-8"))


def table(name: str) -> list[Any]:
    """The rows of a table, by its dotted name."""
    found: Any = _tables()
    for part in name.split("."):
        found = found[part]
    return list(found)
