"""The Story API: everything that the terminal, the browser and the evals do goes through here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

import rules_core
from assistant.backups import Backups
from assistant.cards.keeping import Keeper
from assistant.director.casting import Extra, cast_extra
from assistant.director.directing import Director
from assistant.director.outcomes import again, as_written, reveal
from assistant.director.premise import check_premise, treatment_from
from assistant.director.previously import previously
from assistant.director.reading import answered_by, read, reading_line
from assistant.director.suggesting import Suggestion, suggest
from assistant.director.yes_or_no import Odds, consult
from assistant.erasing import STILL_HELD, Erasing
from assistant.exporting import Exporting
from assistant.happenings import Happening, from_entries
from assistant.models.loaded import Models
from assistant.orders import Order, give, standing
from assistant.reacting import Reaction, Step, play_on, reaction
from assistant.recapping import Recapping
from assistant.renaming import Renaming
from assistant.shelf import find_treatment
from prompts.treatment import Lead, Rating, Treatment
from rules_core.card_edits import StrikeCard
from rules_core.decisions import Command, Decision
from rules_core.errors import CuecardError
from rules_core.game import Rule
from rules_core.table import DIRECTOR, Table
from rules_core.views import Outline


@dataclass(frozen=True)
class _Read:
    """The latest description that was read, kept so that the reading can be corrected."""

    state: Table
    version: int
    decision: Decision
    command: Command


def _seating(plan: Treatment, game: str | None, director: str, dice: str, writers: Sequence[str]) -> list[Command]:
    setup = {"game": game or plan.game, "director": director, "dice": dice}
    return [
        *(Command(seat=DIRECTOR, move="add_writer", values={"name": writer}) for writer in writers),
        Command(seat=DIRECTOR, move="choose_game", values=setup),
        *(Command(seat=DIRECTOR, move="add_card", values=card.model_dump()) for card in plan.cards),
    ]


def _plan(
    treatment: str | None,
    premise: str | None,
    game: str | None,
    models: Models,
    seed: int | None,
    log: Callable[[dict[str, Any]], None],
) -> Treatment:
    if premise is None:
        return find_treatment(treatment, game)
    premise = check_premise(premise, treatment)
    if models.capable and models.chat:
        models.chat.on_exchange = lambda exchange: log(asdict(exchange))
    return treatment_from(premise, models, seed)


class Story(Exporting, Recapping, Renaming, Erasing, Backups):
    """One story. Methods that play are generators: nothing happens until they are iterated.

    Each move is saved before it is yielded, so stopping at any point loses nothing; `resume` carries on from there.
    """

    _read: _Read | None = None

    @classmethod
    def create(
        cls,
        name: str,
        models: Models | None = None,
        *,
        game: str | None = None,
        treatment: str | None = None,
        premise: str | None = None,
        seed: int | None = None,
        director: str = "assistant",
        dice: str = "seeded",
        writers: Sequence[str] = ("You",),
    ) -> Self:
        """`treatment` is a bundled one's name or a TOML file's path. The game defaults to the treatment's.

        Given a one-line `premise` instead, a treatment is made from that.
        """
        exchanges: list[dict[str, Any]] = []  # there is no story file to log them in yet
        with nullcontext(models) if models else Models() as planning:
            plan = _plan(treatment, premise, game, planning, seed, exchanges.append)
        setup = _seating(plan, game, director, dice, writers)
        story = cls._start(name, models, seed, {"treatment": plan.model_dump()}, setup)
        for each in exchanges:
            story._file.log_exchange(each)
        return story

    def choose_game(
        self,
        *,
        game: str | None = None,
        treatment: str | None = None,
        premise: str | None = None,
        director: str = "assistant",
        dice: str = "seeded",
        writers: Sequence[str] = ("You",),
    ) -> None:
        """Sit down to play a story that began as recordings or notes."""
        plan = _plan(treatment, premise, game, self._desk.models, None, self._file.log_exchange)
        with self._file.database.writing():
            self._file.apply_all(_seating(plan, game, director, dice, writers), self.version)
            self._file.set_setting("treatment", plan.model_dump())

    @property
    def treatment(self) -> Treatment:
        return self._desk.treatment

    def pending(self) -> list[Decision]:
        """The open decisions of the people at the table."""
        state = self._file.state
        return self._file.spell([each for each in rules_core.pending(state) if not state.seats[each.seat].assistant])

    def actions(self, seat: str | None = None) -> list[Decision]:
        """The optional moves of one seat, or of every person at the table."""
        state = self._file.state
        seats = [self._seat(seat)] if seat else [each.id for each in state.seats.values() if not each.assistant]
        return self._file.spell([action for each in seats for action in rules_core.actions(state, each)])

    def rules(self) -> dict[str, Rule]:
        return dict(rules_core.rules(self._file.state))

    def ready_leads(self) -> list[Lead]:
        """The treatment's leads that nobody plays yet."""
        taken = {character.name for character in self.view().characters}
        return [lead for lead in self.treatment.leads if lead.name not in taken]

    def lead_sheet(self, lead: Lead) -> dict[str, Any]:
        if lead.sheet and self.treatment.game == self._file.state.game:
            return {"name": lead.name, **lead.sheet}
        outline = Outline(rank="lead", **lead.model_dump(include={"name", "traits", "gear", "drive", "flaw"}))
        return rules_core.draft(self._file.state, outline)

    def extra(self, text: str) -> Extra:
        """Propose a character or a group, with a legal sheet that is sized to the leads. Nothing is recorded."""
        return cast_extra(self._desk, text)

    def resume(self) -> Iterator[Happening]:
        """Let the assistant play until a person has to decide."""
        return self._after_move(())

    def play(self, command: Command, version: int | None = None) -> Iterator[Happening]:
        """Make a person's move, and play on. A refused move changes nothing."""
        version = self.version if version is None else version
        happenings = self._desk.apply(self._director.prepare(command), version, follows=False)
        if command.move == StrikeCard.name:
            self._file.strike_card(command.values["card"])
            happenings.append(Happening(type="notice", text=STILL_HELD))
        return self._after_move(happenings)

    def describe(self, decision: Decision, text: str, version: int | None = None) -> Iterator[Happening]:
        """Answer a decision in prose. The reading fills in its other fields, and `fix` can correct it."""
        version = self.version if version is None else version
        # Whatever the core would refuse is refused before a model spends time on it.
        with self._desk.plain_refusals():
            rules_core.decide(self._file.state, decision.answer(text=text), self._file.dice)
        command = read(self._desk, decision, text)
        yield from self._play_reading(answered_by(self._desk, decision, command), command, version)

    @property
    def last_reading(self) -> tuple[Decision, Command] | None:
        return (self._read.decision, self._read.command) if self._read else None

    def fix(self, changes: Mapping[str, Any]) -> Iterator[Happening]:
        """Take back the last description and play it again with some fields changed. The dice fall the same way."""
        last = self._read
        if last is None:
            raise CuecardError("There is no reading to correct. Use /undo, and describe it again.")
        command = last.command.but(values={**last.command.values, **changes})
        with self._desk.plain_refusals():
            rules_core.decide(last.state, command, self._file.dice)
        while self._file.script(after=last.version, last=1):
            self._file.undo(self.version)
        yield from self._play_reading(last.decision, command, self.version)

    def delegate(self, decision: Decision, version: int | None = None, *, follows: bool = False) -> Iterator[Happening]:
        """Take a decision's defaults, with the assistant writing any words. If it `follows`, undo skips over it."""
        version = self.version if version is None else version
        return self._after_move(self._director.make(decision.answer(), version, follows=follows))

    def reaction(self) -> Reaction | None:
        """The first pending decision and those that follow it as one card, when that saves a question."""
        return reaction(self._desk)

    def react(self, card: Reaction, answer: str, version: int | None = None) -> Iterator[Happening]:
        """Give one of a card's whole answers. One undo takes all of it back."""
        first, *rest = card.steps(answer)
        version = self.version if version is None else version
        return self._after_move(self._director.make(first.command, version, follows=False), rest)

    def suggest(self, text: str = "", result: str | None = None) -> list[Suggestion]:
        """Three outcomes for the open roll, or else for `text` with this result. Nothing is rolled or recorded."""
        return suggest(self._desk, text, result)

    def take(self, suggestion: Suggestion) -> Iterator[Happening]:
        """Apply a suggestion, spend and all, as one move."""
        if not suggestion.commands:
            raise CuecardError(
                "No outcome is waiting to be written, so there is nothing to apply that to. Just tell it."
            )
        entries = self._file.apply_all(suggestion.commands, suggestion.version)
        happenings = from_entries(self._file.visible(entries, self.seat))
        return self._after_move([*as_written(happenings), *reveal(self._desk, suggestion.reveals, happenings)])

    def again(self) -> Iterator[Happening]:
        """Tell the latest outcome in new words. The dice stand."""
        return again(self._desk)

    def oracle(self, question: str, odds: Odds = "even") -> list[Happening]:
        """Settle a yes-or-no question about something that nobody owns."""
        return consult(self._desk, question, odds)

    def previously(self) -> list[Happening]:
        return previously(self._desk)

    def set_limits(self, rating: Rating | None = None, excluded: Sequence[str] | None = None) -> None:
        """Change the rating, or the topics that the assistant keeps out of what it writes."""
        changes = {name: value for name, value in (("rating", rating), ("excluded", excluded)) if value is not None}
        try:
            treatment = Treatment.model_validate(self.treatment.model_dump() | changes)
        except ValidationError:
            raise CuecardError("Give a rating of G, PG, PG-13 or R, and each topic in a few words.") from None
        self._file.set_setting("treatment", treatment.model_dump())

    def orders(self) -> list[Order]:
        return standing(self._desk)

    def give_order(self, kind: str, *, always: bool) -> None:
        """Have a kind of decision always take its default from the next `resume` or move on, or be asked again."""
        give(self._desk, kind, always)

    def undo(self, version: int | None = None) -> list[Happening]:
        """Take back the last edit, or the last move and all that came of it, and return what was taken back."""
        version = self.version if version is None else version
        if label := self._file.undo_edit(version):
            return [Happening(type="edit", text=f"{label}.")]
        cancelled = self._file.undo(version, self.seat)
        if self._read and not self._file.script(after=self._read.version, last=1):
            self._read = None
        return from_entries(cancelled)

    def hear(self, recording: Path) -> str:
        """The words of one spoken line. The story's names steer recognition."""
        names = [character.name for character in self.view().characters if character.present]
        names += [card.name for card in reversed(self.cards())]
        return self._desk.models.transcriber.say(recording, names)

    @cached_property
    def _director(self) -> Director:
        return Director(self._desk)

    @cached_property
    def _keeper(self) -> Keeper:
        return Keeper(self._desk)

    def _play_reading(self, decision: Decision, command: Command, version: int) -> Iterator[Happening]:
        state = self._file.state
        happenings = self._desk.apply(self._director.prepare(command), version, follows=False)
        self._read = _Read(state, version, decision, command)
        happenings.insert(1, Happening(type="reading", text=reading_line(decision, command)))
        yield from self._after_move(happenings)

    def _after_move(self, happenings: Iterable[Happening], steps: Sequence[Step] = ()) -> Iterator[Happening]:
        """Show a move, play on, and only then write cards, so that nobody waits for them."""
        lines: list[Happening] = []

        def write_cards() -> Iterator[Happening]:
            """Also before a standing order ends the scene, while its speakers are still in the cast."""
            while lines:
                yield from self._keeper.follow(lines.pop(0))

        for happening in chain(happenings, play_on(self._desk, self._director, steps, write_cards)):
            yield happening
            if happening.line is not None:
                lines.append(happening)
                yield from self._keeper.check(happening)
        yield from write_cards()
