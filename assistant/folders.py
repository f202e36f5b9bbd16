"""Where stories and models live on this machine."""

import os
from pathlib import Path

import platformdirs


def stories_folder() -> Path:
    """The user's stories: `CUECARD_HOME`, or their data folder."""
    return Path(os.environ.get("CUECARD_HOME") or platformdirs.user_data_path("cuecard", appauthor=False)).expanduser()


def models_folder() -> Path:
    """Converted models, which can always be fetched again: `CUECARD_CACHE`, or the user's cache folder."""
    return Path(
        os.environ.get("CUECARD_CACHE") or platformdirs.user_cache_path("cuecard", appauthor=False)
    ).expanduser()
