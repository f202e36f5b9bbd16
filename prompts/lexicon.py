"""Word lists for spotting people, places and things."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(tomllib.loads((files("prompts") / "lexicon.toml").read_text(encoding="utf-8"))[name].split())


def any_of(*names: str) -> str:
    """A pattern for any word on these lists."""
    return "(?:" + "|".join(sorted(word for name in names for word in words(name))) + ")"
