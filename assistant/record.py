"""The half of the Story API that needs no game: reading, searching, adding to and correcting the record."""

import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from assistant.cards.gleaning import UNGLEANED, proposals
from assistant.context import Context
from assistant.happenings import Happening, from_entries
from assistant.models.loaded import Models
from assistant.shelf import story_names, story_path
from memory.sources import NO_SUCH_LINE
from memory.story_file import Line, Source, StoryFile
from memory.words import PLAY
from rules_core.audience import PUBLIC, can_see, only
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR, Card
from rules_core.views import View

if TYPE_CHECKING:
    from assistant.asking import Reply
    from assistant.scribe.adding import Added
    from memory.search import Hit


class Record:
    def __init__(self, name: str, file: StoryFile, models: Models | None) -> None:
        self.name = name
        self._file = file
        self._own_models = models is None
        self._context = Context(file, models or Models())

    @staticmethod
    def exists(name: str) -> bool:
        return story_path(name).exists()

    @classmethod
    def open(cls, name: str, models: Models | None = None) -> Self:
        if not cls.exists(name):
            others = (
                f"Your stories: {', '.join(story_names()[:8])}." if story_names() else "Start it with: cuecard play"
            )
            raise CuecardError(f"There is no story called {name}. {others}")
        return cls(name, StoryFile.open(story_path(name)), models)

    @classmethod
    def open_or_start(cls, name: str, models: Models | None = None) -> Self:
        """A story that is new has no game until `choose_game`."""
        return cls.open(name, models) if cls.exists(name) else cls._start(name, models, None, {}, ())

    @classmethod
    def _start(
        cls, name: str, models: Models | None, seed: int | None, settings: Mapping[str, Any], setup: Sequence[Command]
    ) -> Self:
        seed = secrets.randbits(63) if seed is None else seed
        return cls(name, StoryFile.create(story_path(name), seed, settings, setup), models)

    @property
    def version(self) -> int:
        """The length of the log. Pass it back with a move, and the move is refused if the story has gone on."""
        return self._file.version

    @property
    def seat(self) -> str:
        """Whose view is shown unless another is asked for: the Director's only if a person directs."""
        return self._context.seat

    def view(self, seat: str | None = None) -> View:
        return self._context.view(self._seat(seat))

    def cards(self, seat: str | None = None) -> list[Card]:
        return self._file.cards(self._seat(seat))

    def script(self, last: int | None = None, seat: str | None = None) -> list[Happening]:
        """The story so far, or what its last few events showed."""
        return from_entries(self._file.script(last=last, seat=self._seat(seat)))

    def lines(self, source: str = PLAY, last: int | None = None) -> list[Line]:
        """The lines of play, or of a session or notes, oldest first."""
        return self._file.lines(source, last=last, seat=self.seat)

    def line(self, number: int | None = None, source: str = PLAY) -> Line:
        """A line as `recall` cites it, or else the latest one."""
        found = self.lines(source, last=1) if number is None else [self._file.line_at(source, number)]
        if not found or found[0] is None or not found[0].visible_to(self.seat):
            raise CuecardError("There is no such line. /recall gives the source and number of each line that it finds.")
        return found[0]

    def recall(self, query: str, limit: int = 5, seat: str | None = None) -> "list[Hit]":
        return self._context.search.recall(query, self._seat(seat), limit)

    def ask(self, question: str, seat: str | None = None) -> "Reply":
        """An answer with its evidence, or none if the story has not established it."""
        from assistant.asking import ask

        return ask(self._context, question, self._seat(seat))

    def add(
        self,
        path: Path,
        *more: Path,
        notes: bool = False,
        secret: bool = False,
        names: Sequence[str] = (),
        language: str = "en",
        speakers: int | None = None,
        voices: Mapping[str, Path] | None = None,
    ) -> "Added":
        """Remember a file as a session or as lore, and propose cards for what it introduces.

        A changed version of a file that the story has is merged into it, and `undo` takes the merge back.
        `more` are a session's later parts. A recording is heard with `names` and the story's own, and its speakers
        are told apart given their number, a sample of each of their `voices`, or voices that the story remembers.
        """
        from assistant.scribe.adding import add_notes, add_session
        from assistant.speech.listening import Listening

        if notes and more:
            raise CuecardError("Only a session can be in parts. Add each file of notes by itself.")
        if notes:
            added = add_notes(self._context, path, secret=secret)
        else:
            listening = Listening(names, language, speakers, voices or {})
            added = add_session(self._context, [path, *more], listening, secret=secret)
        if UNGLEANED in added.source.origin:
            self._glean(next(each for each in self._file.sources() if each.name == added.source.name))
        return added

    def exchanges(self, last: int = 5) -> list[dict[str, Any]]:
        """The last few calls to a model, oldest first, of the 300 that are kept. They can hold secrets."""
        return self._file.exchanges(last)

    def sessions(self) -> list[str]:
        """The names of the recorded sessions, oldest first."""
        return [each.name for each in self._visible_sources() if each.kind == "session"]

    def edit_line(self, line: int, text: str) -> None:
        """Reword a line, given its id. The dice stand, and `undo` takes the edit back."""
        self._visible_line(line)
        self._file.edit_line(line, text=text)

    def share(self, source: str, *, shared: bool = True) -> None:
        """Show a session or notes to the players, or hide them. The cards and facts that came from them follow.

        A line that is secret by itself stays so.
        """
        self._check_directing()
        self._file.set_source_audience(source, PUBLIC if shared else only())

    def share_line(self, line: int, *, shared: bool = True) -> None:
        """Keep one line from the players, given its id, or let it follow the rest of its session or notes again."""
        self._check_directing()
        self._file.set_line_audience(line, PUBLIC if shared else only())

    def close(self) -> None:
        self._context.close()
        self._file.close()
        if self._own_models:
            self._context.models.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _check_directing(self) -> None:
        if self.seat != DIRECTOR:
            raise CuecardError("Only a person who directs can share or hide that, and Cuecard directs this story.")

    def _visible_sources(self) -> list[Source]:
        return [each for each in self._file.sources() if can_see(self.seat, each.audience)]

    def _visible_line(self, line: int) -> Line:
        if (found := self._file.line(line)) is None or not found.visible_to(self.seat):
            raise CuecardError(NO_SUCH_LINE)
        return found

    def _glean(self, source: Source) -> None:
        commands = proposals(self._context, source)
        # Under the lock, because play may be going on, or another program adding the same file.
        with self._file.database.writing():
            if source.origin in (each.origin for each in self._file.sources() if each.name == source.name):
                self._file.apply_all(commands, self.version)
                origin = {key: kept for key, kept in source.origin.items() if key != UNGLEANED}
                self._file.extend_source(source.name, [], origin)

    def _seat(self, seat: str | None) -> str:
        if seat is None:
            return self.seat
        seats = self._file.spell(list(self._file.state.seats.values()))
        for each in seats:
            if seat.casefold() in (each.id, each.name.casefold()):
                return each.id
        raise CuecardError(f"There is no such seat. The seats are: {', '.join(each.name for each in seats)}.")
