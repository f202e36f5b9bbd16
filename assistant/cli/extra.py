"""The `extra` command, and `/extra` in play."""

from typing import Annotated

import typer

from assistant import Extra
from assistant.cli.opening import opened
from assistant.cli.options import (
    AsJson,
    Model,
    StoryName,
)
from assistant.cli.questions import Questions
from assistant.cli.screen import Screen
from assistant.host import directing, play
from assistant.host.seats import Seat


def extra(
    name: StoryName,
    text: Annotated[str, typer.Argument(metavar="TEXT", help='Who they are, as in "three dock thugs with hooks".')],
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Propose an extra, a group or a supporting character, with a legal sheet. Nothing is recorded."""
    screen = Screen(as_json)
    with opened(name, screen, model) as seat:
        _show(screen, *directing.extra(seat, text))


def offer_extra(seat: Seat, screen: Screen, questions: Questions, text: str) -> None:
    version, (proposed, sheet) = seat.story.version, directing.extra(seat, text)
    _show(screen, proposed, sheet)
    if questions.line("Add to the cast? (yes or no)").casefold() in ("y", "yes"):
        play.play(seat, proposed.enrolment, version, screen.show)
    elif not screen.as_json:
        screen.say("Not added.")


def _show(screen: Screen, proposed: Extra, sheet: dict[str, str]) -> None:
    if screen.as_json:
        screen.json({"type": "extra", "name": proposed.name, "game": proposed.game, "sheet": proposed.sheet})
        return
    screen.say(proposed.name, "bold")
    for heading, entry in sheet.items():
        screen.say(f"  {heading}: {entry}")
