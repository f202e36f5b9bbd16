"""A pinned sentence that nobody reworded, as its lines now have it."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from assistant.recap.material import Material
from assistant.recap.quoting import quote
from assistant.recap.shapes import Draft, Sentence
from assistant.recordings.sayings import sayings_of
from memory.words import PLAY, Line

WHOLE_LINE = -2  # the `part` of a sentence that quotes all of its line
_NEARBY = 45  # lines, which hold the whole turn and whoever it answers


def quotation_of(line: Line) -> Sentence:
    text = f"{line.speaker}: “{line.text}”".removeprefix(": ")
    return Sentence(text=text, lines=(line.number,), form="quote", start=line.start, part=WHOLE_LINE)


def as_said(material: Material, lines: Sequence[Line]) -> tuple[str, ...]:
    return tuple(f"{material.cast.character(line.speaker) or line.speaker}: {line.text}" for line in lines)


class Pins:
    def __init__(self, material: Material, draft: Draft) -> None:
        self._material, self._draft = material, draft

    def follow(self, sentence: Sentence, lines: Sequence[Line], said: Sequence[str]) -> Sentence | None:
        """`said` is what a model wrote it from. Its words stand until those lines read differently."""
        if sentence.part == WHOLE_LINE:
            return quotation_of(lines[0])
        if sentence.form == "written":
            if not said or tuple(said) == as_said(self._material, lines):
                return sentence
            written = (*self._draft.sentences, *self._draft.digest, *self._draft.threads)
            fresh = [each for each in written if each.form == "written" and each.section == sentence.section]
        elif self._material.source == PLAY:
            return _nearest(sentence, [*self._material.played.sentences, *self._material.played.threads])
        else:
            fresh = []
        return _nearest(sentence, fresh) or _nearest(sentence, self._quotations(sentence))

    def _quotations(self, sentence: Sentence) -> list[Sentence]:
        """Every passage of its lines that is as long as it."""
        first, last = min(sentence.lines) - _NEARBY, max(sentence.lines) + _NEARBY
        sayings = sayings_of([line for line in self._material.lines if first <= line.number <= last])
        cited = [at for at, each in enumerate(sayings) if any(line.number in sentence.lines for line in each.lines)]
        ends = {sayings[at].turn: at + 1 for at in cited}
        spans = (range(at, min(at + sentence.size, ends[sayings[at].turn])) for at in cited)
        return [quote(span, sayings, self._material.cast) for span in spans]


def _nearest(sentence: Sentence, choices: Sequence[Sentence]) -> Sentence | None:
    """An edit can add a sentence to a line, so its place in the line only settles a tie."""
    return max(
        (each for each in choices if not set(each.lines).isdisjoint(sentence.lines)),
        key=lambda each: (SequenceMatcher(None, sentence.text, each.text).ratio(), each.part == sentence.part),
        default=None,
    )
