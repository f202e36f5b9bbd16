"""Recorded sessions and notes: lines that come from outside the log."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from memory.words import PLAY, plain, read_line
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_NAME, LONGEST_PROSE, Frozen

SourceKind = Literal["session", "notes"]

RESERVED = (PLAY, "cards")  # citations already use these
NO_SUCH_LINE = "There is no such line in the story. Find its source and number with recall."


class NewLine(NamedTuple):
    speaker: str
    text: str
    start: float | None = None
    end: float | None = None
    doubtful: bool = False


class Source(Frozen):
    name: str
    kind: SourceKind
    digest: str
    count: int  # the number of its last line
    secret: bool
    origin: dict[str, Any]  # kept for whoever added it

    @property
    def is_live(self) -> bool:
        """Whether it is a session that is still being listened to."""
        return isinstance(self.origin.get("heard"), int) and any(
            part["tracks"] for part in self.origin.get("parts", ())[:1]
        )


def read(sql: Connection) -> list[Source]:
    rows = sql.execute("SELECT name, kind, digest, count, secret, origin FROM sources ORDER BY id").fetchall()
    return [
        Source(name=name, kind=kind, digest=digest, count=count, secret=secret, origin=json.loads(origin))
        for name, kind, digest, count, secret, origin in rows
    ]


def add(sql: Connection, source: Source, lines: Sequence[NewLine]) -> set[int]:
    """Returns the ids of the new lines."""
    if source.name in ("", *RESERVED, *(each.name for each in read(sql))):
        raise CuecardError(f"The name {source.name!r} is taken in this story. Choose another.")
    sql.execute(
        "INSERT INTO sources VALUES (NULL, ?, ?, ?, ?, ?, ?)",
        (source.name, source.kind, source.digest, source.count, source.secret, json.dumps(source.origin)),
    )
    return _insert(sql, source, lines, 1)


def extend(sql: Connection, name: str, lines: Sequence[NewLine], origin: Mapping[str, Any]) -> set[int]:
    """Returns the ids of the new lines."""
    source = next((each for each in read(sql) if each.name == name), None)
    if source is None:
        raise CuecardError(f"The session {name} has been removed. Start another.")
    sql.execute(
        "UPDATE sources SET count = count + ?, origin = ? WHERE name = ?", (len(lines), json.dumps(origin), name)
    )
    return _insert(sql, source, lines, source.count + 1)


def _insert(sql: Connection, source: Source, lines: Sequence[NewLine], first: int) -> set[int]:
    sql.executemany(
        "INSERT INTO lines (source, number, secret, speaker, text, starts, ends, doubtful) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (source.name, number, source.secret, plain(speaker), plain(text), start, end, doubtful)
            for number, (speaker, text, start, end, doubtful) in enumerate(lines, first)
        ),
    )
    added = sql.execute("SELECT id FROM lines WHERE source = ? AND number >= ?", (source.name, first))
    return {line for (line,) in added}


def remove(sql: Connection, name: str) -> set[int]:
    lines = _lines_of(sql, name)
    sql.execute("DELETE FROM sources WHERE name = ?", (name,))
    sql.execute("DELETE FROM recaps WHERE source = ?", (name,))
    sql.execute("DELETE FROM lines WHERE source = ?", (name,))
    return lines


def hide(sql: Connection, name: str) -> set[int]:
    lines = _lines_of(sql, name)
    sql.execute("UPDATE sources SET secret = 1 WHERE name = ?", (name,))
    sql.execute("UPDATE lines SET secret = 1 WHERE source = ?", (name,))
    return lines


def edit_line(sql: Connection, line_id: int, text: str | None, speaker: str | None) -> bool:
    """Returns whether anything changed."""
    line = read_line(sql, line_id)
    if line is None:
        raise CuecardError(NO_SUCH_LINE)
    changed = False
    if text is not None and (text := plain(text).strip()) != line.text:
        limit = max(LONGEST_PROSE, 2 * len(line.text))  # An added line may be longer than a typed one.
        if not 0 < len(text) <= limit:
            raise CuecardError(f"Give the line 1 to {limit:,} characters. To remove it, strike it.")
        sql.execute("UPDATE lines SET text = ?, doubtful = 0 WHERE id = ?", (text, line_id))
        changed = True
    if speaker is not None and (speaker := " ".join(plain(speaker).split())) != line.speaker:
        if len(speaker) > LONGEST_NAME:
            raise CuecardError(f"That speaker's name is too long. Cut it to {LONGEST_NAME} characters or fewer.")
        sql.execute("UPDATE lines SET speaker = ? WHERE id = ?", (speaker, line_id))
        changed = True
    return changed


def _lines_of(sql: Connection, name: str) -> set[int]:
    names = [source.name for source in read(sql)]
    if name not in names:
        raise CuecardError(f"The story has no such source. It has: {', '.join(names) or 'none'}.")
    return {line for (line,) in sql.execute("SELECT id FROM lines WHERE source = ?", (name,))}
