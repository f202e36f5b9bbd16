"""Finding passages by their words, with SQLite's FTS5."""

import json
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from sqlite3 import Connection

import numpy as np
from numpy.typing import NDArray

from memory.passages import Shelf

_MOST_TERMS = 64
_DEFINITE = re.compile(r"(?:\b(?:the|my|our|your|his|her|their|that|those)|['\u2019]s) (?=(\w+(?: \w+)?))", re.I)
# These match nearly every passage, which is slow and says nothing.
_STOPWORDS = frozenset(
    """a about an and are as at be been but by can could d did do does for from had has have he her him his how i if in
    into is it its ll m me my no not of on or our re s she so t that the their them then there they this to us ve was we
    were what when where which who whom why will with would you your""".split()  # noqa: SIM905
)


def terms(text: str) -> list[str]:
    """A text's telling words, once each and in their own case. All of its words, if none is telling."""
    words = list(dict.fromkeys(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text))))
    return [word for word in words if word.casefold() not in _STOPWORDS] or words


def searched(query: str, names: Iterable[str] = ()) -> list[str]:
    """What to look for: a query's terms, and as phrases any other names of what it names."""
    phrases = [" ".join(terms(name)) for name in names]
    return list(dict.fromkeys(term.lower() for term in [*terms(query)[:_MOST_TERMS], *phrases[:_MOST_TERMS]] if term))


def holding(sql: Connection, shelf: Shelf, term: str) -> NDArray[np.int64]:
    """The passages, secret or not, that have one of `searched` in their text or names."""
    index = f"{shelf}_keywords"
    # Quoted, so that nothing a user types is FTS5 syntax.
    found = sql.execute(f"SELECT json_group_array(rowid) FROM {index} WHERE {index} MATCH ?", (f'"{term}"',))
    return np.array(json.loads(found.fetchone()[0]), np.int64)


def without(query: str, names: Iterable[str]) -> str:
    """A query with these names left out, unless that leaves nothing telling."""
    parts = "|".join(re.escape(part) for name in names for part in terms(name))
    rest = re.sub(rf"\b(?:{parts})\b(?:['\u2019]s)?", "", query, flags=re.IGNORECASE) if parts else query
    return rest if any(word.casefold() not in _STOPWORDS for word in terms(rest)) else query


def referred_to(query: str) -> set[str]:
    """The terms that a query treats as known: "my old brother", "the crack", but not "I crack"."""
    return {word.lower() for phrase in _DEFINITE.findall(query) for word in phrase.split()}


def speaks_of(text: str, name: str) -> bool:
    """Whether a text has a name inside a sentence: "Mara runs", but not "Thanks, Mara!"."""
    return any(re.search(rf"\b{re.escape(part)}[ '\u2019]\w", text) for part in terms(name))


def share_named(name: str, query: str) -> float:
    """How much of a name a query says, from 0 to 1. Part of a name counts only if it is written as one: "Mara"."""
    wanted, (said, capitalised) = _words_of(name)[0], _words_of(query)
    if not wanted:
        return 0.0
    return 1.0 if wanted <= said else len(wanted & capitalised) / len(wanted)


@lru_cache(maxsize=4096)
def _words_of(text: str) -> tuple[set[str], set[str]]:
    """A text's terms, and those of them that it capitalises."""
    words = terms(text)
    return {_folded(word) for word in words}, {_folded(word) for word in words if word[0].isupper()}


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
