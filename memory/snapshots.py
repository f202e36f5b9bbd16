"""Disposable copies of the state, so that opening a long story or undoing in it replays only a few events."""

from functools import cache
from importlib.metadata import version
from sqlite3 import Connection

from memory import event_log
from rules_core.games import GAMES
from rules_core.table import Table

EVERY = 100
KEPT = 5


@cache
def _release() -> str:
    return version("cuecard")


def restore(sql: Connection) -> Table:
    """The current state. This only reads."""
    seq, state = _newest(sql)
    return event_log.replay(sql, state, seq, event_log.length(sql))


def rewind(sql: Connection, action: int) -> Table:
    """The current state, just after an action has been cancelled."""
    sql.execute("DELETE FROM snapshots WHERE seq >= ?", (action,))
    seq, state = _newest(sql)
    # Undoing past the oldest snapshot replays the whole log: leave new ones on the way, for the next undo.
    for stop in reversed(event_log.latest_live(sql, seq, EVERY * KEPT + 1)[EVERY::EVERY]):
        seq, state = stop, event_log.replay(sql, state, seq, stop)
        _save(sql, seq, state)
    return event_log.replay(sql, state, seq, event_log.length(sql))


def save_if_due(sql: Connection, state: Table) -> None:
    """Keep the current state, just after an event has been appended, if the last snapshot is far behind."""
    newest = sql.execute("SELECT max(seq) FROM snapshots WHERE release = ?", (_release(),)).fetchone()[0]
    since = event_log.latest_live(sql, newest or 0, EVERY)
    if len(since) == EVERY:
        _save(sql, since[0], state)


def _save(sql: Connection, seq: int, state: Table) -> None:
    sql.execute("DELETE FROM snapshots WHERE release != ?", (_release(),))
    sql.execute("REPLACE INTO snapshots VALUES (?, ?, ?, ?)", (seq, _release(), state.game, state.model_dump_json()))
    sql.execute("DELETE FROM snapshots WHERE seq NOT IN (SELECT seq FROM snapshots ORDER BY seq DESC LIMIT ?)", (KEPT,))


def _newest(sql: Connection) -> tuple[int, Table]:
    held = sql.execute("SELECT seq, game FROM snapshots WHERE release = ? ORDER BY seq DESC", (_release(),))
    for seq, game in held.fetchall():
        (state,) = sql.execute("SELECT CAST(state AS BLOB) FROM snapshots WHERE seq = ?", (seq,)).fetchone()
        try:
            return seq, (GAMES[game].state if game else Table).model_validate_json(state)
        except (ValueError, KeyError):
            continue
    return 0, Table()
