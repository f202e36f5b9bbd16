"""Rewording and erasing lines, and choosing who may see them."""

from assistant.context import Context
from memory import line_places
from memory.sources import NO_SUCH_LINE
from rules_core.audience import DIRECTOR, PUBLIC, only
from rules_core.errors import CuecardError


def edit_line(context: Context, line: int, text: str) -> None:
    _check_visible(context, line)
    context.file.edit_line(line, text=text)


def strike_line(context: Context, line: int) -> None:
    with context.file.database.write_transaction():
        _check_visible(context, line)
        context.file.strike_line(line)


def secret_lines(context: Context, source: str) -> set[int]:
    with context.file.database.read_transaction() as sql:
        visible = {line.id for line in context.file.lines(source, seat=context.seat)}
        return line_places.marked_secret(sql, source) & visible


def share_source(context: Context, source: str, *, shared: bool) -> None:
    _check_directing(context)
    context.file.set_source_audience(source, PUBLIC if shared else only())


def share_line(context: Context, line: int, *, shared: bool) -> None:
    _check_directing(context)
    context.file.set_line_audience(line, PUBLIC if shared else only())


def share_lines(context: Context, source: str, numbers: list[int], *, shared: bool) -> None:
    with context.file.editing("the change of who may see some lines"):
        for number in numbers:
            share_line(context, context.line_at(source, number).id, shared=shared)


def _check_visible(context: Context, line: int) -> None:
    if (found := context.file.line(line)) is None or not found.visible_to(context.seat):
        raise CuecardError(NO_SUCH_LINE)


def _check_directing(context: Context) -> None:
    if context.seat != DIRECTOR:
        raise CuecardError("Only a person who directs can share or hide that, and Cuecard directs this story.")
