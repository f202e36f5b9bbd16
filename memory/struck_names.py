"""Names that were struck while lines of the story still say them. Only their hashes are kept."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterator
from sqlite3 import Connection

_WORD = re.compile(r"\w+")
_MOST_WORDS = 5
_JOINING = ("of", "the", "de", "van", "von", "s")


def still_said(sql: Connection, quotes: Callable[[str], bool]) -> set[str]:
    """The struck words and names that live lines also have, in lower case and without "the"."""
    found: set[str] = set()
    for (text,) in sql.execute("SELECT text FROM lines WHERE live"):
        words = _WORD.findall(text)
        found.update(word.casefold() for word in words)
        for at in (at for at, word in enumerate(words) if word[0].isupper() or words[at - 1].casefold() == "the"):
            name = words[at : at + _MOST_WORDS]
            # After its second word, a name has only capitalised and joining words.
            size = next((n for n, word in enumerate(name) if n > 1 and word.islower() and word not in _JOINING), None)
            found.update(" ".join(name[:end]).casefold() for end in range(2, len(name[:size]) + 1))
    struck = {name for name in found if quotes(f"the {name}")}
    return {name for name in struck if struck.isdisjoint(set(_runs(name)) - {name})}


def remember(sql: Connection, names: Collection[str]) -> None:
    """Keep the names if it is a card that has just been struck, and not a line."""
    kept = _read(sql)
    last = sql.execute(
        "SELECT seq FROM events WHERE seq = (SELECT max(seq) FROM events WHERE live) "
        "AND type = 'card_edited' AND json_extract(data, '$.status') = 'struck'"
    ).fetchone()
    if last and last[0] != kept[0]:
        value = [last[0], sorted({*kept[1], *map(_hash, names)})]
        sql.execute("REPLACE INTO settings VALUES ('struck names', ?)", (json.dumps(value),))


def finder(sql: Connection, standing: Collection[str] = ()) -> Callable[[str], bool]:
    """A test of whether a label holds a struck name. A name in `standing` has a card again, and does not count."""
    hashes = set(_read(sql)[1])
    if hashes:
        hashes -= {_hash(" ".join(_WORD.findall(name.casefold())).removeprefix("the ")) for name in standing}
    return lambda label: bool(hashes) and not hashes.isdisjoint(map(_hash, _runs(label)))


def _read(sql: Connection) -> tuple[int, list[str]]:
    """The event that last struck a card, and the hashes."""
    row = sql.execute("SELECT value FROM settings WHERE key = 'struck names'").fetchone()
    event, hashes = json.loads(row[0]) if row else (0, [])
    return event, hashes


def _runs(text: str) -> Iterator[str]:
    words = _WORD.findall(text.casefold())
    for start in range(len(words)):
        yield from (" ".join(words[start:end]) for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1))


def _hash(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]
