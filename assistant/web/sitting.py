"""One open story, and what is going on at its table that is not in its file."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from assistant.at_table import StoryAtTable
from assistant.happenings import Happening
from assistant.models.warming import WarmingModels
from assistant.play.suggestions import Suggestion
from assistant.web.ear import Ear
from memory.public_part import PublicPart
from memory.story_file import STALE, StaleMove
from rules_core.decisions import Decision
from rules_core.errors import CuecardError

_MOST_ASIDES = 60
_PATIENCE_SECONDS = 2


class Aside(NamedTuple):
    """Shown in the script but never recorded. It goes when the event that it follows is undone."""

    after: int
    happening: Happening
    public: PublicPart  # all that it can have been made from


class Sitting:
    def __init__(self, story: StoryAtTable, models: WarmingModels) -> None:
        self.story = story
        self.models = models
        self.busy = False
        self.streaming: list[str] = []
        self.asides: deque[Aside] = deque(maxlen=_MOST_ASIDES)
        self.suggestions: list[Suggestion] = []
        self.revision = 0  # counts the changes to what is not in the file
        self.gone: str | None = None  # the story's new name, or "" if it has none
        self._inode = story.path.stat().st_ino
        self._moving = threading.Lock()
        self._listening = threading.Lock()
        self._warmed: object = None
        self.ear: Ear | None = None
        if any(each.is_live for each in story.sources()):
            self.listen()

    @property
    def is_current(self) -> bool:
        """False once another file has taken this one's place, as when a backup is restored."""
        with suppress(OSError):
            return self.gone is None and self.story.path.stat().st_ino == self._inode
        return False

    @contextmanager
    def alone(self, version: int | None = None) -> Iterator[None]:
        """One change at a time, and none that was decided on an older state."""
        if not self._moving.acquire(timeout=_PATIENCE_SECONDS):
            raise StaleMove("Cuecard is still writing the last move. Wait for it, then try again.")
        try:
            if self.gone is not None or self.story.current(version) != self.story.version:
                raise StaleMove(STALE)
            yield
        finally:
            self.revision += 1
            self._moving.release()

    def move(self, version: int | None, make: Callable[[], Iterable[Happening]]) -> None:
        """Play a move to its end, whether or not the window that made it is still there."""
        with self.alone(version):
            self.busy, before = True, self.story.version
            try:
                self._follow(make())
            except StaleMove:
                if self.story.version == before or not self.story.waits_for_cuecard:
                    raise
                self._follow(self.story.resume())  # Another program wrote while Cuecard was thinking.
            finally:
                self.busy, self.streaming = False, []
        threading.Thread(target=self._save_notes, daemon=True).start()

    def warm_up(self) -> None:
        """Once for each model that becomes ready."""
        if not self.busy and (chat := self.models.chat) is not self._warmed:
            self._warmed = chat
            with suppress(StaleMove), self.alone():
                self.story.warm_up()

    def carry_on(self) -> None:
        """Make any move of Cuecard's that a stop cut short."""
        if not self.busy:
            with suppress(StaleMove):
                self.move(None, self.story.resume)

    def pending(self, seat: str, move: str, actor: str | None) -> Decision:
        for each in self.story.pending():
            if (each.seat, each.move, each.actor) == (seat, move, actor):
                return each
        raise StaleMove(STALE)

    def listen(self) -> Ear:
        with self._listening:
            if self.ear is None:
                session = self.story.live_session(start=True)
                assert session is not None
                self.ear = Ear(self.story, session, lambda: self.models.transcriber.get_ready())
                self.revision += 1
            return self.ear

    def close(self, new_name: str = "") -> None:
        self.gone = new_name
        if self.ear:
            self.ear.close()
        self.story.close()

    def _save_notes(self) -> None:
        """If a move has begun meanwhile, it saves them itself."""
        self.story.wait_for_notes()
        with suppress(CuecardError), self.alone():
            self._follow(self.story.save_notes())

    def _follow(self, happenings: Iterable[Happening]) -> None:
        after = max((each.event or 0 for each in self.story.script(_MOST_ASIDES)), default=0)
        for each in happenings:
            if each.type == "sentence":
                self.streaming = [*self.streaming, each.text]
            elif each.event is None:
                self.asides.append(Aside(after, each, self.story.public_part()))
            elif each.line:
                self.streaming = []
            after = each.event or after
            self.revision += 1
