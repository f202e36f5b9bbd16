"""The history of edits to a story's words, so that undo can take one back.

An edit is no event. It is kept as the rows that it changed, before and after.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection
from typing import Any, NamedTuple

from memory import words

MOST_KEPT = 200

_KEYS = {"names": ("id",), "lines": ("id",), "sources": ("id",), "settings": ("key",), "recaps": ("source", "kind")}
_Row = dict[str, Any]


class Undone(NamedTuple):
    label: str
    lines: set[int]  # those that now read differently


@contextmanager
def recording(sql: Connection, label: str, action: int) -> Iterator[None]:
    """Keep what a block changes as one edit, made when `action` was the latest. Inner blocks join the outer one."""
    if is_recording(sql):
        yield
        return
    sql.execute("PRAGMA recursive_triggers = ON")  # Without it, REPLACE deletes a row unseen.
    sql.execute("CREATE TEMP TABLE changed_rows (name, before, after)")
    triggers = [trigger for table in _KEYS for trigger in _watch(sql, table)]
    try:
        yield
        changes = sql.execute("SELECT * FROM changed_rows WHERE before IS NOT after ORDER BY rowid").fetchall()
    finally:
        for trigger in triggers:
            sql.execute(f"DROP TRIGGER IF EXISTS temp.{trigger}")
        sql.execute("DROP TABLE IF EXISTS temp.changed_rows")
    if changes:
        edit = sql.execute("INSERT INTO edits VALUES (NULL, ?, ?, ?)", (action, label, json.dumps(changes))).lastrowid
        sql.execute("DELETE FROM edits WHERE id <= ? - ?", (edit, MOST_KEPT))


def is_recording(sql: Connection) -> bool:
    return sql.execute("SELECT 1 FROM sqlite_temp_master WHERE name = 'changed_rows'").fetchone() is not None


def undo(sql: Connection, action: int) -> Undone | None:
    """Take back the latest edit, unless `action` began after it. A value that has changed again since is left."""
    row = sql.execute("SELECT id, action, label, changes FROM edits ORDER BY id DESC LIMIT 1").fetchone()
    if row is None or row[1] < action:
        return None
    changed: dict[str, set[int]] = {"lines": set(), "names": set()}
    for table, *images in reversed(json.loads(row[3])):
        before, after = (json.loads(image) if image else None for image in images)
        _put_back(sql, table, before, after)
        if table in changed:
            changed[table].add((before or after or {})["id"])
    sql.execute("DELETE FROM edits WHERE id = ?", (row[0],))
    speakers = sql.execute("SELECT id, speaker FROM lines WHERE source = ?", (words.PLAY,)) if changed["names"] else ()
    renamed = {line for line, speaker in speakers if words.names_in(speaker) & changed["names"]}
    return Undone(row[2], changed["lines"] | renamed)


def wordings(sql: Connection, lines: set[int]) -> set[str]:
    """What these lines said before and after each of their edits."""
    changes = (change for (saved,) in sql.execute("SELECT changes FROM edits") for change in json.loads(saved))
    rows = (json.loads(image) for table, *images in changes if table == "lines" for image in images if image)
    return {row["text"] for row in rows if row["id"] in lines}


def clear(sql: Connection) -> None:
    """Forget every edit, and with it every earlier wording."""
    sql.execute("DELETE FROM edits")


def _columns(sql: Connection, table: str) -> list[str]:
    return [name for (name,) in sql.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def _watch(sql: Connection, table: str) -> list[str]:
    def image(row: str) -> str:
        return "json_object(" + ", ".join(f"'{column}', {row}.{column}" for column in _columns(sql, table)) + ")"

    images = {
        "insert": ("NULL", image("new")),
        "update": (image("old"), image("new")),
        "delete": (image("old"), "NULL"),
    }
    for change, (before, after) in images.items():
        sql.execute(
            f"CREATE TEMP TRIGGER {table}_{change} AFTER {change} ON main.{table} "
            f"BEGIN INSERT INTO changed_rows VALUES ('{table}', {before}, {after}); END"
        )
    return [f"{table}_{change}" for change in images]


def _put_back(sql: Connection, table: str, before: _Row | None, after: _Row | None) -> None:
    where = " AND ".join(f"{key} = ?" for key in _KEYS[table])
    keys = [(after or before or {})[key] for key in _KEYS[table]]
    columns = _columns(sql, table)
    if before is None:
        sql.execute(f"DELETE FROM {table} WHERE {where}", keys)
    elif after is None:
        marks = ", ".join("?" * len(columns))
        sql.execute(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", [before[column] for column in columns])
    else:
        for column in (column for column in columns if before[column] != after[column]):
            sql.execute(
                f"UPDATE {table} SET {column} = ? WHERE {where} AND {column} IS ?",
                (before[column], *keys, after[column]),
            )
