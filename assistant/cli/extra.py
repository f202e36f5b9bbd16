"""The `extra` command, and `/extra` in play."""

from typing import Annotated, Any

import typer

from assistant.cli.options import Model
from assistant.cli.questions import Questions
from assistant.cli.screen import Screen
from assistant.director.casting import Extra
from assistant.models.loaded import Models
from assistant.story import Story


def extra(
    name: Annotated[str, typer.Argument(metavar="STORY", help="The story's name.")],
    text: Annotated[str, typer.Argument(metavar="TEXT", help='Who they are, as in "three dock thugs with hooks".')],
    model: Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Propose an extra, a group or a supporting character, with a legal sheet. Nothing is recorded."""
    screen = Screen(as_json)
    with Models(model, progress=screen.progress) as models, Story.open(name, models) as story:
        _show(screen, story.extra(text))


def offer_extra(story: Story, screen: Screen, questions: Questions, text: str) -> None:
    version, proposed = story.version, story.extra(text)
    _show(screen, proposed)
    if questions.line("Add to the cast? (yes or no)").casefold() in ("y", "yes"):
        screen.show(story.play(proposed.enrolment, version))
    elif not screen.as_json:
        screen.say("Not added.")


def _show(screen: Screen, proposed: Extra) -> None:
    if screen.as_json:
        screen.json({"type": "extra", "name": proposed.name, "game": proposed.game, "sheet": proposed.sheet})
        return
    screen.say(proposed.name, "bold")
    for heading, value in proposed.sheet.items():
        if value and heading != "name" and (heading, value) != ("count", 1):
            screen.say(f"  {heading.capitalize()}: {_written(value)}")


def _written(value: Any) -> str:
    """Any game's sheet: a list is its entries, and an entry is its first value with the others in brackets."""
    if isinstance(value, list):
        return "; ".join(map(_written, value))
    if isinstance(value, dict):
        first, *others = (_written(each) for each in value.values() if each)
        return f"{first} ({'; '.join(others)})" if others else first
    return "yes" if value is True else str(value).replace("_", " ")
