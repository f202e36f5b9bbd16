"""Working out how the lines that were saved in format 1 stood in their file.

Format 1 kept no fingerprints and did not mark edits. It did keep a hash of the whole file, which can confirm a guess.
"""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, islice, product
from sqlite3 import Connection

from memory.fingerprints import Fingerprint
from memory.line_matching import Matching, SavedLine
from memory.secret_labels import shows_mark
from memory.sources import NewLine

_Words = tuple[str, str]  # a speaker and a text
_MOST_LINES_HASHED = 1_000_000
_MOST_GUESSES = 5000
_MOST_PLACES = 12


def note_unchanged_file(sql: Connection, source: str, lines: Sequence[NewLine]) -> None:
    """The file is as it was in format 1, so each line's number says what the file has for it."""
    rows = sql.execute("SELECT id, number, text FROM lines WHERE source = ? AND digest IS NULL", (source,))
    for line, number, text in rows.fetchall():
        if number <= len(lines):
            new = lines[number - 1]
            edited = text not in ("", new.text)
            sql.execute("UPDATE lines SET digest = ?, edited = edited OR ? WHERE id = ?", (new.digest, edited, line))


def give_fingerprints(
    old: Sequence[SavedLine], new: Sequence[NewLine], file_digest: str, unrename: Callable[[str], str]
) -> None:
    """Where nothing is confirmed, a line that differs from the file counts as a person's edit."""
    matching = Matching(old, new)
    places = _pair_by_place(matching)
    choices = []
    for at, line in enumerate(old):
        partners = [matching.new_of[at]] if at in matching.new_of else []
        in_file = [new[each].words_in_file for each in (*partners, *places.get(at, ()))]
        saved = [(unrename(line.speaker), unrename(line.text)), (line.speaker, line.text)] * (not line.struck)
        unchanged = partners and new[partners[0]][:2] == (line.speaker, line.text)
        choices.append(in_file[:1] if unchanged else list(dict.fromkeys(in_file + saved)))
    confirmed = _confirmed(choices, file_digest)
    for at, line in enumerate(old):
        partner = new[matching.new_of[at]] if at in matching.new_of else None
        if line.filed:
            continue
        if confirmed:
            line.filed = Fingerprint.of(*confirmed[at], _was_hidden(line))
            line.edited |= confirmed[at][1] not in (line.text, unrename(line.text)) and not line.struck
        elif partner and (line.struck or at in matching.unchanged):
            line.filed = partner.fingerprint._replace(secret=False)
        else:
            line.filed = Fingerprint.of(line.speaker, line.text, _was_hidden(line))
            line.edited = not line.struck


def _was_hidden(line: SavedLine) -> bool:
    return bool(line.own_audience) and shows_mark(line.text)


def _pair_by_place(matching: Matching) -> dict[int, list[int]]:
    """Pair each struck or wholly reworded line with a line between the same neighbours. Returns all that it may be."""
    places = {}
    struck_to_come = Counter(gap for at, gap in matching.gaps.items() if matching.old[at].struck)
    for at, (after, before) in matching.gaps.items():
        line = matching.old[at]
        struck_to_come[after, before] -= line.struck
        near = list(dict.fromkeys(chain(after[:_MOST_PLACES], before[-_MOST_PLACES:])))
        places[at] = near if line.struck or at not in matching.new_of else []
        free = [each for each in near if each not in matching.old_of and not matching.new[each].continues]
        if len(free) > (0 if line.struck else struck_to_come[after, before]) and at not in matching.new_of:
            matching.pair(at, min(free, key=lambda each: matching.new[each].speaker != line.speaker))
    return places


def _confirmed(choices: list[list[_Words]], file_digest: str) -> Sequence[_Words] | None:
    """The choice for each line that gives the file's hash."""
    most = min(_MOST_GUESSES, _MOST_LINES_HASHED // (len(choices) + 1)) // 2
    for ordered in (choices, [each[::-1] for each in choices]):
        for guess in islice(product(*ordered), most):
            if hashlib.sha256(json.dumps(guess).encode()).hexdigest() == file_digest:
                return guess
    return None
