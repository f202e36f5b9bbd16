"""What a shell shows as a story unfolds."""

from typing import Any

from pydantic import Field

from memory.story_file import Entry
from rules_core.events import Die, staging
from rules_core.frozen import Frozen

PROSE = ("opening", "description", "outcome", "narration")


class Happening(Frozen):
    """One thing to show.

    `type` is one of PROSE for a line of the script, or the name of a rules event, whose `text` gives the mechanics.
    These are shown but never recorded: "reading", "recalled", "notice", "touched" (another player's card),
    "continuity" (a warning), "answer" (to a question out of character), "doubt" (whether a line is an attack),
    and "sentence", which is a piece of the prose that will follow it whole.
    """

    type: str
    text: str
    seat: str | None = None
    actor: str | None = None
    line: int | None = None
    by_assistant: bool = False  # known only as a line is written
    data: dict[str, Any] = Field(default_factory=dict)
    event: int | None = None  # its place in the log, if it is recorded
    dice: tuple[Die, ...] = ()
    setting: str = ""  # the place, if this opens a scene
    goal: str = ""  # likewise


def from_entries(entries: list[Entry]) -> list[Happening]:
    return [_mechanics(entry) if entry.line is None else _prose(entry) for entry in entries if entry.line or entry.told]


def _prose(entry: Entry) -> Happening:
    said = entry.data
    who = {"seat": said["seat"], "actor": said.get("actor")}
    return Happening(type=said["kind"], text=said["text"], **who, line=entry.line, event=entry.seq)


def _mechanics(entry: Entry) -> Happening:
    staged = staging(entry.type, entry.data)
    return Happening(
        type=entry.type,
        text=entry.told[0].upper() + entry.told[1:],
        data=entry.data,
        event=entry.seq,
        dice=staged.dice_cast(),
        setting=staged.setting(),
        goal=staged.scene_goal(),
    )
