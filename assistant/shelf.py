"""Finding stories by name, and reading the TOML files that users write."""

import re
import shutil
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assistant.folders import stories_folder
from prompts.treatment import Treatment, bundled_treatments
from rules_core.errors import CuecardError
from rules_core.games import GAMES

SUFFIX = ".cuecard"
LONGEST_STORY_NAME = 60
LARGEST_TOML = 1_000_000

_BESIDE = ("-journal", ".media", ".backups", ".index")
# What some system forbids in a file's name.
UNFIT = re.compile(r'[\\/:*?"<>|\x00-\x1f\x7f\ud800-\udfff]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I)
_FENCE = re.compile(r"^```(?:toml)? *$", re.M)
_CURLY = re.compile(r"=[ \[]{0,9}[“”‘’„]")
_KEYWORDS = ("game", "rating", "pronoun", "rank", "stakes", "kind")


def story_path(name: str) -> Path:
    """Names are held to what every system allows in a file's name, so that a story can move between them."""
    if not name or len(name) > LONGEST_STORY_NAME or len(name.encode(errors="replace")) > 200 or UNFIT.search(name):
        raise CuecardError(
            f"A story's name is not a path: use up to {LONGEST_STORY_NAME} letters, digits, spaces or dashes, "
            "as in low-water."
        )
    return stories_folder() / (unicodedata.normalize("NFC", name) + SUFFIX)


def story_names() -> list[str]:
    """The stories on this machine, the most recently played first."""
    files = sorted(stories_folder().glob(f"*{SUFFIX}"), key=lambda file: -file.stat().st_mtime)
    return [file.name.removesuffix(SUFFIX) for file in files]


def media_folder(story: Path) -> Path:
    """Where a story keeps the recordings that were made or dropped in the browser."""
    return story.with_name(f"{story.name}.media")


def check_new_name(old: str, new: str) -> None:
    if story_path(new).exists() and not story_path(new).samefile(story_path(old)):
        raise CuecardError(f"There is already a story called {new}. Choose another name.")


def rename_story(old: str, new: str) -> None:
    """The story must be closed."""
    check_new_name(old, new)
    source, target = story_path(old), story_path(new)
    with _trouble("rename", old):
        source.rename(target)
        for ending in _BESIDE:
            if (beside := source.with_name(source.name + ending)).exists():
                beside.rename(target.with_name(target.name + ending))


def delete_story(name: str) -> None:
    """With its index, backups and recordings. The story must be closed."""
    path = story_path(name)
    with _trouble("delete", name):
        path.unlink(missing_ok=True)
        for beside in (path.with_name(path.name + ending) for ending in _BESIDE):
            if beside.is_dir():
                shutil.rmtree(beside)
            else:
                beside.unlink(missing_ok=True)


@contextmanager
def _trouble(doing: str, name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CuecardError(
            f"Cannot {doing} {name}: {error.strerror}. Close any other Cuecard that has it open, and try again."
        ) from error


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
        advice = "Put values in straight quotes, not curly ones" if _CURLY.search(text) else "Mend that line"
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
        raise CuecardError(f"There is no such treatment. Use a .toml file or one of: {', '.join(bundled)}.")
    try:
        treatment = Treatment.model_validate(_with_plain_keywords(read_toml(Path(name).expanduser())))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"]) or "its scenes"
        raise CuecardError(
            f"Mend {Path(name).name} at {where}: {fault['msg'].removeprefix('Value error, ')}."
        ) from None
    if not (treatment.title and treatment.premise):
        raise CuecardError(f"Mend {Path(name).name}: give it both a title and a premise.")
    if treatment.game not in (None, *GAMES):
        raise CuecardError(f"Mend {Path(name).name} at game: choose {' or '.join(GAMES)}.")
    return treatment


def _with_plain_keywords(table: dict[str, Any]) -> dict[str, Any]:
    """People write `ScreenPlay` and `Villain`. Traits and sheets are not lists of tables, so they stay as typed."""
    mended = dict(table)
    for key, value in table.items():
        if isinstance(value, list):
            mended[key] = [_with_plain_keywords(each) if isinstance(each, dict) else each for each in value]
        elif key in _KEYWORDS and isinstance(value, str):
            word = unicodedata.normalize("NFKC", value).strip(" .").lower().removesuffix(" project")
            mended[key] = word.upper() if key == "rating" else word
    return mended
