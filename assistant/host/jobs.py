"""The queue of background jobs: one at a time, each in a process of its own, which gives its memory back."""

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
from typing import Literal

from pydantic import ValidationError

from assistant.context import Context
from assistant.host import job_process, uploads
from assistant.host.job_process import JobRequest
from assistant.host.problems import Wording
from assistant.models.loaded import Models
from assistant.private_files import make_private_folder
from assistant.progress import Step
from assistant.recap.drafts import leave_unfinished, unfinished_sessions
from assistant.recordings.sources import sound_files
from assistant.story_files import media_folder
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen

_REQUEST_FILE = ".chore.json"  # kept with the files until they are added, so that a stop only delays them
_MOST_NOTICES = 6


State = Literal["waiting", "running", "done", "failed", "stopped"]


class JobStatus(Frozen):
    id: int
    label: str
    state: State
    step: Step | None
    minutes_left: int | None
    notices: list[str]
    error: str  # a line for each
    session: str  # the one that it works on, if it adds no file
    sessions: list[str]  # those that are ready


@dataclass
class Job:
    id: int
    story: Context
    request: JobRequest
    state: State = "waiting"
    step: Step | None = None
    began: tuple[float, float] = (0, 0)  # when this step was first reported, and how far it had come
    notices: list[str] = field(default_factory=list)
    sessions: list[str] = field(default_factory=list)
    errors: list[CuecardError] = field(default_factory=list)
    over: threading.Event = field(default_factory=threading.Event)  # nothing of it touches the story any more

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    def fail(self, message: str) -> None:
        self.errors, self.state = [CuecardError(message)], "failed"

    def status(self, wording: Wording) -> JobStatus:
        step, (since, first), left = self.step, self.began, None
        if step and step.total and step.done > first and self.active:
            left = round((time.monotonic() - since) * (step.total - step.done) / (step.done - first) / 60)
        return JobStatus(
            id=self.id,
            label=", ".join(self.request.files) or f"Recap of {self.request.session}",
            state=self.state,
            step=step,
            minutes_left=left,
            notices=self.notices,
            error="\n".join(each.worded(wording) for each in self.errors),
            session=self.request.session,
            sessions=self.sessions,
        )


class Jobs:
    def __init__(self, models: Models) -> None:
        self._models = models
        self._jobs: list[Job] = []
        self._numbers = count(1)
        self._queue: SimpleQueue[Job | None] = SimpleQueue()
        self._process: BaseProcess | None = None
        self._changing = threading.Lock()
        self._closed = False
        self._worker = threading.Thread(target=self._work, daemon=True)
        self._worker.start()

    def of(self, story: Context) -> list[Job]:
        return [job for job in self._jobs if job.story is story]

    def add_files(self, story: Context, request: JobRequest) -> None:
        if not request.files:
            raise CuecardError("Choose at least one file.")
        files = [uploads.uploaded(request.batch, name).name for name in request.files]
        arrived, media = uploads.batch_folder(request.batch), media_folder(story.file.path)
        make_private_folder(media)
        with self._changing:
            # A session of tracks is named after their folder.
            request = request.model_copy(
                update={"files": files, "batch": _dated(media) if request.holds == "tracks" else request.batch}
            )
            (arrived / _REQUEST_FILE).write_text(request.model_dump_json(), encoding="utf-8")
            shutil.move(arrived, media / request.batch)
        self.start(story, request)

    def resume(self, story: Context) -> None:
        for order in sorted(media_folder(story.file.path).glob(f"*/{_REQUEST_FILE}")):
            with suppress(OSError, ValidationError):
                self.start(story, JobRequest.model_validate_json(order.read_bytes()))
        for session in unfinished_sessions(story.file):
            self.start(story, JobRequest(session=session))

    def start(self, story: Context, request: JobRequest) -> None:
        with self._changing:
            if any(job.state == "waiting" and job.request == request for job in self.of(story)):
                return
            job = Job(next(self._numbers), story, request)
            self._jobs = [each for each in self._jobs if each.active or each.request.batch] + [job]
            self._queue.put(job)

    def dismiss(self, job: Job) -> None:
        """Stop it if it is still going. The story can be closed as soon as this returns."""
        with self._changing:
            self._jobs = [each for each in self._jobs if each is not job]
            was, job.state = job.state, "stopped"
            if was == "running" and self._process:
                self._process.kill()
        if was == "waiting":
            _delete_unneeded_files(job)
        elif was == "running":
            job.over.wait()
            with suppress(CuecardError):
                for session in job.sessions:
                    leave_unfinished(job.story.file, session)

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
                job.fail(f"The work could not be started: {error.strerror}. Try again.")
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
                    target=job_process.run, args=(job.story.file.path.stem, job.request, self._models.specs, report)
                )
                _keep_ctrl_c_from_children()
                process.start()
                self._process, job.state = process, "running"
            with suppress(EOFError, OSError):
                while True:
                    _record_report(job, reports.recv())
        process.join()
        with self._changing:
            self._process = None
            if self._closed:
                return
        if process.exitcode and job.state == "running":
            # Its files stay, with what was heard of them.
            job.fail("The work was cut off, perhaps for lack of memory. Restart Cuecard to go on.")
            return
        _delete_unneeded_files(job)
        job.state = "failed" if job.errors else "done"


def _keep_ctrl_c_from_children() -> None:
    """A job ignores it only once its imports are done. Until then it has this thread's mask."""
    if sys.platform != "win32":
        resource_tracker.ensure_running()  # Starting it would lift the mask.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _dated(media: Path) -> str:
    names = (f"{date.today()} tracks{f' {number}' * (number > 1)}" for number in count(1))
    return next(name for name in names if not (media / name).exists())


def _record_report(job: Job, report: Step | str | CuecardError) -> None:
    if isinstance(report, CuecardError):
        # The player knows a file by its name, and not by where its copy is.
        message = report.message.replace(f"{media_folder(job.story.file.path) / job.request.batch}{os.sep}", "")
        job.errors = [*job.errors, report.with_message(message)]
    elif isinstance(report, str):
        job.sessions = list(dict.fromkeys([*job.sessions, report]))
    elif report.total is None:
        job.notices = [*job.notices, report.label][-_MOST_NOTICES:]
    else:
        if job.step is None or job.step.label != report.label:
            job.began = time.monotonic(), report.done
        job.step = report


def _delete_unneeded_files(job: Job) -> None:
    """Only sound that the story can play is kept. A copy of a transcript would outlive the lines struck from it."""
    if not job.request.batch:
        return
    folder = media_folder(job.story.file.path) / job.request.batch
    with suppress(OSError, CuecardError):
        wanted = sound_files(job.story)
        for file in filter(Path.is_file, folder.iterdir()):
            if file not in wanted:
                file.unlink()
        folder.rmdir()
