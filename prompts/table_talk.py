"""Examples of each kind of sentence that is said at a game table."""

from functools import cache

from prompts.packaged import read_toml


@cache
def examples() -> dict[str, str]:
    return read_toml("table_talk.toml")
