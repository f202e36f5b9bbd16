"""Slow work, as the process that does it sees it. It runs at low priority, so that play always comes first."""

import os
import signal
import sys
import threading
from multiprocessing import parent_process
from multiprocessing.connection import Connection
from typing import Literal

from pydantic import BaseModel

from assistant.at_table import StoryAtTable
from assistant.models.loaded import Models
from assistant.progress import Step
from assistant.scribe.reporting import doubts, in_words
from assistant.shelf import media_folder
from rules_core.errors import CuecardError

_BELOW_NORMAL = 0x4000  # Windows' priority class


class Chore(BaseModel):
    """Add some files from a batch, or work on a `session` that the story has. Either way a recap follows."""

    batch: str = ""
    files: list[str] = []
    holds: Literal["sessions", "parts", "tracks", "notes"] = "sessions"
    session: str = ""
    secret: bool = False
    names: list[str] = []
    language: str = "en"
    speakers: int | None = None


def do(story_name: str, chore: Chore, specs: tuple[str | None, str], report: Connection) -> None:
    """Sends each `Step`, the name of each session that is ready, and each error."""
    _stand_back()
    try:
        with Models(*specs, report.send) as models, StoryAtTable.open(story_name, models) as story:
            for session in _add(story, chore, models, report) if chore.batch else _revisit(story, chore):
                models.progress(Step("Choosing the scenes", 0, 1))
                story.draft_recaps(session)
                report.send(session)
    except CuecardError as error:
        report.send(CuecardError(str(error)))


def _add(story: StoryAtTable, chore: Chore, models: Models, report: Connection) -> list[str]:
    paths = [media_folder(story.path) / chore.batch / name for name in chore.files]
    groups = {"parts": [paths], "tracks": [[paths[0].parent]]}.get(chore.holds, [[path] for path in paths])
    given = chore.model_dump(include={"secret", "names", "language", "speakers"})
    sessions = []
    for group in groups:
        try:
            added = story.add(*group, notes=chore.holds == "notes", **given)
        except CuecardError as error:
            report.send(CuecardError(str(error)))  # One bad file does not cost the others their turn.
            continue
        for notice in (in_words(added), *doubts(added.gaps, [])):
            models.progress(Step(notice))
        sessions += [added.source.name] * (added.source.kind == "session")
    models.progress(Step("Indexing", 0, 1))
    story.index()
    return list(dict.fromkeys(sessions))


def _revisit(story: StoryAtTable, chore: Chore) -> list[str]:
    if chore.speakers:
        if not (files := story.recordings(chore.session)):
            raise CuecardError("That session came from a transcript, so it has no voices to tell apart.")
        story.add(*files, speakers=chore.speakers)
    return [chore.session]


def _stand_back() -> None:
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL)
    else:
        os.nice(19)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The table stops this process itself.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
