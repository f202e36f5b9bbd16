"""The words in a story's own copy of its treatment, which prompts quote."""

import json
from collections.abc import Callable
from sqlite3 import Connection
from typing import Any

_NOT_WORDS = ("game", "id", "kind", "pronoun", "rank", "stakes")  # ids, and keys with fixed values


def keep_excluded(sql: Connection, later: Connection) -> None:
    """Add the topics that a later copy of the story excludes."""
    own, other = _read(sql), _read(later)
    if added := [topic for topic in other.get("excluded", ()) if topic not in own.get("excluded", ())]:
        treatment = {"title": "", "premise": "", **own, "excluded": [*own.get("excluded", ()), *added]}
        sql.execute("REPLACE INTO settings VALUES ('treatment', ?)", (json.dumps(treatment),))


def _read(sql: Connection) -> dict[str, Any]:
    row = sql.execute("SELECT value FROM settings WHERE key = 'treatment'").fetchone()
    return (json.loads(row[0]) if row else None) or {}


def rewrite(sql: Connection, change: Callable[[str], str]) -> None:
    def walk(part: Any) -> Any:
        if isinstance(part, dict):
            return {key_of(key): item if key in _NOT_WORDS else walk(item) for key, item in part.items()}
        if isinstance(part, list):
            return [walk(item) for item in part]
        return change(part) if isinstance(part, str) else part

    def key_of(key: str) -> str:
        # A trait's name is a key too, but the format's own keys are all in snake case.
        return key if key.isidentifier() and key.islower() else change(key)

    for (value,) in sql.execute("SELECT value FROM settings WHERE key = 'treatment'").fetchall():
        if (changed := json.dumps(walk(json.loads(value)))) != value:
            sql.execute("UPDATE settings SET value = ? WHERE key = 'treatment'", (changed,))
