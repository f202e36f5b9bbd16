"""Where stories and models live on this machine."""

import os
import re
from contextlib import suppress
from pathlib import Path

import platformdirs

# CUECARD_HOME may have an `uploads` or `unfinished` folder of the user's own, so Cuecard's entries are known by name.
_OWN_ENTRY = re.compile(r"(transcribe-)?[0-9a-f]{32}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def stories_folder() -> Path:
    """The user's stories: `CUECARD_HOME`, or their data folder."""
    return Path(os.environ.get("CUECARD_HOME") or platformdirs.user_data_path("cuecard", appauthor=False)).expanduser()


def uploads_folder() -> Path:
    """Files that the table's page has sent, until they are used."""
    return stories_folder() / "uploads"


def unfinished_folder() -> Path:
    """Unfinished transcripts that are tied to no story."""
    return stories_folder() / "unfinished"


def own_entries(folder: Path) -> list[Path]:
    """What Cuecard has put in the uploads folder or the unfinished folder."""
    with suppress(OSError):
        return [each for each in folder.iterdir() if _OWN_ENTRY.fullmatch(each.name)]
    return []


def models_folder() -> Path:
    """Converted models, which can always be fetched again: `CUECARD_CACHE`, or the user's cache folder."""
    return Path(
        os.environ.get("CUECARD_CACHE") or platformdirs.user_cache_path("cuecard", appauthor=False)
    ).expanduser()
