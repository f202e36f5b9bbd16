"""What every step of a turn works from: the story file, its treatment, its memory and the models."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING

import rules_core
from assistant.happenings import Happening, from_entries
from assistant.models.loaded import Models
from assistant.progress import Step
from memory.story_file import StoryFile
from prompts.treatment import Treatment
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR
from rules_core.views import View

if TYPE_CHECKING:
    from assistant.models.chat import Chat
    from memory.search import Search


class Desk:
    def __init__(self, file: StoryFile, models: Models) -> None:
        self.file = file
        self.models = models
        self._search: Search | None = None
        self._making_search = threading.Lock()

    @property
    def treatment(self) -> Treatment:
        """The story's own copy, so that it never changes under the players."""
        return Treatment.model_validate(self.file.setting("treatment") or {"title": "", "premise": ""})

    @property
    def seat(self) -> str:
        state = self.file.state
        return state.writers[0] if state.seats[DIRECTOR].assistant else DIRECTOR

    @property
    def writer(self) -> str:
        """The seat whose knowledge a prompt may hold, when a Writer will read the reply."""
        return next(iter(self.file.state.writers), DIRECTOR)

    @property
    def chat(self) -> "Chat | None":
        chat = self.models.chat
        if chat:
            chat.on_exchange = lambda exchange: self.file.log_exchange(asdict(exchange))
        return chat

    @property
    def search(self) -> "Search":
        from memory.search import Search

        # The embedder may arrive after play has begun. A search without one holds nothing that needs closing.
        embedder = self.models.embedder
        with self._making_search:
            if self._search is None or (embedder and not self._search.by_meaning):
                self._search = Search(self.file, embedder, self._indexing)
            return self._search

    def view(self, seat: str) -> View:
        return self.file.spell(rules_core.view(self.file.state, seat))

    def apply(self, command: Command, version: int, *, follows: bool) -> list[Happening]:
        return from_entries(self.file.visible(self.file.apply(command, version, follows=follows), self.seat))

    @contextmanager
    def plain_refusals(self) -> Iterator[None]:
        """The core refuses in references, which have to be spelt before anyone reads them."""
        try:
            yield
        except CuecardError as error:
            error.args = self.file.spell(error.args)
            raise

    def _indexing(self, done: int, total: int) -> None:
        self.models.progress(Step("Indexing", done, total))

    def close(self) -> None:
        if self._search:
            self._search.close()
