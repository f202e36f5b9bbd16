"""Reading the TOML files that users write: treatments and sheets."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from prompts.treatment import Treatment, bundled_treatments
from rules_core.errors import CuecardError
from rules_core.games import GAMES

LARGEST_TOML = 1_000_000

_FENCE = re.compile(r"^```(?:toml)? *$", re.M)
_CURLY = re.compile(r"=[ \[]{0,9}[“”‘’„]")
_KEYWORDS = ("game", "rating", "pronoun", "rank", "stakes", "kind")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > LARGEST_TOML:
            raise CuecardError(f"{path.name} is over {LARGEST_TOML // 10**6} MB. Give a TOML file smaller than that.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CuecardError(f"Cannot read {str(path)[:200]}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise CuecardError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from error
    # Text copied from a page or a chat brings no-break spaces, and often its code fence.
    text = _FENCE.sub("", unicodedata.normalize("NFC", text).replace("\u00a0", " "))
    if not text.strip():
        raise CuecardError(f"{path.name} is empty. Check that this is the right file.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        advice = "Put values in straight quotes, not curly ones" if _CURLY.search(text) else "Fix that line"
        raise CuecardError(f"{path.name} is not valid TOML: {error}. {advice}.") from error


def find_treatment(name: str | None, game: str | None) -> Treatment:
    """A bundled treatment by name, a user's by path, or else the first that was written for the game."""
    bundled = bundled_treatments()
    if name is None:
        first = bundled["low-water"]
        return next((each for each in (first, *bundled.values()) if game in (None, each.game)), first)
    if name in bundled:
        return bundled[name]
    if not name.lower().endswith(".toml"):
        raise CuecardError(f"There is no such treatment. Use notes, a .toml file or one of: {', '.join(bundled)}.")
    try:
        treatment = Treatment.model_validate(_with_plain_keywords(read_toml(Path(name).expanduser())))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"]) or "its scenes"
        raise CuecardError(f"Fix {Path(name).name} at {where}: {fault['msg'].removeprefix('Value error, ')}.") from None
    if not (treatment.title and treatment.premise):
        raise CuecardError(f"Fix {Path(name).name}: give it both a title and a premise.")
    if treatment.game not in (None, *GAMES):
        raise CuecardError(f"Fix {Path(name).name} at game: choose {' or '.join(GAMES)}.")
    return treatment


def _with_plain_keywords(table: dict[str, Any]) -> dict[str, Any]:
    """People write `ScreenPlay` and `Villain`. Traits and sheets are not lists of tables, so they stay as typed."""
    lowered = dict(table)
    for key, value in table.items():
        if isinstance(value, list):
            lowered[key] = [_with_plain_keywords(each) if isinstance(each, dict) else each for each in value]
        elif key in _KEYWORDS and isinstance(value, str):
            word = unicodedata.normalize("NFKC", value).strip(" .").lower().removesuffix(" project")
            lowered[key] = word.upper() if key == "rating" else word
    return lowered
