"""A session that is being recorded: sound comes in from one screen, and a thread writes it down."""

import threading
import time
from typing import Any
from uuid import uuid4

from assistant.context import Context
from assistant.recordings.sources import propose_cards
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen

_PAUSED_AFTER_SECONDS = 2.5
_POLL_SECONDS = 0.3
_RETRY_SECONDS = 10


class MicrophoneStatus(Frozen):
    session: str
    on: bool
    ending: bool
    error: str
    seconds: int
    behind: int


class Microphone:
    """It carries on with an unfinished session, which may have begun before the program did."""

    def __init__(self, context: Context) -> None:
        from assistant.recordings.live import LiveSession

        self.session = LiveSession.unfinished(context) or LiveSession.start(context)
        self._context = context
        self._take = ""
        self._last_sound = -_PAUSED_AFTER_SECONDS
        self._error = ""
        self._ending = False
        self._closed = threading.Event()
        self._recording = threading.Lock()
        self._writing = threading.Lock()
        threading.Thread(target=self._write_down, daemon=True).start()

    @property
    def on(self) -> bool:
        return time.monotonic() - self._last_sound < _PAUSED_AFTER_SECONDS

    def status(self) -> MicrophoneStatus:
        return MicrophoneStatus(
            session=self.session.name,
            on=self.on,
            ending=self._ending,
            error=self._error,
            seconds=int(self.session.seconds),
            behind=int(self.session.behind),
        )

    def hand_over(self) -> dict[str, Any]:
        """Give the microphone to whoever asks. The window that had it is refused from now on."""
        with self._recording:
            self._take = uuid4().hex
            return {"take": self._take, "at": self.session.size}

    def record(self, take: str, at: int, sound: bytes, *, pausing: bool) -> None:
        with self._recording:
            # After a restart, the window that was listening carries on with what it held back.
            self._take = self._take or take
            if take != self._take or self._ending:
                raise CuecardError("Another window has taken over the listening, or ended the session.")
            self.session.record(at, sound)
            self._last_sound = time.monotonic() - _PAUSED_AFTER_SECONDS * pausing

    def finish(self) -> bool:
        """Whether anything was said."""
        with self._recording:
            self._ending, self._last_sound = True, -_PAUSED_AFTER_SECONDS
        try:
            with self._writing:
                if self._closed.is_set():
                    raise CuecardError("That session has already ended. Find it among the story's recordings.")
                said = self.session.finish()
                self._closed.set()
        finally:
            self._ending = False
        if said:
            propose_cards(self._context, self._context.source(self.session.name), wait=False)
        return said

    def close(self) -> None:
        self._closed.set()
        # A passage takes a few seconds, but a download is not waited for.
        if self._writing.acquire(timeout=_RETRY_SECONDS):
            self._writing.release()

    def _write_down(self) -> None:
        from assistant.recordings.speech.transcriber import transcriber_of

        wait = 0.0
        while not self._closed.wait(wait):
            try:
                if self.on:
                    transcriber_of(self._context.models).get_ready()
                with self._writing:
                    before = self.session.behind
                    moved = not self._closed.is_set() and self.session.catch_up(paused=not self.on)
                self._error, wait = "", 0 if moved and before > 2 else _POLL_SECONDS
            except (CuecardError, OSError) as error:
                self._error, wait = f"{error} The sound is being kept, and will be written down.", _RETRY_SECONDS
