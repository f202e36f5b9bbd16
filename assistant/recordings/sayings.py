"""A transcript as sentences, each knowing its lines and whether it was spoken in a character's voice."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.text import sentences
from memory.words import Line

LONGEST = 40  # words; a longer sentence is taken a clause at a time
_SHORTEST_CLAUSE = 10

_CURLY = str.maketrans("“”’", '""\'')
_STAGE_NOTE = re.compile(r" ?(?:\([a-z][^()]{0,30}\)|\[[^\[\]]{0,30}\])")
_JOINT = re.compile(r"(?<=[,;]) (?=(?:and|but|as|at which|you|the|he|she|it|they)\b)|(?<=;) ")


@dataclass(frozen=True)
class Saying:
    text: str
    lines: tuple[Line, ...]
    turn: int  # sayings of one turn share a speaker, and follow each other
    part: int  # its place in the turn
    in_quotes: bool  # it starts inside quotation marks that opened earlier in the turn

    @property
    def speaker(self) -> str:
        return self.lines[0].speaker

    @property
    def words(self) -> int:
        return len(self.text.split())

    @property
    def voiced(self) -> bool:
        return self.in_quotes or self.text.startswith('"')


def sayings_of(lines: Sequence[Line]) -> list[Saying]:
    found = []
    for number, turn in enumerate(_turns(lines)):
        texts = [" ".join(_STAGE_NOTE.sub("", line.text.translate(_CURLY)).split()) for line in turn]
        owners = [line for line, text in zip(turn, texts, strict=True) for _ in text.split()]
        quotes = done = 0
        whole = sentences(" ".join(texts), split_quotations=True)
        for part, text in enumerate(piece for each in whole for piece in _pieces(each)):
            cited = dict.fromkeys(line.number for line in owners[done : done + len(text.split())])
            found.append(
                Saying(text, tuple(line for line in turn if line.number in cited), number, part, quotes % 2 == 1)
            )
            quotes, done = quotes + text.count('"'), done + len(text.split())
    return found


def _turns(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Captions and speech recognition break a sentence over lines, so those are put together again."""
    turn: list[Line] = []
    for line in lines:
        runs_on = turn and turn[-1].speaker == line.speaker and re.search(r"[\w,]$", turn[-1].text)
        if turn and not (runs_on and len(turn) < LONGEST):
            yield turn
            turn = []
        turn.append(line)
    if turn:
        yield turn


def _pieces(sentence: str) -> Iterator[str]:
    held: list[str] = []
    left = len(sentence.split())
    clauses = _JOINT.split(sentence) if left > LONGEST else [sentence]
    for clause in clauses:
        held += clause.split()
        left -= len(clause.split())
        if not left or (len(held) >= 2 * _SHORTEST_CLAUSE and left >= _SHORTEST_CLAUSE):
            # Captions with no punctuation have no joints at all.
            size = len(held) if len(held) <= 1.5 * LONGEST else -(-len(held) // (len(held) // LONGEST + 1))
            yield from (" ".join(held[start : start + size]) for start in range(0, len(held), size))
            held = []
