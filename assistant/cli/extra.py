"""The `extra` command, and `/extra` in play."""

from typing import Annotated

import typer

from assistant.cli.options import (
    AsJson,
    Model,
    StoryName,
)
from assistant.cli.questions import Questions
from assistant.cli.screen import Screen
from assistant.models.loaded import Models
from assistant.play.prep.extras import Extra, sheet_in_words
from assistant.story import Story


def extra(
    name: StoryName,
    text: Annotated[str, typer.Argument(metavar="TEXT", help='Who they are, as in "three dock thugs with hooks".')],
    model: Model = None,
    as_json: AsJson = False,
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
    for heading, entry in sheet_in_words(proposed.sheet).items():
        screen.say(f"  {heading}: {entry}")
