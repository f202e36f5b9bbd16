"""The oracle's tables, for play with no model."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def table(name: str) -> tuple[str, ...]:
    return tuple(tomllib.loads((files("prompts") / "oracle.toml").read_text(encoding="utf-8"))[name])
