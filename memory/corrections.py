"""The renames that a story remembers, so that the next session's mishearing of a name is corrected too."""

import json
import re
from collections.abc import Callable
from functools import reduce
from sqlite3 import Connection

from memory.name_matching import NameChange, stands_in, tidy

# Next time this will be somebody else.
_NUMBERED = re.compile(r"(?i)(?:unknown )?(?:speaker|track)[ _]?\d+")


def read(sql: Connection) -> dict[str, str]:
    """Each old name with what it became, oldest first."""
    row = sql.execute("SELECT value FROM settings WHERE key = 'corrections'").fetchone()
    return dict(json.loads(row[0])) if row else {}


def remember(sql: Connection, old: str, new: str) -> None:
    old, new = tidy(old), tidy(new)
    change = NameChange.typed(old, new).apply
    known = {was: change(now) for was, now in read(sql).items() if was not in (old, new)}
    _save(sql, known if _NUMBERED.fullmatch(old) or old == new else {**known, old: new})


def corrector(corrections: dict[str, str]) -> Callable[[str], str]:
    """Only sure places change. The longest names go first, so that Ida Marsh is not taken for Ida."""
    changes = [NameChange.typed(old, corrections[old]).apply for old in sorted(corrections, key=len, reverse=True)]
    return lambda text: reduce(lambda changed, change: change(changed), changes, text)


def forget_unused(sql: Connection) -> None:
    """Once a name has been struck from the rest of the story, both of its spellings go from here."""
    if known := read(sql):
        rows = sql.execute("SELECT speaker || ': ' || text FROM lines WHERE live UNION ALL SELECT text FROM names")
        story = "\n".join(text for (text,) in rows).casefold()
        used = {new for new in known.values() if stands_in(new.casefold(), story)}
        _save(sql, {old: new for old, new in known.items() if new in used})


def _save(sql: Connection, corrections: dict[str, str]) -> None:
    sql.execute("REPLACE INTO settings VALUES ('corrections', ?)", (json.dumps(corrections),))
