"""Recorded sessions and notes: lines that come from outside the log."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from pydantic import computed_field

from memory.fingerprints import Fingerprint
from memory.words import PLAY, audience_text, plain, read_audience, read_line
from rules_core.audience import PUBLIC, Audience, narrowest, only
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
    secret: bool = False  # the Director's alone, whoever may see the rest of its source
    continues: bool = False  # it is the secret part of the paragraph that the line before came from
    original: tuple[str, str] | None = None  # the file's speaker and text, if a name in them has been changed
    filed: Fingerprint | None = None  # saves working it out again

    @property
    def words_in_file(self) -> tuple[str, str]:
        return self.original or (self.speaker, self.text)

    @property
    def fingerprint(self) -> Fingerprint:
        """Recognises this line when its file is added again, even if it has since been edited or struck."""
        return self.filed or Fingerprint.of(*self.words_in_file, self.secret)

    @property
    def digest(self) -> str:
        return self.fingerprint.digest

    def renamed(self, speaker: str, text: str) -> "NewLine":
        """In other words, but still recognised by the file's."""
        return self._replace(speaker=speaker, text=text, original=self.words_in_file, filed=self.fingerprint)


class Source(Frozen):
    name: str
    kind: SourceKind
    digest: str
    count: int  # the number of its last line
    audience: Audience
    origin: dict[str, Any]  # kept for whoever added it

    @computed_field  # type: ignore[prop-decorator]
    @property
    def secret(self) -> bool:
        return bool(self.audience)

    @property
    def is_live(self) -> bool:
        """Whether it is a session that is still being listened to."""
        return isinstance(self.origin.get("heard"), int) and any(
            part["tracks"] for part in self.origin.get("parts", ())[:1]
        )


def read(sql: Connection) -> list[Source]:
    rows = sql.execute("SELECT name, kind, digest, count, audience, origin FROM sources ORDER BY id").fetchall()
    return [
        Source(
            name=name,
            kind=kind,
            digest=digest,
            count=count,
            audience=read_audience(audience),
            origin=json.loads(origin),
        )
        for name, kind, digest, count, audience, origin in rows
    ]


def add(sql: Connection, source: Source, lines: Sequence[NewLine]) -> set[int]:
    """Returns the ids of the new lines."""
    if source.name in ("", *RESERVED, *(each.name for each in read(sql))):
        raise CuecardError(f"The name {source.name!r} is taken in this story. Choose another.")
    sql.execute(
        "INSERT INTO sources (name, kind, digest, count, audience, origin) VALUES (?, ?, ?, ?, ?, ?)",
        (
            source.name,
            source.kind,
            source.digest,
            source.count,
            audience_text(source.audience),
            json.dumps(source.origin),
        ),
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
    return {
        insert_line(sql, source, number, line, only() if line.secret else PUBLIC)
        for number, line in enumerate(lines, first)
    }


def insert_line(
    sql: Connection, source: Source, number: int, line: NewLine, own: Audience, *, struck: bool = False
) -> int:
    """Returns its id. Of a struck line, only the fingerprint is saved."""
    audiences = audience_text(narrowest(source.audience, own)), audience_text(own)
    said = ("", "") if struck else (plain(line.speaker), plain(line.text))
    row = sql.execute(
        "INSERT INTO lines (source, number, audience, own_audience, speaker, text, digest, starts, ends, doubtful, "
        "live, struck) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (source.name, number, *audiences, *said, line.digest, line.start, line.end, line.doubtful, not struck, struck),
    ).lastrowid
    assert row is not None
    return row


def remove(sql: Connection, name: str) -> set[int]:
    lines = _lines_of(sql, name)
    sql.execute("DELETE FROM sources WHERE name = ?", (name,))
    sql.execute("DELETE FROM recaps WHERE source = ?", (name,))
    # The rows stay, blank, because what was derived from a line keeps that line's audience.
    sql.execute(
        "UPDATE lines SET source = '', speaker = '', text = '', digest = NULL, live = 0, struck = 1 WHERE source = ?",
        (name,),
    )
    return lines


def set_audience(sql: Connection, name: str, audience: Audience) -> set[int]:
    """Returns the ids of the source's lines. One that has a narrower audience of its own keeps it."""
    lines = _lines_of(sql, name)
    sql.execute("UPDATE sources SET audience = ? WHERE name = ?", (audience_text(audience), name))
    for (own,) in sql.execute("SELECT DISTINCT own_audience FROM lines WHERE source = ?", (name,)).fetchall():
        sql.execute(
            "UPDATE lines SET audience = ? WHERE source = ? AND own_audience = ?",
            (audience_text(narrowest(audience, read_audience(own))), name, own),
        )
    return lines


def set_line_audience(sql: Connection, line_id: int, own: Audience) -> None:
    """A line is never seen more widely than its source."""
    if (line := read_line(sql, line_id)) is None:
        raise CuecardError(NO_SUCH_LINE)
    audience = narrowest(own, *(source.audience for source in read(sql) if source.name == line.source))
    sql.execute(
        "UPDATE lines SET audience = ?, own_audience = ? WHERE id = ?",
        (audience_text(audience), audience_text(own), line_id),
    )


def edit_line(sql: Connection, line_id: int, text: str | None, speaker: str | None, *, by_person: bool = True) -> bool:
    """Returns whether anything changed."""
    line = read_line(sql, line_id)
    if line is None:
        raise CuecardError(NO_SUCH_LINE)
    changed = False
    if text is not None and (text := plain(text).strip()) != line.text:
        limit = max(LONGEST_PROSE, 2 * len(line.text))  # An added line may be longer than a typed one.
        if not 0 < len(text) <= limit:
            raise CuecardError(f"Give the line 1 to {limit:,} characters. To remove it, strike it.")
        sql.execute("UPDATE lines SET text = ?, doubtful = 0, edited = ? WHERE id = ?", (text, by_person, line_id))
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
