"""A model's reply as whole sentences, each as soon as it is finished."""

import re
from collections.abc import Iterable, Iterator

from assistant.text import sentences

_ENDS = re.compile(r"""[.!?…]["”'’)]*$""")
_SPEECH_THAT_RUNS_ON = re.compile(r"""[!?]["”]$""")
_LONGEST_TAG = 8  # words, as in "Osric Penhallow asks, not looking up."


def by_sentence(pieces: Iterable[str], start: str = "") -> Iterator[str]:
    """`start` is text that the pieces continue. A quotation stays whole, and an unfinished end is dropped."""
    text = start
    for piece in pieces:
        text += piece.replace("*", "")
        *finished, rest = _units(text) or [""]
        # The first word of what follows settles whether a stop was an abbreviation's.
        if finished and " " in rest and not _SPEECH_THAT_RUNS_ON.search(finished[-1]):
            yield from map(_tidy, finished)
            text = text[text.rindex(rest) :]
    units = _units(text)
    if units and _is_open(units[-1]) and (ends := list(re.finditer(r"[.!?](?=\s|$)", units[-1]))):
        closed = units[-1][: ends[-1].end()]
        units[-1] = closed + ("”" if "“" in closed else '"') * _is_open(closed)
    yield from (_tidy(each) for each in units if _ENDS.search(each))


def _units(text: str) -> list[str]:
    """Sentences, with speech joined to its own end and to a tag that follows it."""
    units: list[str] = []
    # Unless its quotation is closed, an opening quote would be taken for the end of the sentence before.
    found = sentences(text + '"' * _is_open(text))
    if _is_open(text):
        found[-1] = found[-1].removesuffix('"').rstrip()
    for sentence in filter(None, found):
        last = units[-1] if units else ""
        is_tag = _SPEECH_THAT_RUNS_ON.search(last) and last[0] in '"“' and len(sentence.split()) <= _LONGEST_TAG
        if last and (_is_open(last) or is_tag):
            units[-1] = text[text.rindex(last, 0, text.rindex(sentence)) : text.rindex(sentence) + len(sentence)]
        else:
            units.append(sentence)
    return units


def _is_open(text: str) -> bool:
    return len(re.findall('["“”]', text)) % 2 == 1


def _tidy(sentence: str) -> str:
    return " ".join(sentence.split())
