"""The part of the Story API for backups and branches."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

from assistant.models.loaded import Models
from assistant.private_files import make_private_folder, restrict
from assistant.record import Record
from assistant.shelf import media_folder, story_path
from memory import backups, branching, restoring
from memory.database import explained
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


class Backups(Record):
    @staticmethod
    def backups(name: str) -> list[Backup]:
        """A story's automatic backups, newest first. The story itself may be damaged or missing."""
        path = _known(name)
        return [Backup(each.id, each.made, each.events, backups.REASONS[each.reason]) for each in backups.listed(path)]

    @staticmethod
    def restore_backup(name: str, backup: str | None = None) -> Restored:
        """Go back to a backup, by default the newest sound one. What it replaces is kept as another backup.

        Whoever has the story open must open it again.
        """
        path = _known(name)
        done = restoring.restore(path, None if backup is None else str(backup))
        notice = f"{path.stem} is back at backup {done.backup.id}, of {done.backup.when}."
        if done.kept:
            notice += f" What it replaced is kept as backup {done.kept.id}."
        if not done.secrets_checked:
            notice += " Anything that was made secret after the newest sound backup is no longer secret: hide it again."
        return Restored(path.stem, done.events, notice)

    @property
    def replaced(self) -> bool:
        """Whether another file was found in this story's place. If so, it must be opened again."""
        return self._file.database.replaced

    def branch(self, name: str, scene: int | None = None, models: Models | None = None) -> Self:
        """A new story: a copy of this one as it is now, or as it was at the start of a scene."""
        if self.exists(name):
            raise CuecardError(f"There is already a story called {name}. Choose another name.")
        branching.branch(self._file.database, story_path(name), scene)
        new = self.open(name, models)
        try:
            with explained(new._file.path):
                new._take_sound(self._file.path)
        except BaseException:
            new.close()
            raise
        return new

    def _take_sound(self, story: Path) -> None:
        """Have the recordings that another story keeps for these sessions, so that they outlast that story."""
        from assistant.scribe.moments import recordings_of

        for source in self._file.sources():
            for kept in recordings_of(story, [source]):
                if kept.is_relative_to(media_folder(story)) and kept.exists():
                    own = media_folder(self._file.path) / kept.relative_to(media_folder(story))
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
