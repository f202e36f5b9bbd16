"""The wording of rulings and directions, from phrases.toml."""

from functools import cache
from typing import Any

from prompts.packaged import read_toml


@cache
def _phrases() -> dict[str, Any]:
    return read_toml("phrases.toml")


def phrase(group: str, key: str, **slots: object) -> str:
    """A group's phrase for a key, or else its "other"."""
    phrases = _phrases()[group]
    return str(phrases[key] if key in phrases else phrases["other"]).format(**slots)
