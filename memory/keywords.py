"""Finding passages by their words, with SQLite's FTS5."""

import re
import unicodedata
from sqlite3 import Connection

from memory.passages import Shelf
from rules_core.table import DIRECTOR

_MOST_TERMS = 64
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


def matching(sql: Connection, shelf: Shelf, query: str, seat: str, count: int, names_only: bool = False) -> list[int]:
    """The passages that a seat may see which share words with a query, best first."""
    # Quoted, so that nothing a user types is FTS5 syntax.
    any_term = " OR ".join(f'"{term}"' for term in terms(query)[:_MOST_TERMS])
    if not any_term:
        return []
    index = f"{shelf}_keywords"
    rows = sql.execute(
        f"SELECT id FROM {index} CROSS JOIN passages ON id = {index}.rowid "
        f"WHERE {index} MATCH ? AND (NOT secret OR ? IN (?, seat)) ORDER BY bm25({index}), id DESC LIMIT ?",
        (f"name: ({any_term})" if names_only else any_term, seat, DIRECTOR, count),
    )
    return [passage for (passage,) in rows]


def share_named(name: str, query: str) -> float:
    """How much of a name a query says, from 0 to 1. Part of a name counts only if it is written as one: "Mara"."""
    wanted = {_folded(word) for word in terms(name)}
    said = terms(query)
    if not wanted:
        return 0.0
    if wanted <= {_folded(word) for word in said}:
        return 1.0
    return len(wanted & {_folded(word) for word in said if word[0].isupper()}) / len(wanted)


def _folded(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
