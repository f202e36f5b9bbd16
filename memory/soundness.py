"""Reading a whole copy of a story, to find damage that SQLite's own check cannot."""

import json
import sqlite3

from memory import event_log, sources
from memory.database import Unreadable
from rules_core.table import Table

# What reading a damaged copy can raise.
READING_ERRORS = (sqlite3.DatabaseError, Unreadable, ValueError, LookupError, TypeError)


def check_whole(sql: sqlite3.Connection) -> None:
    if sql.execute("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
        raise Unreadable
    sql.execute("SELECT speaker, text FROM lines UNION ALL SELECT '', text FROM names").fetchall()
    sources.read(sql)
    for (value,) in sql.execute("SELECT value FROM settings UNION ALL SELECT value FROM recaps").fetchall():
        json.loads(value)
    ((seed,),) = sql.execute("SELECT seed FROM story")
    json.loads(seed)
    event_log.replay(sql, Table(), 0, event_log.length(sql))
