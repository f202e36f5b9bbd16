"""The story's lines as short runs of sentences, with characters' names in place of players'."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from assistant.ask.casts import casts
from assistant.context import Context
from assistant.text import sentences
from memory.parts import Parts
from memory.search import Hit
from memory.words import Line

DIRECTOR_LABEL = "Director"

_WORDS = 60  # a passage ends with the sentence that reaches this
_MOST_WORDS = 90
_STEP = 30  # words from the start of one passage to the start of the next
_LONGEST_SENTENCE = 50  # words. Captions can run on without a full stop


class Sentence(NamedTuple):
    line: Line
    place: int  # in its line
    speaker: str
    text: str

    @property
    def words(self) -> int:
        return len(self.text.split())


class Passage(NamedTuple):
    """Some sentences that follow each other. One from a card or a recap has none, and only cites its lines."""

    hit: Hit
    sentences: tuple[Sentence, ...] = ()

    @classmethod
    def of(cls, said: Sequence[Sentence]) -> "Passage":
        turns = groupby(said, lambda each: each.speaker)
        rows = (": ".join(filter(None, (who, " ".join(each.text for each in turn)))) for who, turn in turns)
        first, last = said[0].line, said[-1].line
        hit = Hit(
            source=first.source,
            first_line=first.number,
            last_line=last.number,
            text="\n".join(rows),
            card=None,
            owner=None,
            score=0,
            line=first.id,
        )
        return cls(hit, tuple(said))

    def scored(self, score: float) -> "Passage":
        return self._replace(hit=self.hit.but(score=score))


class Transcript:
    """What one seat may read."""

    def __init__(self, context: Context, seat: str) -> None:
        self.casts = casts(context, seat)
        self._file, self._seat = context.file, seat
        self._outdated: dict[int | None, list[str]] = defaultdict(list)
        for card in context.file.cards(seat):
            for fact in card.facts:
                if not fact.current:
                    self._outdated[fact.line].append(fact.text)

    def name(self, source: str, speaker: str) -> str:
        parts = self.casts.get(source, Parts("", {}))
        directs = bool(speaker) and speaker.casefold() == parts.director
        return DIRECTOR_LABEL if directs else parts.characters.get(speaker.casefold(), speaker)

    def line(self, source: str, number: int) -> Line | None:
        found = self._file.line_at(source, number)
        return found if found and found.visible_to(self._seat) else None

    def recast(self, hit: Hit) -> Hit:
        """A card's fact that quotes a player, with their character's name."""
        said = self.line(hit.source, hit.first_line) if hit.card else None
        if said is None or not said.speaker:
            return hit
        label = f"{hit.card}: {said.speaker}: "
        named = f"{hit.card}: {self.name(hit.source, said.speaker)}: "
        return hit.but(text=named + hit.text.removeprefix(label)) if hit.text.startswith(label) else hit

    def sentences(self, line: Line) -> list[Sentence]:
        """Leaves out what a card says is no longer so."""
        speaker, outdated = self.name(line.source, line.speaker), self._outdated[line.id]
        said = [each for each in sentences(line.text) if not any(fact.endswith(each) for fact in outdated)]
        pieces = (piece for each in said for piece in _pieces(each))
        return [Sentence(line, place, speaker, text) for place, text in enumerate(pieces)]

    def around(self, source: str, first: int, last: int, words: int, *, skipped: int = 0) -> list[Line]:
        """Some lines, and those within so many words of them. Up to `skipped` in a row may be secret or struck."""
        before = list(self._onward(source, first, -1, words, skipped))[::-1]
        within = filter(None, (self.line(source, number) for number in range(first, last + 1)))
        return [*before, *within, *self._onward(source, last, 1, words, skipped)]

    def passages(self, lines: Iterable[Line]) -> Iterator[Passage]:
        """Overlapping runs. None crosses a gap, so that a citation spans only lines that the seat may see."""
        ordered = sorted(set(lines), key=lambda line: (line.source, line.number))
        for _, run in groupby(enumerate(ordered), lambda pair: (pair[1].source, pair[1].number - pair[0])):
            said = [each for _, line in run for each in self.sentences(line)]
            start = 0
            while start < len(said):
                end = start + _reaching(said[start:], _WORDS)
                while end < len(said) and said[end - 1].text.endswith("?") and _count(said[start:end]) < _MOST_WORDS:
                    end += 1  # A question keeps its answer.
                yield Passage.of(said[start:end])
                start = end if end == len(said) else start + _reaching(said[start:], _STEP)

    def _onward(self, source: str, number: int, step: int, words: int, skipped: int) -> Iterator[Line]:
        missing = 0
        while words > 0 and missing <= skipped:
            number += step
            line = self.line(source, number)
            missing = 0 if line else missing + 1
            if line:
                words -= len(line.text.split())
                yield line


def _count(said: Sequence[Sentence]) -> int:
    return sum(each.words for each in said)


def _reaching(said: Sequence[Sentence], words: int) -> int:
    """How many sentences it takes to reach so many words."""
    for count, each in enumerate(said, 1):
        if (words := words - each.words) <= 0:
            return count
    return len(said)


def _pieces(sentence: str) -> list[str]:
    words = sentence.split()
    size = max(-(-len(words) // (len(words) // (_LONGEST_SENTENCE + 1) + 1)), 1)
    return [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
