"""Listing backups, going back to one, and branching a story."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from assistant.context import Context
from assistant.private_files import make_private_folder, restrict
from assistant.story_files import media_folder, open_file, story_path
from memory import backups, branching, restoring
from memory.database import explained
from memory.story_file import StoryFile
from rules_core.errors import CuecardError


@dataclass(frozen=True)
class Backup:
    id: str
    made: datetime
    events: int | None  # the length of its log, or None if it is damaged
    reason: str  # why it was made, in words


@dataclass(frozen=True)
class Restored:
    story: str
    events: int
    notice: str  # what was done, for the person who asked


def list_backups(name: str) -> list[Backup]:
    path = _known(name)
    return [Backup(each.id, each.made, each.events, backups.REASONS[each.reason]) for each in backups.listed(path)]


def restore_backup(name: str, backup: str | None = None) -> Restored:
    path = _known(name)
    done = restoring.restore(path, None if backup is None else str(backup))
    notice = f"{path.stem} is back at backup {done.backup.id}, of {done.backup.when}."
    if done.kept:
        notice += f" What it replaced is kept as backup {done.kept.id}."
    if not done.secrets_checked:
        notice += " Anything that was made secret after the newest sound backup is no longer secret: hide it again."
    return Restored(path.stem, done.events, notice)


def branch(context: Context, name: str, scene: int | None) -> None:
    if story_path(name).exists():
        raise CuecardError(f"There is already a story called {name}. Choose another name.")
    branching.branch(context.file.database, story_path(name), scene)
    with open_file(name) as new, explained(new.path):
        _copy_sound(context.file.path, new)


def _copy_sound(story: Path, new: StoryFile) -> None:
    from assistant.recordings.playback import recordings_of

    for source in new.sources():
        for kept in recordings_of(story, [source]):
            if kept.is_relative_to(media_folder(story)) and kept.exists():
                own = media_folder(new.path) / kept.relative_to(media_folder(story))
                if not own.exists():
                    make_private_folder(own.parent)
                    _copy(kept, own, growing=kept.name == "live.wav")


def _copy(kept: Path, own: Path, *, growing: bool) -> None:
    """A recording that will not change again is linked, which takes no room."""
    if not growing:
        with suppress(OSError):  # Memory sticks have no links.
            return os.link(kept, own)
    shutil.copyfile(kept, own)
    restrict(own)
    return None


def _known(name: str) -> Path:
    path = story_path(name)
    if not path.exists() and not backups.listed(path):
        raise CuecardError(f"There is no story called {name}, and no backup of one. Check the name.")
    return path
