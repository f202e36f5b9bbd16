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
from assistant.cli.screen import Screen, price_tag
from assistant.host import directing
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
    proposed, sheet = directing.extra(seat, text)
    _show(screen, proposed, sheet)
    price = f", for {price_tag(proposed.cost)}" * bool(proposed.cost)
    question = f"Bring into the scene{price}?" if proposed.enters else "Add to the cast?"
    if questions.line(f"{question} (yes or no)").casefold() in ("y", "yes"):
        directing.add_extra(seat, proposed.name, screen.show)
    elif not screen.as_json:
        screen.say("Not added.")


def _show(screen: Screen, proposed: Extra, sheet: dict[str, str]) -> None:
    if screen.as_json:
        fields = ("name", "game", "sheet", "look", "voice", "want")
        screen.json({"type": "extra", **{field: getattr(proposed, field) for field in fields}})
        return
    screen.say(proposed.name, "bold")
    for heading, entry in (proposed.notes | sheet).items():
        screen.say(f"  {heading}: {entry}")
