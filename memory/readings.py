"""How each typed move was read, so that the reading can be shown and corrected after the story is reopened."""

import json
from collections.abc import Mapping
from sqlite3 import Connection
from typing import Any


def read(sql: Connection, line: int) -> dict[str, Any] | None:
    row = sql.execute("SELECT value FROM readings WHERE line = ?", (line,)).fetchone()
    return dict(json.loads(row[0])) if row else None


def write(sql: Connection, line: int, reading: Mapping[str, Any]) -> None:
    sql.execute("REPLACE INTO readings VALUES (?, ?)", (line, json.dumps(dict(reading))))
