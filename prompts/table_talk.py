"""Examples of each kind of sentence that is said at a game table."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def examples() -> dict[str, str]:
    return tomllib.loads((files("prompts") / "table_talk.toml").read_text(encoding="utf-8"))
