"""The oracle's tables, for play with no model."""

from functools import cache

from prompts.packaged import read_toml


@cache
def table(name: str) -> tuple[str, ...]:
    return tuple(read_toml("oracle.toml")[name])
