"""What the story knows of lines beyond their words, including lines that have left it."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from memory.words import PLAY, read_audience
from rules_core.audience import Audience


class Place(NamedTuple):
    number: int
    audience: Audience
    undone: bool  # a line of play that undo or a veto took back


def places(sql: Connection, ids: Iterable[int]) -> list[Place]:
    query = "SELECT number, audience, source = ? AND NOT live AND NOT struck FROM lines WHERE id = ?"
    rows = (sql.execute(query, (PLAY, id_)).fetchone() for id_ in ids)
    return [Place(number, read_audience(audience), bool(undone)) for number, audience, undone in filter(None, rows)]


def marked_secret(sql: Connection, source: str) -> set[int]:
    """The ids of the lines that stay secret when their source is shared."""
    rows = sql.execute("SELECT id FROM lines WHERE source = ? AND live AND own_audience != ''", (source,))
    return {id_ for (id_,) in rows}
