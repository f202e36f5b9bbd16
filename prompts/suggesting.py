"""The wording of a small model's prompts for suggestions, from suggesting.toml."""

from functools import cache
from typing import Any

from prompts.packaged import read_toml


@cache
def _wordings() -> dict[str, Any]:
    return read_toml("suggesting.toml")


def wording(group: str, key: str, **slots: object) -> str:
    """A group's wording for a key, or else its "other"."""
    wordings = _wordings()[group]
    return str(wordings.get(key, wordings["other"])).format(**slots)
