"""Which lines of a recorded session are a character's, though they say "I" or "you" and not the name."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory import keywords
from memory.script import Script

_SHORTEST_NICKNAME = 4  # letters


class Parts(NamedTuple):
    """Who directs one session, and each other speaker's character."""

    director: str
    characters: Mapping[str, str]


def characters_named(query: str, casts: Mapping[str, Parts]) -> dict[str, set[str]]:
    """For each searched term that names a character, the names that the casts have for them."""
    names = {name for parts in casts.values() for name in parts.characters.values()}
    found = {term.lower(): {name for name in names if _is_called(name, term)} for term in keywords.terms(query)}
    return {term: named for term, named in found.items() if named}


def lines_of(script: Script, casts: Mapping[str, Parts], names: set[str]) -> NDArray[np.bool_]:
    """The lines that a character's player says, and those beside them in which the Director says "you"."""
    spoken, directed = np.zeros((2, len(script)), bool)
    for source, parts in casts.items():
        here = script.stretch(source)
        players = [speaker for speaker, name in parts.characters.items() if name in names]
        spoken[here] = np.isin(script.speaker[here], script.labels_of(players))
        directed[here] = np.isin(script.speaker[here], script.labels_of([parts.director]))
    beside = (np.roll(spoken, 1) & script.follows) | np.roll(spoken & script.follows, -1)
    theirs: NDArray[np.bool_] = spoken | (directed & script.says_you & beside)
    return theirs


def _is_called(name: str, term: str) -> bool:
    """Beau is Beauregard, if it is written as a name."""
    for word in keywords.terms(name):
        short, long = sorted((word.casefold(), term.casefold()), key=len)
        if short == long or (term[0].isupper() and len(short) >= _SHORTEST_NICKNAME and long.startswith(short)):
            return True
    return False
