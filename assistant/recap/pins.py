"""A pinned sentence that nobody reworded, as its lines now have it."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property

from assistant.recap.material import Material
from assistant.recap.shapes import Scene, Sentence
from assistant.recap.telling import tell
from assistant.recordings.sayings import Saying, sayings_of
from memory.words import PLAY, Line

WHOLE_LINE = -2  # the `part` of a sentence that quotes all of its line


def quotation_of(line: Line) -> Sentence:
    text = f"{line.speaker}: “{line.text}”".removeprefix(": ")
    return Sentence(text=text, lines=(line.number,), form="quote", start=line.start, part=WHOLE_LINE)


def as_said(material: Material, lines: Sequence[Line]) -> tuple[str, ...]:
    return tuple(f"{material.cast.character(line.speaker) or line.speaker}: {line.text}" for line in lines)


class Pins:
    def __init__(self, material: Material, draft: Sequence[Scene]) -> None:
        self._material, self._draft = material, draft

    def follow(self, sentence: Sentence, lines: Sequence[Line], said: Sequence[str]) -> Sentence | None:
        """`said` is what a model wrote it from. Its words stand until those lines read differently."""
        if sentence.part == WHOLE_LINE:
            return quotation_of(lines[0])
        if sentence.form == "written":
            if not said or tuple(said) == as_said(self._material, lines):
                return sentence
            fresh = [each for scene in self._draft for each in scene.summary if each.form == "written"]
        elif self._material.source == PLAY:
            return _nearest(sentence, [each for scene in self._material.played for each in scene.summary])
        else:
            fresh = []
        return _nearest(sentence, fresh) or _nearest(sentence, self._told(sentence.lines))

    def _told(self, numbers: Sequence[int]) -> list[Sentence]:
        cited = (at for at, each in enumerate(self._sayings) if any(line.number in numbers for line in each.lines))
        return [tell(at, self._sayings, self._material.cast) for at in cited]

    @cached_property
    def _sayings(self) -> list[Saying]:
        return sayings_of(self._material.lines)


def _nearest(sentence: Sentence, choices: Sequence[Sentence]) -> Sentence | None:
    """An edit can add a sentence to a line, so its place in the line only settles a tie."""
    return max(
        (each for each in choices if not set(each.lines).isdisjoint(sentence.lines)),
        key=lambda each: (SequenceMatcher(None, sentence.text, each.text).ratio(), each.part == sentence.part),
        default=None,
    )
