"""The Story API: everything that the terminal, the browser and the evals do goes through here."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

import rules_core
from assistant.backups import Backups
from assistant.context import Usage
from assistant.erasing import STILL_HELD, Erasing
from assistant.exporting import Exporting
from assistant.happenings import Happening, from_entries
from assistant.limits import Limits, topics_in
from assistant.models.loaded import Models
from assistant.narrator.style import LONGEST_NOTE, Length, Style, style_of
from assistant.narrator.style import SETTING as STYLE_SETTING
from assistant.play import corrections
from assistant.play.oracle import Odds, consult
from assistant.play.orders import Order, give, standing
from assistant.play.outcomes import as_written, reveal
from assistant.play.prep.extras import Extra, cast_extra
from assistant.play.prep.premise import check_premise, treatment_from
from assistant.play.previously import previously
from assistant.play.reactions import Reaction, reaction
from assistant.play.suggestions import Suggestion, suggest
from assistant.play.turns import Turns
from assistant.recapping import Recapping
from assistant.renaming import Renaming
from assistant.shelf import find_treatment
from memory.words import plain
from prompts.treatment import Lead, Rating, Treatment
from rules_core.card_edits import StrikeCard
from rules_core.decisions import Command, Decision
from rules_core.errors import CuecardError
from rules_core.game import Rule
from rules_core.table import DIRECTOR
from rules_core.views import Outline


def _seating(plan: Treatment, game: str | None, director: str, dice: str, writers: Sequence[str]) -> list[Command]:
    setup = {"game": game or plan.game, "director": director, "dice": dice}
    cards = [card for card in plan.cards if Limits(plan).allow(f"{card.name}. {card.fact}")]
    return [
        *(Command(seat=DIRECTOR, move="add_writer", values={"name": writer}) for writer in writers),
        Command(seat=DIRECTOR, move="choose_game", values=setup),
        *(Command(seat=DIRECTOR, move="add_card", values=card.model_dump()) for card in cards),
    ]


def _limited(plan: Treatment, rating: Rating | None, excluded: Sequence[str] | None) -> Treatment:
    changes = {"rating": rating or plan.rating, "excluded": plan.excluded if excluded is None else topics_in(excluded)}
    try:
        return Treatment.model_validate(plan.model_dump() | changes)
    except ValidationError:
        raise CuecardError("Give a rating of G, PG, PG-13 or R, and each topic in a few words.") from None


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
        rating: Rating | None = None,
        excluded: Sequence[str] = (),
    ) -> Self:
        """`treatment` is a bundled one's name or a TOML file's path. The game defaults to the treatment's.

        Given a one-line `premise` instead, a treatment is made from that. `excluded` adds to its own topics.
        """
        exchanges: list[dict[str, Any]] = []  # there is no story file to log them in yet
        with nullcontext(models) if models else Models() as planning:
            plan = _plan(treatment, premise, game, planning, seed, exchanges.append)
        plan = _limited(plan, rating, [*plan.excluded, *excluded])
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
        plan = _plan(treatment, premise, game, self._context.models, None, self._file.log_exchange)
        plan = _limited(plan, None, [*plan.excluded, *self.treatment.excluded])
        with self._file.database.writing():
            self._file.apply_all(_seating(plan, game, director, dice, writers), self.version)
            self._file.set_setting("treatment", plan.model_dump())

    @property
    def treatment(self) -> Treatment:
        return self._context.treatment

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
        return cast_extra(self._context, text)

    def resume(self) -> Iterator[Happening]:
        """Let the assistant play until a person has to decide."""
        return self._turns.follow(self._turns.begin(None)[0])

    def play(self, command: Command, version: int | None = None) -> Iterator[Happening]:
        """Make a person's move, and play on. A refused move changes nothing."""
        happenings = self._turns.play(command, version)
        if command.move == StrikeCard.name:
            happenings.append(Happening(type="notice", text=STILL_HELD))
        return self._turns.follow(happenings)

    def describe(
        self,
        decision: Decision,
        text: str,
        version: int | None = None,
        *,
        confirm: bool = False,
        attack: bool | None = None,
    ) -> Iterator[Happening]:
        """Answer a decision in prose. The reading fills in its other fields, and `fix` can correct it.

        A question out of character yields an "answer" and is no move. With `confirm`, a line that may or may not be an
        attack yields a "doubt" and is no move: ask the player, and give the line again with their answer as `attack`.
        """
        return self._turns.describe(decision, text, version, attack=attack, confirm=confirm)

    @property
    def last_reading(self) -> tuple[Decision, Command] | None:
        last = corrections.last_reading(self._context)
        return (self._file.spell(last[0].decision), last[0].command) if last else None

    def fix(self, changes: Mapping[str, Any]) -> Iterator[Happening]:
        """Take back the last description and play it again with some fields changed. The dice fall the same way."""
        return self._turns.fix(changes)

    def delegate(self, decision: Decision, version: int | None = None, *, follows: bool = False) -> Iterator[Happening]:
        """Take a decision's defaults, with the assistant writing any words. If it `follows`, undo skips over it."""
        noted, version = self._turns.begin(version)
        return self._turns.follow(chain(noted, self._turns.director.make(decision.answer(), version, follows=follows)))

    def stop(self) -> None:
        """From another thread: end the telling that is under way. What was shown stays, and the move is finished."""
        self._turns.director.stop.set()

    def settle(self) -> list[Happening]:
        """Wait for the cards that a model is noting in the background, and save them. The next move does not wait."""
        self._turns.background.wait()
        return self._turns.save_notes()

    def reaction(self) -> Reaction | None:
        """The first pending decision and those that follow it as one card, when that saves a question."""
        return reaction(self._context)

    def react(self, card: Reaction, answer: str, version: int | None = None) -> Iterator[Happening]:
        """Give one of a card's whole answers. One undo takes all of it back."""
        first, *rest = card.steps(answer)
        noted, version = self._turns.begin(version)
        return self._turns.follow(chain(noted, self._turns.director.make(first.command, version, follows=False)), rest)

    def suggest(self, text: str = "", result: str | None = None) -> list[Suggestion]:
        """Three outcomes for the open roll, or else for `text` with this result. Nothing is rolled or recorded."""
        self._turns.director.stop.clear()
        return suggest(self._context, self._turns.director.narrator(), text, result)

    def take(self, suggestion: Suggestion) -> Iterator[Happening]:
        """Apply a suggestion, spend and all, as one move."""
        if not suggestion.commands:
            raise CuecardError(
                "No outcome is waiting to be written, so there is nothing to apply that to. Just tell it."
            )
        noted, version = self._turns.begin(suggestion.version)
        happenings = self._context.apply_all(suggestion.commands, version, follows=False)
        return self._turns.follow(
            [*noted, *as_written(happenings), *reveal(self._context, suggestion.reveals, happenings)]
        )

    def again(self, note: str = "") -> Iterator[Happening]:
        """Tell the latest outcome in new words, following a `note` such as "shorter". The dice stand."""
        return self._turns.again(note)

    def oracle(self, question: str, odds: Odds = "even") -> list[Happening]:
        """Settle a yes-or-no question about something that nobody owns."""
        return consult(self._context, question, odds)

    def previously(self) -> list[Happening]:
        return previously(self._context)

    def set_limits(self, rating: Rating | None = None, excluded: Sequence[str] | None = None) -> None:
        """Change the rating, or the topics that the assistant keeps out of what it writes."""
        self._file.set_setting("treatment", _limited(self.treatment, rating, excluded).model_dump())

    @property
    def style(self) -> Style:
        return style_of(self._context)

    def set_style(self, note: str | None = None, length: Length | None = None) -> None:
        """Change the standing note that the narrator is given, or the length: short, normal or long."""
        try:
            note = self.style.note if note is None else " ".join(plain(note).split())
            style = Style(note=note, length=length or self.style.length)
        except ValidationError:
            raise CuecardError(
                f"Give a length of short, normal or long, and a note of up to {LONGEST_NOTE} characters."
            ) from None
        self._file.set_setting(STYLE_SETTING, style.model_dump())

    @property
    def usage(self) -> Usage:
        """The calls and tokens that this story has used."""
        return self._context.usage

    def orders(self) -> list[Order]:
        return standing(self._context)

    def give_order(self, kind: str, *, always: bool) -> None:
        """Have a kind of decision always take its default from the next `resume` or move on, or be asked again."""
        give(self._context, kind, always)

    def undo(self, version: int | None = None) -> list[Happening]:
        """Take back the last edit, or the last move and all that came of it, and return what was taken back."""
        version = self._turns.current(version)
        if label := self._file.undo_edit(version):
            return [Happening(type="edit", text=f"{label}.")]
        cancelled = self._file.undo(version, self.seat)
        return from_entries(cancelled)

    def hear(self, recording: Path) -> str:
        """The words of one spoken line. The story's names steer recognition."""
        names = [character.name for character in self.view().characters if character.present]
        names += [card.name for card in reversed(self.cards())]
        return self._context.models.transcriber.say(recording, names)

    def close(self) -> None:
        if turns := vars(self).pop("_turns", None):
            turns.close()
        super().close()

    @cached_property
    def _turns(self) -> Turns:
        return Turns(self._context)
