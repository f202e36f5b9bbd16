"""Finding erased words in other text, whatever its case and punctuation."""

import re
from collections.abc import Callable, Iterable

_SENTENCE_END = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"'”’)]))\s+|\n+")
_RUN = 6  # this many words in a row are a quotation, as in a summary that cut a line short
_KEY = 3
DISTINCT_WORDS = 4  # fewer than this can be said twice by chance

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    return tuple(re.findall(r"\w+", text.casefold()) or text.split())


def sentences_of(texts: Iterable[str]) -> set[Words]:
    return {words_of(sentence) for text in texts for sentence in _SENTENCE_END.split(text)} - {()}


def runs_of(texts: Iterable[str]) -> set[Words]:
    return {each[at : at + _RUN] for each in map(words_of, texts) for at in range(len(each) - _RUN + 1)}


def finder(phrases: Iterable[Words]) -> Callable[[str], bool]:
    """A test of whether a text holds any of these phrases."""
    by_start: dict[Words, list[Words]] = {}
    for phrase in phrases:
        by_start.setdefault(phrase[:_KEY], []).append(phrase)

    def holds(text: str) -> bool:
        each = words_of(text)
        return any(
            each[at : at + len(phrase)] == phrase
            for at in range(len(each))
            for size in range(1, _KEY + 1)
            for phrase in by_start.get(each[at : at + size], ())
        )

    return holds


def without(sentences: set[Words], text: str) -> str:
    """A text less these sentences. A few words alone are a name, and are left."""
    parts = _SENTENCE_END.split(text)
    if len(parts) == 1 and len(text.split()) < DISTINCT_WORDS:
        return text
    left = [part for part in parts if words_of(part) not in sentences]
    return text if left == parts else " ".join(left) or "…"
