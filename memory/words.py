"""The players' words, kept in rows of their own, and the references that stand for them in events."""

import re
from collections.abc import Callable
from functools import cache
from sqlite3 import Connection
from typing import Any, TypeVar, cast

from pydantic import BaseModel

from memory.database import Unreadable
from rules_core.frozen import Frozen

T = TypeVar("T")

PLAY = "play"

# The brackets are control characters, which `plain` drops, so nothing that a user types can be a reference.
# There are no letters inside, so a change of case leaves one whole.
_REFERENCE = re.compile("\x02([@#])([0-9]{1,18})\x03")
_TABLES = {"@": "names", "#": "lines"}

_LINE_BREAK = re.compile("\r\n?|[\v\f\x85]")
_CONTROL = re.compile(r"\x1b\[[0-9;?]*[A-Za-z~]|[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class Line(Frozen):
    """A line of the script. Its id is never reused; its number is its place among the live lines of its source."""

    id: int
    source: str
    number: int
    speaker: str
    text: str
    secret: bool


def plain(text: str) -> str:
    """Text that is safe to store and to print: no terminal codes, no control characters but newline."""
    spaced = _LINE_BREAK.sub("\n", text).replace("\t", " ")
    return _SURROGATE.sub("\ufffd", _CONTROL.sub("", spaced))


def rewrite(value: T, change: Callable[[str], str]) -> T:
    """A value with every string in it changed, however deep."""

    def walk(part: Any) -> Any:
        if isinstance(part, str):
            return change(part)
        if isinstance(part, BaseModel):
            changed = {name: new for name, old in vars(part).items() if (new := walk(old)) is not old}
            return part.model_copy(update=changed) if changed else part
        if isinstance(part, dict):
            return {walk(key): walk(item) for key, item in part.items()} if part else part
        if isinstance(part, list | tuple):
            return type(part)(map(walk, part)) if part else part
        return part

    return cast(T, walk(value))


def spell(sql: Connection, value: T) -> T:
    @cache
    def look_up(mark: str, row: str) -> str:
        found = sql.execute(f"SELECT text FROM {_TABLES[mark]} WHERE id = ?", (int(row),)).fetchone()
        if found is None:
            raise Unreadable
        return str(found[0])

    def expand(text: str) -> str:
        return _REFERENCE.sub(lambda match: look_up(match[1], match[2]), text) if "\x02" in text else text

    return rewrite(value, expand)


def lines_in(value: object) -> set[int]:
    """The ids of the lines that a value refers to."""
    found: set[int] = set()

    def note(text: str) -> str:
        found.update(int(row) for mark, row in _REFERENCE.findall(text) if mark == "#")
        return text

    rewrite(value, note)
    return found


def keep_name(sql: Connection, text: str) -> str:
    known = sql.execute("SELECT id FROM names WHERE text = ?", (text,)).fetchone()
    row = known[0] if known else sql.execute("INSERT INTO names (text) VALUES (?)", (text,)).lastrowid
    return f"\x02@{row}\x03"


def keep_line(sql: Connection, text: str, speaker: str, seat: str, action: int) -> str:
    last = sql.execute("SELECT max(number) FROM lines WHERE source = ? AND live", (PLAY,)).fetchone()[0]
    row = sql.execute(
        "INSERT INTO lines (source, number, speaker, text, seat, action) VALUES (?, ?, ?, ?, ?, ?)",
        (PLAY, (last or 0) + 1, speaker, text, seat, action),
    ).lastrowid
    return f"\x02#{row}\x03"


def hide_lines(sql: Connection, lines: set[int]) -> None:
    sql.executemany("UPDATE lines SET secret = 1 WHERE id = ?", [(line,) for line in lines])


def cancel_lines(sql: Connection, action: int) -> list[int]:
    cancelled = [line for (line,) in sql.execute("SELECT id FROM lines WHERE action = ? AND live", (action,))]
    sql.execute("UPDATE lines SET live = 0 WHERE action = ?", (action,))
    return cancelled


def read_lines(sql: Connection, source: str, last: int | None) -> list[Line]:
    rows = sql.execute(
        "SELECT id, number, speaker, text, secret FROM lines WHERE source = ? AND live ORDER BY number DESC LIMIT ?",
        (source, -1 if last is None else max(last, 0)),
    ).fetchall()
    return [
        Line(id=line, source=source, number=number, speaker=spell(sql, speaker), text=text, secret=secret)
        for line, number, speaker, text, secret in reversed(rows)
    ]
