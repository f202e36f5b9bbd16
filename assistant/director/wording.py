"""Small pieces of English that the steps of a turn share."""

import re
from itertools import pairwise

_SENTENCE_END = re.compile(r"""(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\bMs)[.!?]+["”’']?(?=\s+["“]?[A-Z])""")
_SMALL_WORDS = re.compile(
    "an?|and|at|by|for|from|he|her|him|his|in|into|is|its?|me|my|no|not|of|on|or|our|she|so|that|the|their|them|they"
    "|this|to|up|we|with|your?|."
)


def sentences(text: str) -> list[str]:
    """Split prose. The last piece may be unfinished."""
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [piece for start, stop in pairwise(cuts) if (piece := text[start:stop].strip())]


def stems(text: str) -> set[str]:
    """The words that carry meaning, cut short enough that their forms agree."""
    words = (word for word in re.findall(r"[^\W\d_]+", text.casefold()) if not _SMALL_WORDS.fullmatch(word))
    return {re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word)[:6] for word in words}


def capitalised(text: str) -> str:
    return re.sub(r"(^|[.!?] )([a-z])", lambda start: start[1] + start[2].upper(), text)
