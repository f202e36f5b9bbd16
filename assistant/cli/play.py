"""The `play` command, and its loop."""

import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import tee
from typing import Annotated, Any, Literal

import typer

from assistant.cli.options import AsJson, Model, StoryName, Whisper, listed
from assistant.cli.questions import Questions, SlashCommand
from assistant.cli.screen import Screen
from assistant.cli.sheets import status_line
from assistant.cli.slash import Slash
from assistant.happenings import Happening
from assistant.limits import Limits
from assistant.models.loaded import Models
from assistant.play.prep.premise import check_premise
from assistant.play.reactions import STEP_BY_STEP, Reaction
from assistant.shelf import find_treatment
from assistant.story import Story
from memory.story_file import Line
from prompts.treatment import Rating
from rules_core.decisions import Decision, Number
from rules_core.errors import CuecardError
from rules_core.games import GAMES

RECENT_EVENTS = 25


class Session:
    def __init__(self, story: Story, screen: Screen, auto: bool) -> None:
        self._story = story
        self._screen = screen
        self._auto = auto
        self._questions = Questions(story, screen)
        self._slash = Slash(story, screen, self._questions, auto)
        self._announced = -1
        self._stepwise_at: Line | None = None

    def run(self) -> None:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() a history and line editing, where there is one)
        story, screen = self._story, self._screen
        if not screen.as_json:
            screen.say(story.treatment.title or story.name, "bold")
            screen.say(f"{Limits(story.treatment).keep(story.treatment.premise)}\n/help lists the commands.\n", "dim")
            if story.view().characters:
                screen.show([*story.previously(), *self._last_exchange()])
        try:
            while self._step():
                pass
        except (EOFError, KeyboardInterrupt) as stopped:
            if isinstance(stopped, EOFError):
                with suppress(KeyboardInterrupt):
                    screen.show(story.settle())
            if not screen.as_json:
                screen.say(f'\nSaved. Carry on with: cuecard play "{story.name}"', "dim")

    def _last_exchange(self) -> list[Happening]:
        """From a person's latest description on, if that is recent."""
        people = {seat.id for seat in self._story.view().seats if not seat.assistant}
        recent = self._story.script(RECENT_EVENTS)
        starts = [index for index, each in enumerate(recent) if each.type == "description" and each.seat in people]
        return recent[max(starts, default=0) :]

    def _step(self) -> bool:
        before = self._story.version
        try:
            self._screen.show(self._story.resume())
            version, pending = self._story.version, self._story.pending()
            if not pending:
                return self._story.version != before
            if self._auto and self._take_default(pending[0], version):
                return True
        except CuecardError:
            if self._story.version == before:
                raise
            return True  # Another program may have made that move first.
        try:
            self._decide(pending[0], version)
        except CuecardError as error:
            self._screen.error(error)
        return True

    def _take_default(self, decision: Decision, version: int) -> bool:
        needs_dice = any(isinstance(field, Number) and field.default is None for field in decision.fields)
        if decision.purpose == "describe" or needs_dice:
            return False
        if decision.purpose != "enrol":
            self._screen.show(self._story.delegate(decision, version, follows=True))
        elif leads := self._story.ready_leads():
            self._screen.show(self._story.play(decision.answer(sheet=self._story.lead_sheet(leads[0])), version))
        else:
            return False
        return True

    def _decide(self, decision: Decision, version: int) -> None:
        # Step by step lasts until the next line of the script.
        stepwise = self._stepwise_at is not None and self._stepwise_at == self._story.line()
        reaction = None if stepwise else self._story.reaction()
        self._announce(reaction.card if reaction else decision, version)
        try:
            if reaction:
                self._react(reaction, version)
            else:
                self._answer(decision, version)
        except SlashCommand as typed:
            line = str(typed)
            # A slash command typed at one of another command's questions replaces it.
            while line:
                try:
                    self._slash.run(line)
                    line = ""
                except SlashCommand as another:
                    line = str(another)

    def _announce(self, decision: Decision, version: int) -> None:
        if self._screen.as_json:
            self._screen.json({"type": "decision", **decision.model_dump(mode="json")})
            return
        view = self._story.view()
        self._screen.say("")
        if decision.purpose == "describe" and version != self._announced:
            self._screen.say(status_line(view), "dim")
        people = {seat.id: seat.name for seat in view.seats if not seat.assistant}
        self._screen.say(f"{people[decision.seat]}: " * (len(people) > 1) + decision.prompt, "bold cyan")
        self._announced = version

    def _react(self, reaction: Reaction, version: int) -> None:
        (answer,) = self._questions.command(reaction.card, {}).values.values()
        if answer == STEP_BY_STEP:
            self._stepwise_at = self._story.line()
        else:
            self._show(self._story.react(reaction, answer, version))

    def _answer(self, decision: Decision, version: int) -> None:
        story = self._story
        if decision.purpose not in ("describe", "opening", "outcome"):
            self._screen.show(story.play(self._questions.command(decision, {}), version))
            return
        may_delegate = decision.purpose != "describe"
        may_suggest = decision.purpose == "outcome"
        hint = f"(Enter leaves it to Cuecard{', ? gives suggestions' * may_suggest}) "
        text = self._questions.line(hint * may_delegate)
        if text == "?":
            raise SlashCommand("/suggest")
        if text:
            self._write(decision, text, version)
        elif may_delegate:
            self._show(story.delegate(decision, version))
        else:
            raise CuecardError("That line was empty. Type what your character does, or /help.")

    def _write(self, decision: Decision, text: str, version: int) -> None:
        if decision.purpose != "describe":
            self._show(self._story.play(decision.answer(text=text), version), text)
            return
        # Only a person at a terminal can be asked: a script's next line is its next move.
        confirm = not self._auto and not self._screen.as_json and sys.stdin.isatty()
        shown = self._show(self._story.describe(decision, text, version, confirm=confirm), text)
        if any(each.type == "doubt" for each in shown):
            attack = self._questions.line("Yes or no").casefold() in ("y", "yes")
            self._show(self._story.describe(decision, text, version, attack=attack), text)

    def _show(self, happenings: Iterable[Happening], typed: str = "") -> list[Happening]:
        """While Cuecard writes, Ctrl-C stops the telling. A second one stops play."""

        def stop(*_: object) -> None:
            signal.signal(signal.SIGINT, before)
            self._story.stop()

        before, (shown, kept) = signal.signal(signal.SIGINT, stop), tee(happenings)
        try:
            self._screen.show(shown, typed)
        finally:
            signal.signal(signal.SIGINT, before)
        return list(kept)


def check_game(game: str) -> str:
    if game.casefold() not in GAMES:
        raise CuecardError(f"There is no such game. Choose {' or '.join(GAMES)}.")
    return game.casefold()


def play(
    name: StoryName,
    game: Annotated[str | None, typer.Option(help=f"For a new story: {' or '.join(GAMES)}.")] = None,
    treatment: Annotated[str | None, typer.Option(help="For a new story: a bundled treatment or a TOML file.")] = None,
    premise: Annotated[str | None, typer.Option(help="For a new story: your own idea, in one line.")] = None,
    seed: Annotated[int | None, typer.Option(help="For a new story: fixes the dice.")] = None,
    director: Annotated[Literal["assistant", "human"], typer.Option(help="For a new story.")] = "assistant",
    dice: Annotated[Literal["seeded", "table"], typer.Option(help="For a new story: table is real dice.")] = "seeded",
    writers: Annotated[str, typer.Option(help="For a new story: the players' names, with commas.")] = "You",
    rating: Annotated[
        Rating | None, typer.Option(help="How strong Cuecard's words may be.", case_sensitive=False)
    ] = None,
    exclude: Annotated[str | None, typer.Option(help="More topics to keep out of the story.")] = None,
    auto: Annotated[bool, typer.Option("--auto", help="Take every default, so each line is a description.")] = False,
    model: Model = None,
    whisper: Whisper = None,
    as_json: AsJson = False,
) -> None:
    """Play in the terminal, creating the story if it is new."""
    screen = Screen(as_json)
    game = game and check_game(game)
    premise = None if premise is None else check_premise(premise, treatment)
    with Models(model, whisper, screen.progress) as models:
        setup: dict[str, Any] = {"game": game, "treatment": treatment, "director": director, "dice": dice}
        setup["writers"] = listed(writers) or ["You"]
        setup["premise"] = premise
        if Story.exists(name):
            story = Story.open(name, models)
        else:
            # A mistake in the flags or a failed download must not leave a half-wanted story behind.
            find_treatment(treatment, game)
            _ = models.chat
            story = Story.create(name, models, seed=seed, rating=rating, excluded=[exclude or ""], **setup)
        with story:
            if story.view().game is None:
                if not (game or treatment or premise):
                    raise CuecardError(f"{name} has no game yet. Choose one with --game {' or --game '.join(GAMES)}.")
                story.choose_game(**setup)
            if premise not in (None, story.treatment.premise):
                raise CuecardError(f"{name} has another premise. Leave out --premise, or use a new name.")
            if game not in (None, story.view().game):
                raise CuecardError(f"{name} is a story of another game. Leave out --game, or use a new name.")
            if rating or exclude:
                story.set_limits(rating, [*story.treatment.excluded, exclude or ""])
            _ = models.chat, models.embedder
            Session(story, screen, auto).run()
