"""The wording of rulings and directions, from phrases.toml."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _phrases() -> dict[str, Any]:
    return tomllib.loads((files("prompts") / "phrases.toml").read_text(encoding="utf-8"))


def phrase(group: str, key: str, **slots: object) -> str:
    """A group's phrase for a key, or else its "other"."""
    phrases = _phrases()[group]
    return str(phrases[key] if key in phrases else phrases["other"]).format(**slots)
