"""The commands for backups and branches."""

from typing import Annotated

import typer

from assistant import Story
from assistant.cli.opening import opened
from assistant.cli.options import AsJson, StoryName
from assistant.cli.screen import Screen
from assistant.host import stories


def backups(name: StoryName, as_json: AsJson = False) -> None:
    """List a story's automatic backups, newest first."""
    screen, found = Screen(as_json), Story.backups(name)
    if as_json:
        screen.json({"backups": [{**vars(each), "made": each.made.isoformat()} for each in found]})
        return
    for each in found:
        size = "damaged" if each.events is None else f"{each.events:,} events"
        screen.say(f"{each.id:>5}  {each.made.astimezone():%Y-%m-%d %H:%M}  {size:>14}  {each.reason}")
    screen.say("Go back to one with: cuecard restore STORY ID" if found else f"{name} has no backups yet.", "dim")


def restore(
    name: StoryName,
    backup: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="As `backups` lists it.", show_default="the newest sound one")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Go back to a backup. What it replaces is kept as another."""
    screen, restored = Screen(as_json), Story.restore_backup(name, backup)
    if as_json:
        screen.json(vars(restored))
    else:
        screen.say(restored.notice)


def branch(
    name: StoryName,
    new: Annotated[str, typer.Argument(metavar="NEW", help="The new story's name.")],
    scene: Annotated[int | None, typer.Option(help="Go back to the start of this scene.", show_default="now")] = None,
    as_json: AsJson = False,
) -> None:
    """Copy a story, to play on from now or from the start of a scene."""
    screen = Screen(as_json)
    with opened(name, screen) as seat:
        copy, events = stories.branch(seat, new, scene)
    if as_json:
        screen.json({"story": copy, "events": events})
    else:
        screen.say(f"{new} is a copy of {name} {f'at the start of scene {scene}' if scene else 'as it is now'}.")
