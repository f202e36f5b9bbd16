"""What is kept for recaps: who plays whom and people's revisions. Opinions and drafts are disposable."""

import json
from collections.abc import Callable
from sqlite3 import Connection
from typing import Any, Literal

from memory import words

Kind = Literal["cast", "revisions", "opinions", "draft", "players' draft"]


def read(sql: Connection, source: str, kind: Kind) -> Any | None:
    row = sql.execute("SELECT value FROM recaps WHERE source = ? AND kind = ?", (source, kind)).fetchone()
    return json.loads(row[0]) if row else None


def write(sql: Connection, source: str, kind: Kind, value: Any) -> None:
    sql.execute("REPLACE INTO recaps VALUES (?, ?, ?)", (source, kind, json.dumps(words.rewrite(value, words.plain))))


def rename(sql: Connection, change: Callable[[str], str]) -> None:
    def walk(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: item if key == "form" else walk(item) for key, item in part.items()}
        return [walk(item) for item in part] if isinstance(part, list) else words.rewrite(part, change)

    _drop_drafts(sql)
    for source, kind, value in sql.execute("SELECT source, kind, value FROM recaps").fetchall():
        write(sql, source, kind, walk(json.loads(value)))


def erase(sql: Connection, quotes: Callable[[str], bool]) -> None:
    """A revision goes if it quotes the struck words, or cites a line that is no longer there."""
    _drop_drafts(sql)
    for source, value in sql.execute("SELECT source, value FROM recaps WHERE kind = 'revisions'").fetchall():
        standing = [
            each
            for each in json.loads(value)
            if not quotes(each["sentence"]["text"]) and all(words.is_live(sql, line) for line in each["line_ids"])
        ]
        write(sql, source, "revisions", standing)


def _drop_drafts(sql: Connection) -> None:
    sql.execute("DELETE FROM recaps WHERE kind LIKE '%draft'")
