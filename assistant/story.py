"""The Story API: everything that the terminal, the browser and the evals do goes through here."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import rules_core
from assistant.director.desk import Desk
from assistant.director.directing import Director
from assistant.director.extracting import new_cards
from assistant.director.reading import read, reading_line
from assistant.happenings import Happening, from_entries
from assistant.models.loaded import Models
from assistant.shelf import find_treatment, story_names, story_path
from memory.story_file import StoryFile
from prompts.treatment import Lead, Treatment
from rules_core.decisions import Command, Decision
from rules_core.errors import CuecardError
from rules_core.game import Rule
from rules_core.table import DIRECTOR, Card, Table
from rules_core.views import Outline, View

if TYPE_CHECKING:
    from memory.search import Hit


@dataclass(frozen=True)
class _Read:
    """The latest description that was read, kept so that the reading can be corrected."""

    state: Table
    version: int
    decision: Decision
    command: Command


class Story:
    """One story. Methods that play are generators: nothing happens until they are iterated.

    Each move is saved before it is yielded, so stopping at any point loses nothing; `resume` carries on from there.
    """

    def __init__(self, name: str, file: StoryFile, models: Models | None) -> None:
        self.name = name
        self._file = file
        self._own_models = models is None
        self._desk = Desk(file, models or Models())
        self._read: _Read | None = None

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
    def create(
        cls,
        name: str,
        models: Models | None = None,
        *,
        game: str | None = None,
        treatment: str | None = None,
        seed: int | None = None,
        director: str = "assistant",
        dice: str = "seeded",
        writers: Sequence[str] = ("You",),
    ) -> Self:
        """`treatment` is a bundled one's name or a TOML file's path. The game defaults to the treatment's."""
        plan = find_treatment(treatment, game)
        setup = {"game": game or plan.game, "director": director, "dice": dice}
        commands = [
            *(Command(seat=DIRECTOR, move="add_writer", values={"name": writer}) for writer in writers),
            Command(seat=DIRECTOR, move="choose_game", values=setup),
            *(Command(seat=DIRECTOR, move="add_card", values=card.model_dump()) for card in plan.cards),
        ]
        seed = secrets.randbits(63) if seed is None else seed
        return cls(name, StoryFile.create(story_path(name), seed, {"treatment": plan.model_dump()}, commands), models)

    @property
    def version(self) -> int:
        """The length of the log. Pass it back with a move, and the move is refused if the story has gone on."""
        return self._file.version

    @property
    def treatment(self) -> Treatment:
        return self._desk.treatment

    @property
    def seat(self) -> str:
        """Whose view is shown unless another is asked for: the Director's only if a person directs."""
        return self._desk.seat

    def view(self, seat: str | None = None) -> View:
        return self._desk.view(self._seat(seat))

    def pending(self) -> list[Decision]:
        """The open decisions of the people at the table."""
        state = self._file.state
        return self._file.spell([each for each in rules_core.pending(state) if not state.seats[each.seat].assistant])

    def actions(self, seat: str | None = None) -> list[Decision]:
        """The optional moves of one seat, or of every person at the table."""
        state = self._file.state
        seats = [self._seat(seat)] if seat else [each.id for each in state.seats.values() if not each.assistant]
        return self._file.spell([action for each in seats for action in rules_core.actions(state, each)])

    def cards(self, seat: str | None = None) -> list[Card]:
        return self._file.cards(self._seat(seat))

    def rules(self) -> dict[str, Rule]:
        return dict(rules_core.rules(self._file.state))

    def script(self, last: int | None = None, seat: str | None = None) -> list[Happening]:
        """The story so far, or what its last few events showed."""
        return from_entries(self._file.script(last=last), secrets=self._seat(seat) == DIRECTOR)

    def ready_leads(self) -> list[Lead]:
        """The treatment's leads that nobody plays yet."""
        taken = {character.name for character in self.view().characters}
        return [lead for lead in self.treatment.leads if lead.name not in taken]

    def lead_sheet(self, lead: Lead) -> dict[str, Any]:
        if lead.sheet and self.treatment.game == self._file.state.game:
            return {"name": lead.name, **lead.sheet}
        outline = Outline(rank="lead", **lead.model_dump(include={"name", "traits", "gear", "drive", "flaw"}))
        return rules_core.draft(self._file.state, outline)

    def resume(self) -> Iterator[Happening]:
        """Let the assistant play until a person has to decide."""
        return self._director.play_on()

    def play(self, command: Command, version: int | None = None) -> Iterator[Happening]:
        """Make a person's move, and play on. A refused move changes nothing."""
        version = self.version if version is None else version
        happenings = self._desk.apply(self._director.name_effect(command), version, follows=False)
        return self._after_move(happenings)

    def describe(self, decision: Decision, text: str, version: int | None = None) -> Iterator[Happening]:
        """Answer a decision in prose. The reading fills in its other fields, and `fix` can correct it."""
        version = self.version if version is None else version
        # Whatever the core would refuse is refused before a model spends time on it.
        rules_core.decide(self._file.state, decision.answer(text=text), self._file.dice)
        yield from self._play_reading(decision, read(self._desk, decision, text), version)

    @property
    def last_reading(self) -> tuple[Decision, Command] | None:
        return (self._read.decision, self._read.command) if self._read else None

    def fix(self, changes: Mapping[str, Any]) -> Iterator[Happening]:
        """Take back the last description and play it again with some fields changed. The dice fall the same way."""
        last = self._read
        if last is None:
            raise CuecardError("There is no reading to correct. Use /undo, and describe it again.")
        command = last.command.but(values={**last.command.values, **changes})
        try:
            rules_core.decide(last.state, command, self._file.dice)
        except CuecardError as error:
            error.args = self._file.spell(error.args)
            raise
        while self._file.script(after=last.version, last=1):
            self._file.undo(self.version)
        yield from self._play_reading(last.decision, command, self.version)

    def delegate(self, decision: Decision, version: int | None = None, *, follows: bool = False) -> Iterator[Happening]:
        """Take a decision's defaults, with the assistant writing any words. If it `follows`, undo skips over it."""
        version = self.version if version is None else version
        yield from self._director.make(decision.answer(), version, follows=follows)
        yield from self.resume()

    def undo(self, version: int | None = None) -> list[Happening]:
        """Take back the last move and all that came of it, and return what was taken back."""
        cancelled = self._file.undo(self.version if version is None else version)
        if self._read and not self._file.script(after=self._read.version, last=1):
            self._read = None
        return from_entries(cancelled, secrets=self.seat == DIRECTOR)

    def hear(self, recording: Path) -> str:
        """The words of one spoken line. The story's names steer recognition."""
        names = [character.name for character in self.view().characters if character.present]
        names += [card.name for card in reversed(self.cards())]
        return self._desk.models.transcriber.say(recording, names)

    def recall(self, query: str, limit: int = 5, seat: str | None = None) -> "list[Hit]":
        return self._desk.search.recall(query, self._seat(seat), limit)

    def close(self) -> None:
        self._desk.close()
        self._file.close()
        if self._own_models:
            self._desk.models.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _director(self) -> Director:
        return Director(self._desk)

    def _seat(self, seat: str | None) -> str:
        if seat is None:
            return self.seat
        seats = self._file.spell(list(self._file.state.seats.values()))
        for each in seats:
            if seat.casefold() in (each.id, each.name.casefold()):
                return each.id
        raise CuecardError(f"There is no such seat. The seats are: {', '.join(each.name for each in seats)}.")

    def _play_reading(self, decision: Decision, command: Command, version: int) -> Iterator[Happening]:
        state = self._file.state
        happenings = self._desk.apply(command, version, follows=False)
        self._read = _Read(state, version, decision, command)
        happenings.insert(1, Happening(type="reading", text=reading_line(decision, command)))
        yield from self._after_move(happenings)

    def _after_move(self, happenings: list[Happening]) -> Iterator[Happening]:
        yield from happenings
        yield from self.resume()
        for said in happenings:
            if said.line is not None:
                for command in new_cards(self._desk, said):
                    yield from self._desk.apply(command, self.version, follows=True)
