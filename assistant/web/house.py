"""Everything that the server holds: the models, the open stories and the queue of slow work."""

import threading
from contextlib import nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends
from starlette.requests import HTTPConnection

from assistant.at_table import StoryAtTable
from assistant.backups import Restored
from assistant.models.loaded import Models
from assistant.models.warming import WarmingModels
from assistant.shelf import check_new_name, delete_story, rename_story, story_names, story_path
from assistant.web.jobs import Jobs
from assistant.web.sitting import Sitting
from memory.story_file import StoryFile
from rules_core.errors import CuecardError


class House:
    def __init__(self, models: WarmingModels) -> None:
        self.models = models
        self.jobs = Jobs(models)
        self._sittings: dict[str, Sitting] = {}
        self._door = threading.RLock()

    @property
    def busy(self) -> bool:
        return any(each.busy for each in list(self._sittings.values()))

    def sitting(self, name: str) -> Sitting:
        name = story_path(name).stem
        with self._door:
            if (old := self._sittings.get(name)) and (not old.is_current or old.story.replaced):
                self._sittings.pop(name).close(name if story_path(name).exists() else "")
            if name not in self._sittings:
                if not StoryAtTable.exists(name):
                    raise CuecardError(f"There is no story called {name}. Choose one from the list of stories.")
                self._sittings[name] = Sitting(StoryAtTable.open(name, self.models), self.models)
                self.jobs.resume(self._sittings[name].story)
            return self._sittings[name]

    def stories(self) -> list[dict[str, Any]]:
        listed = []
        for name in story_names():
            with suppress(OSError, CuecardError):  # It has just gone, or has a name that no story can.
                found = story_path(name).stat()
                listed.append({"name": name, "saved": found.st_mtime, **_about(story_path(name), found.st_ctime_ns)})
        return listed

    def rename(self, name: str, new: str) -> None:
        check_new_name(name, new)  # before its windows are sent to that name
        with self._door:
            self._put_away(self.sitting(name), story_path(new).stem)
            rename_story(name, new)

    def delete(self, name: str) -> None:
        with self._door:
            if sitting := self._sittings.get(story_path(name).stem):
                self._put_away(sitting, "")
            delete_story(name)

    def restore(self, name: str, backup: str | None) -> Restored:
        """Its windows stay, and open it again."""
        with self._door:
            if sitting := self._sittings.get(story_path(name).stem):
                self._put_away(sitting, sitting.story.name)
            return StoryAtTable.restore_backup(name, backup)

    def close(self) -> None:
        self.jobs.close()
        self.models.close()
        with self._door:
            while self._sittings:
                self._sittings.popitem()[1].close()

    def _put_away(self, sitting: Sitting, new_name: str) -> None:
        if any(job.active for job in self.jobs.of(sitting.story)) or (sitting.ear and sitting.ear.on):
            raise CuecardError("Cuecard is still working on that story's recordings. Wait, or stop that first.")
        with sitting.alone() if _is_readable(sitting) else nullcontext():
            self._sittings.pop(sitting.story.name).close(new_name)


def _is_readable(sitting: Sitting) -> bool:
    """A story that is damaged or replaced takes no moves, so there is none to wait for."""
    with suppress(CuecardError):
        return sitting.story.version >= 0
    return False


@lru_cache(maxsize=1000)
def _about(path: Path, saved: int) -> dict[str, Any]:
    try:
        with StoryAtTable(path.stem, StoryFile.open(path, back_up=False), Models("none")) as story:
            view = story.view()
            return {
                "title": story.treatment.title,
                "game": view.game,
                "scenes": view.scenes_played + bool(view.scene),
                "sessions": len(story.sessions()),
                "leads": [each.name for each in view.characters if each.rank == "lead"],
            }
    except CuecardError as error:
        return {"error": str(error)}


def _house(connection: HTTPConnection) -> House:
    house: House = connection.app.state.house
    return house


TheHouse = Annotated[House, Depends(_house)]


def _sitting(story: str, house: TheHouse) -> Sitting:
    return house.sitting(story)


TheSitting = Annotated[Sitting, Depends(_sitting)]
