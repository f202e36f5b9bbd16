"""The TOML files that come with this package."""

import tomllib
from importlib.resources import files
from typing import Any


def read_toml(name: str) -> dict[str, Any]:
    return tomllib.loads((files("prompts") / name).read_text(encoding="utf-8"))
