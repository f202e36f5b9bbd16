"""Saving how a description was read, and taking it back so that it can be read another way."""

from collections.abc import Sequence
from itertools import groupby

from assistant.context import Context
from assistant.happenings import Happening
from assistant.narrator.reading import Reading
from assistant.play.moves import ReadMove
from assistant.play.outcomes import WROTE
from memory.story_file import Entry
from memory.words import Line
from rules_core.behind_the_screen import SECRET_EVENTS
from rules_core.decisions import Command, Decision
from rules_core.errors import CuecardError, Remedy
from rules_core.frozen import Frozen

_SETTING = "last reading"


class _Saved(Frozen):
    """It holds references and ids, and no words: those are read from the line as it is now."""

    line: int
    version: int
    before: tuple[Command, ...]
    decision: Decision
    command: Command


def remember(context: Context, said: Happening, version: int, move: ReadMove, reading: Reading) -> None:
    assert said.line is not None
    values = {name: value for name, value in move.command.values.items() if name != "text"}
    context.file.save_reading(
        said.line, {"kind": reading.kind, "target": reading.target, "move": move.command.move, "values": values}
    )
    command = move.command.but(values=values, marks={})
    saved = _Saved(line=said.line, version=version, before=move.before, decision=move.decision, command=command)
    context.file.set_setting(_SETTING, saved.model_dump(mode="json"))


def last_reading(context: Context) -> tuple[_Saved, Line] | None:
    """None once its line has left the story."""
    saved = _Saved.model_validate(held) if (held := context.file.setting(_SETTING)) else None
    if saved is None or (line := context.file.line(saved.line)) is None:
        return None
    return saved.but(command=saved.command.but(values={"text": line.text, **saved.command.values})), line


def take_back(context: Context) -> tuple[ReadMove, Reading]:
    """Undo the latest description that was read, and all since, unless that would lose what a person wrote."""
    file = context.file
    if (last := last_reading(context)) is None:
        raise CuecardError("There is no reading to correct.", remedy=Remedy.UNDO_AND_DESCRIBE)
    saved, line = last
    first, *later = (
        list(entries) for _, entries in groupby(file.script(after=saved.version), lambda each: each.action)
    )
    others = (
        file.line(each.line)
        for entries in (first, *later)
        for each in entries
        if each.line not in (None, line.id) and each.line
    )
    if any(map(_by_a_person, later)) or any(each and each.edited for each in others):
        raise CuecardError("Correcting that reading would take back what you have written since. Undo that first.")
    while file.script(after=saved.version, last=1):
        file.undo(file.version)
    reading = file.reading(line.id) or {}
    return ReadMove(saved.before, saved.decision, saved.command), Reading(
        reading.get("kind", "other"), reading.get("target")
    )


def _by_a_person(action: Sequence[Entry]) -> bool:
    """Whether an action began with a person's words, or with their change to a card, tick of a clock or loose roll."""
    delegated = any(each.type == "marked" and each.data["marks"].get(WROTE) == action[0].seq - 1 for each in action)
    return not delegated and (action[0].line is not None or action[0].type.startswith(("card", "fact", *SECRET_EVENTS)))


def last_read_move(context: Context) -> tuple[Decision, Command] | None:
    """The decision that the latest description answered, and the command that it was read as."""
    last = last_reading(context)
    return (context.file.spell(last[0].decision), last[0].command) if last else None
