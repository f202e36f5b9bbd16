"""The `play` command, and its loop."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Annotated, Literal

import typer

from assistant import CuecardError, Decision, Happening, Story
from assistant.cli.opening import start_host
from assistant.cli.options import AsJson, Model, StoryName, Whisper, listed
from assistant.cli.questions import Questions, SlashCommand
from assistant.cli.review import review
from assistant.cli.screen import Screen
from assistant.cli.sheets import status_line
from assistant.cli.slash import Slash
from assistant.cli.slash_prep import play_if_read_right
from assistant.host import drafts, forms, model_choice, settings, stories, tips
from assistant.host import play as moves
from assistant.host.drafts import Draft
from assistant.host.seats import OWNER, Seat
from assistant.host.types import STEP_BY_STEP, Line, Rating, Reaction

RECENT_EVENTS = 25


class PlayLoop:
    def __init__(self, seat: Seat, screen: Screen, auto: bool) -> None:
        self._seat, self._story = seat, seat.story
        self._screen = screen
        self._auto = auto
        self._questions = Questions(seat, screen, auto=auto)
        self._slash = Slash(seat, screen, self._questions)
        self._announced = -1
        self._stepwise_at: Line | None = None

    def run(self) -> None:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives input() a history and line editing, where there is one)
        story, screen = self._story, self._screen
        if not screen.as_json:
            screen.say(story.treatment.title or story.name, "bold")
            screen.say(f"{settings.premise(self._seat)}\n/help lists the commands.\n", "dim")
            if story.view().characters:
                screen.show_all([*story.previously(), *self._last_exchange()])
        try:
            while self._step():
                pass
        except (EOFError, KeyboardInterrupt) as stopped:
            if isinstance(stopped, EOFError):
                with suppress(KeyboardInterrupt):
                    screen.show_all(story.settle())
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
            moves.resume(self._seat, self._screen.show)
            version, pending = self._story.version, moves.pending(self._seat)
            if not pending:
                return self._story.version != before
            if self._auto and moves.take_default(self._seat, pending[0], version, self._screen.show):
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
        for each in self._story.actions(decision.seat) if decision.purpose == "enrol" else ():
            if each.purpose == "options":
                self._screen.say(f"/{each.move} changes the game's options, until a lead is chosen.", "dim")
        for tip in tips.due(self._seat, decision):
            self._screen.say(f"  Tip  {tip.term}. {tip.text} (/rules {tip.rule})", "blue")
        people = {seat.id: seat.name for seat in view.seats if not seat.assistant}
        self._screen.say(f"{people[decision.seat]}: " * (len(people) > 1) + decision.prompt, "bold cyan")
        self._announced = version

    def _react(self, reaction: Reaction, version: int) -> None:
        (answer,) = self._questions.command(reaction.card, {}).values.values()
        if answer == STEP_BY_STEP:
            self._stepwise_at = self._story.line()
        else:
            with self._stoppable():
                moves.react(self._seat, answer, version, self._screen.show)

    def _answer(self, decision: Decision, version: int) -> None:
        form = forms.form(decision)
        if not form.is_prose:
            moves.play(self._seat, self._questions.command(decision, {}), version, self._screen.show)
            return
        hint = f"(Enter leaves it to Cuecard{', ? gives suggestions' * form.may_suggest}) "
        text = self._questions.line(hint * form.may_delegate)
        if text == "?":
            raise SlashCommand("/suggest")
        if text:
            self._write(decision, text, version)
        elif form.may_delegate:
            with self._stoppable():
                moves.delegate(self._seat, decision, version, self._screen.show)
        else:
            raise CuecardError("That line was empty. Type what your character does, or /help.")

    def _write(self, decision: Decision, text: str, version: int) -> None:
        # Only a person at a terminal can be asked: a script's next line is its next move.
        confirm = not self._auto and not self._screen.as_json and sys.stdin.isatty()
        if confirm and decision.purpose == "describe" and decision.seat == "director":
            play_if_read_right(self._seat, self._screen, self._questions, decision, text, version)
            return
        write = partial(moves.write, self._seat, decision, text, version, partial(self._screen.show, typed=text))
        with self._stoppable():
            doubt = write(confirm=confirm)
        if doubt:
            self._screen.show(Happening(type="doubt", text=doubt))
            attack = self._questions.line("Yes or no").casefold() in ("y", "yes")
            with self._stoppable():
                write(attack=attack)

    @contextmanager
    def _stoppable(self) -> Iterator[None]:
        """While Cuecard writes, Ctrl-C stops the telling. A second one stops play."""

        def stop(*_: object) -> None:
            signal.signal(signal.SIGINT, before)
            moves.stop(self._seat)

        before = signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)


def play(
    name: StoryName,
    game: Annotated[str | None, typer.Option(help=f"For a new story: {' or '.join(stories.GAME_TITLES)}.")] = None,
    treatment: Annotated[
        str | None,
        typer.Option(help="For a new story: a bundled treatment, a TOML file, or a file or folder of notes."),
    ] = None,
    premise: Annotated[str | None, typer.Option(help="For a new story: your own idea, in one line.")] = None,
    sequel_to: Annotated[
        str | None,
        typer.Option(metavar="STORY", help="For a new story: go on from this one, perhaps with a --premise."),
    ] = None,
    lead: Annotated[str | None, typer.Option(help="A lead of your own, in one sentence.")] = None,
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
    setup = stories.checked(
        stories.Setup(
            game=game,
            treatment=treatment,
            premise=premise,
            director=director,
            dice=dice,
            writers=tuple(listed(writers)),
        )
    )
    with start_host(screen, model, whisper) as host:

        def reviewed(draft: Draft | None) -> Draft | None:
            if draft:
                review(draft, screen, auto=auto, directs=director == "human")
            return draft

        def drafted() -> Draft | None:
            return reviewed(drafts.new(host, setup.treatment, setup.premise, rating, [exclude or ""], lead))

        if Story.exists(name):
            seat = host.seat(name, OWNER)
        elif sequel_to:
            if treatment:
                raise CuecardError("A sequel starts from a premise or from its open threads. Leave out --treatment.")
            earlier = host.seat(sequel_to, OWNER)
            reviewed(draft := drafts.new_sequel(earlier, setup.premise))
            seat = drafts.create_sequel(host, earlier, name, draft)
        else:
            seat = stories.create(
                host, name, setup, seed=seed, rating=rating, excluded=[exclude or ""], draft=drafted()
            )
        _check_setup(seat, setup, drafted)
        if lead and not any(each.pitch == " ".join(lead.split()) for each in seat.story.treatment.leads):
            forms.draft_lead(seat, lead)
        if rating or exclude:
            seat.story.set_limits(rating, [*seat.story.treatment.excluded, exclude or ""])
        model_choice.load(host)
        PlayLoop(seat, screen, auto).run()


def _check_setup(seat: Seat, setup: stories.Setup, drafted: Callable[[], Draft | None]) -> None:
    """The flags choose the game of a story that has none, and must agree with one that has."""
    story, name = seat.story, seat.story.name
    if story.view().game is None:
        if not (setup.game or setup.treatment or setup.premise):
            games = " or --game ".join(stories.GAME_TITLES)
            raise CuecardError(f"{name} has no game yet. Choose one with --game {games}.")
        stories.choose_game(seat, setup, drafted())
    if setup.premise not in (None, story.treatment.premise):
        raise CuecardError(f"{name} has another premise. Leave out --premise, or use a new name.")
    if setup.game not in (None, story.view().game):
        raise CuecardError(f"{name} is a story of another game. Leave out --game, or use a new name.")
