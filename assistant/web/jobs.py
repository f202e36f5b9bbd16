"""The queue of slow work: one chore at a time, each in a process of its own, which gives its memory back."""

import multiprocessing
import os
import shutil
import signal
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import count
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Literal

from pydantic import ValidationError

from assistant.at_table import StoryAtTable
from assistant.models.warming import WarmingModels
from assistant.private_files import make_private_folder
from assistant.progress import Step
from assistant.shelf import media_folder
from assistant.web import chores, uploads
from assistant.web.advice import for_the_page
from assistant.web.chores import Chore
from rules_core.errors import CuecardError

_ORDER = ".chore.json"  # kept with the files until they are added, so that a stop only delays them
_MOST_NOTICES = 6


@dataclass
class Job:
    id: int
    story: StoryAtTable
    chore: Chore
    state: Literal["waiting", "running", "done", "failed", "stopped"] = "waiting"
    step: Step | None = None
    began: tuple[float, float] = (0, 0)  # when this step was first reported, and how far it had come
    notices: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    error: str = ""
    over: threading.Event = field(default_factory=threading.Event)  # nothing of it touches the story any more

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    def shown(self) -> dict[str, Any]:
        step, (since, first), left = self.step, self.began, None
        if step and step.total and step.done > first and self.active:
            left = round((time.monotonic() - since) * (step.total - step.done) / (step.done - first) / 60)
        return {
            **{name: getattr(self, name) for name in ("id", "state", "step", "notices", "sessions", "error")},
            "label": ", ".join(self.chore.files) or f"Recap of {self.chore.session}",
            "session": self.chore.session,
            "minutes_left": left,
        }


class Jobs:
    def __init__(self, models: WarmingModels) -> None:
        self._models = models
        self._jobs: list[Job] = []
        self._numbers = count(1)
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._process: BaseProcess | None = None
        self._changing = threading.Lock()
        self._closed = False
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def of(self, story: StoryAtTable) -> list[Job]:
        return [job for job in self._jobs if job.story is story]

    def add_files(self, story: StoryAtTable, chore: Chore) -> None:
        if not chore.files:
            raise CuecardError("Choose at least one file.")
        files = [uploads.uploaded(chore.batch, name).name for name in chore.files]
        arrived, media = uploads.batch_folder(chore.batch), media_folder(story.path)
        make_private_folder(media)
        with self._changing:
            # A session of tracks is named after their folder.
            chore = chore.model_copy(
                update={"files": files, "batch": _dated(media) if chore.holds == "tracks" else chore.batch}
            )
            (arrived / _ORDER).write_text(chore.model_dump_json(), encoding="utf-8")
            shutil.move(arrived, media / chore.batch)
        self.start(story, chore)

    def resume(self, story: StoryAtTable) -> None:
        for order in sorted(media_folder(story.path).glob(f"*/{_ORDER}")):
            with suppress(OSError, ValidationError):
                self.start(story, Chore.model_validate_json(order.read_bytes()))

    def start(self, story: StoryAtTable, chore: Chore) -> None:
        with self._changing:
            if any(job.state == "waiting" and job.chore == chore for job in self.of(story)):
                return
            job = Job(next(self._numbers), story, chore)
            self._jobs = [each for each in self._jobs if each.active or each.chore.batch] + [job]
            self._queue.put(job)

    def dismiss(self, job: Job) -> None:
        """Stop it if it is still going. The story can be closed as soon as this returns."""
        with self._changing:
            self._jobs = [each for each in self._jobs if each is not job]
            was, job.state = job.state, "stopped"
            if was == "running" and self._process:
                self._process.kill()
        if was == "waiting":
            _tidy(job)
        elif was == "running":
            job.over.wait()

    def close(self) -> None:
        """What is unfinished carries on when its story is next opened."""
        with self._changing:
            self._closed = True
            if self._process:
                self._process.kill()
        self._queue.put(None)
        self._worker.join()

    def _work(self) -> None:
        while job := self._queue.get():
            try:
                self._run(job)
            except OSError as error:
                job.state, job.error = "failed", f"The work could not be started: {error.strerror}. Try again."
            finally:
                job.over.set()

    def _run(self, job: Job) -> None:
        context = multiprocessing.get_context("spawn")
        reports, report = context.Pipe(duplex=False)
        with reports:
            with report, self._changing:
                if self._closed or job.state != "waiting":
                    return
                process = context.Process(
                    target=chores.do, args=(job.story.name, job.chore, self._models.specs, report)
                )
                _keep_ctrl_c_from_children()
                process.start()
                self._process, job.state = process, "running"
            with suppress(EOFError, OSError):
                while True:
                    _take(job, reports.recv())
        process.join()
        with self._changing:
            self._process = None
            if self._closed:
                return
        if process.exitcode and job.state == "running":
            # Its files stay, with what was heard of them.
            job.state, job.error = (
                "failed",
                "The work was cut off, perhaps for lack of memory. Restart Cuecard to go on.",
            )
            return
        _tidy(job)
        job.state = "failed" if job.error else "done"


def _keep_ctrl_c_from_children() -> None:
    """A chore ignores it only once its imports are done. Until then it has this thread's mask."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Starting it would lift the mask.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _dated(media: Path) -> str:
    names = (f"{date.today()} tracks{f' {number}' * (number > 1)}" for number in count(1))
    return next(name for name in names if not (media / name).exists())


def _take(job: Job, report: Step | str | CuecardError) -> None:
    if isinstance(report, CuecardError):
        # The player knows a file by its name, and not by where its copy is.
        error = str(report).replace(f"{media_folder(job.story.path) / job.chore.batch}{os.sep}", "")
        job.error = f"{job.error}\n{for_the_page(error)}".strip()
    elif isinstance(report, str):
        job.sessions = [*job.sessions, report]
    elif report.total is None:
        job.notices = [*job.notices, for_the_page(report.label)][-_MOST_NOTICES:]
    else:
        if job.step is None or job.step.label != report.label:
            job.began = time.monotonic(), report.done
        job.step = report


def _tidy(job: Job) -> None:
    """Only sound that the story can play is kept. A copy of a transcript would outlive the lines struck from it."""
    if not job.chore.batch:
        return
    folder = media_folder(job.story.path) / job.chore.batch
    with suppress(OSError, CuecardError):
        wanted = job.story.recordings()
        for file in filter(Path.is_file, folder.iterdir()):
            if file not in wanted:
                file.unlink()
        folder.rmdir()
