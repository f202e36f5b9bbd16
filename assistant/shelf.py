"""Finding stories by name, keeping their files private, and reading the TOML files that users write."""

import os
import re
import shutil
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assistant.folders import own_entries, stories_folder, unfinished_folder, uploads_folder
from assistant.private_files import make_private_folder, restrict, restrict_tree
from prompts.treatment import Treatment, bundled_treatments
from rules_core.errors import CuecardError
from rules_core.games import GAMES

SUFFIX = ".cuecard"
LONGEST_STORY_NAME = 60
LARGEST_TOML = 1_000_000

_BESIDE = ("-journal", ".media", ".backups", ".index", ".unfinished")
# What some system forbids in a file's name.
UNFIT = re.compile(r'[\\/:*?"<>|\x00-\x1f\x7f\ud800-\udfff]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.I)
_FENCE = re.compile(r"^```(?:toml)? *$", re.M)
_CURLY = re.compile(r"=[ \[]{0,9}[“”‘’„]")
_KEYWORDS = ("game", "rating", "pronoun", "rank", "stakes", "kind")


def story_path(name: str) -> Path:
    """Names are held to what every system allows in a file's name, so that a story can move between them.

    Every use of a story starts here, so this also makes its files private, and at first use those of all the others.
    """
    if not name or len(name) > LONGEST_STORY_NAME or len(name.encode(errors="replace")) > 200 or UNFIT.search(name):
        raise CuecardError(
            f"A story's name is not a path: use up to {LONGEST_STORY_NAME} letters, digits, spaces or dashes, "
            "as in low-water."
        )
    path = stories_folder() / (unicodedata.normalize("NFC", name) + SUFFIX)
    _restrict_all_stories(path.parent)
    _restrict_story(path)
    return path


def story_names() -> list[str]:
    """The stories on this machine, the most recently played first."""
    _restrict_all_stories(stories_folder())
    files = sorted(stories_folder().glob(f"*{SUFFIX}"), key=lambda file: -file.stat().st_mtime)
    return [file.name.removesuffix(SUFFIX) for file in files]


def media_folder(story: Path) -> Path:
    """Where a story keeps the recordings that were made or dropped in the browser."""
    return story.with_name(f"{story.name}.media")


def transcripts_folder(story: Path) -> Path:
    """Where a story keeps its unfinished transcripts."""
    return story.with_name(f"{story.name}.unfinished")


def _restrict_story(story: Path) -> None:
    if os.path.isfile(story):  # noqa: PTH113  (Path's raises in a folder that cannot be searched)
        restrict(story)
    for ending in _BESIDE:
        restrict_tree(story.with_name(story.name + ending))


@cache
def _restrict_all_stories(folder: Path) -> None:
    """A folder that the user chose may hold other things, so only Cuecard's own folder is itself made private."""
    with suppress(OSError):
        if not os.environ.get("CUECARD_HOME"):
            make_private_folder(folder)
            restrict(folder)
        for story in folder.glob(f"*{SUFFIX}"):
            _restrict_story(story)
        for shared in (uploads_folder(), unfinished_folder()):
            for entry in (own := own_entries(shared)):
                restrict_tree(entry)
            if own and len(own) == len(list(shared.iterdir())):
                restrict(shared)


def check_new_name(old: str, new: str) -> None:
    if story_path(new).exists() and not story_path(new).samefile(story_path(old)):
        raise CuecardError(f"There is already a story called {new}. Choose another name.")


def rename_story(old: str, new: str) -> None:
    """The story must be closed."""
    check_new_name(old, new)
    source, target = story_path(old), story_path(new)
    with _trouble("rename", old):
        if source.exists() and not target.exists():
            # A first recording that failed leaves its progress under a name that has no story.
            shutil.rmtree(transcripts_folder(target), ignore_errors=True)
        source.rename(target)
        for ending in _BESIDE:
            if (beside := source.with_name(source.name + ending)).exists():
                beside.rename(target.with_name(target.name + ending))


def delete_story(name: str) -> None:
    """With its index, backups, recordings and unfinished transcripts. The story must be closed."""
    path = story_path(name)
    with _trouble("delete", name):
        path.unlink(missing_ok=True)
        for beside in (path.with_name(path.name + ending) for ending in _BESIDE):
            if beside.is_dir():
                shutil.rmtree(beside)
            else:
                beside.unlink(missing_ok=True)
        # Earlier versions did not record which story a transcript was for, so any of theirs may be this one's.
        for entry in own_entries(unfinished_folder()):
            if not entry.name.startswith("transcribe-"):
                shutil.rmtree(entry, ignore_errors=True)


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
