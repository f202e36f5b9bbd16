"""The names of struck cards, which lines of the story may still say. Only their hashes are kept."""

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
    """Keep the names of a card that is struck."""
    hashes = _read(sql) | {_hash(key) for key in map(_key, names) if 0 < len(key.split()) <= _MOST_WORDS}
    sql.execute("REPLACE INTO settings VALUES ('struck names', ?)", (json.dumps(sorted(hashes)),))


def finder(sql: Connection, standing: Collection[str] = ()) -> Callable[[str], bool]:
    """A test of whether a label holds a struck name. A name in `standing` has a card again, and does not count."""
    if hashes := _read(sql):
        hashes -= {_hash(_key(name)) for name in standing}
    return lambda label: bool(hashes) and not hashes.isdisjoint(map(_hash, _runs(label)))


def _read(sql: Connection) -> set[str]:
    row = sql.execute("SELECT value FROM settings WHERE key = 'struck names'").fetchone()
    return set(json.loads(row[0])) if row else set()


def _key(name: str) -> str:
    return " ".join(_WORD.findall(name.casefold())).removeprefix("the ")


def _runs(text: str) -> Iterator[str]:
    words = _WORD.findall(text.casefold())
    for start in range(len(words)):
        yield from (" ".join(words[start:end]) for end in range(start + 1, min(start + _MOST_WORDS, len(words)) + 1))


def _hash(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()[:16]
