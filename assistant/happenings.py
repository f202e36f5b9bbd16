"""What a shell shows as a story unfolds."""

from typing import Any

from pydantic import Field

from memory.story_file import Entry
from rules_core.frozen import Frozen

PROSE = ("opening", "description", "outcome", "narration")


class Happening(Frozen):
    """One thing to show.

    `type` is one of PROSE for a line of the script, or the name of a rules event, whose `text` gives the mechanics.
    These are shown but never recorded: "reading", "recalled", "notice", "touched" (another player's card),
    "continuity" (a warning), and "sentence", which is a piece of the prose that will follow it whole.
    """

    type: str
    text: str
    seat: str | None = None
    actor: str | None = None
    line: int | None = None
    by_assistant: bool = False  # known only as a line is written
    data: dict[str, Any] = Field(default_factory=dict)


def from_entries(entries: list[Entry], *, secrets: bool) -> list[Happening]:
    shown = []
    for entry in entries:
        if entry.secret and not secrets:
            continue
        if entry.line is not None:
            said = entry.data
            shown.append(
                Happening(
                    type=said["kind"], text=said["text"], seat=said["seat"], actor=said.get("actor"), line=entry.line
                )
            )
        elif entry.told:
            shown.append(Happening(type=entry.type, text=entry.told[0].upper() + entry.told[1:], data=entry.data))
    return shown
