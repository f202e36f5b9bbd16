"""Finding the names of cards and characters in a text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from prompts.lexicon import words

_WORD = re.compile(r"[^\W_]+")
_ARTICLES = ("the", "a", "an")


class Mention(NamedTuple):
    id: str
    start: int
    end: int


def _folded(word: str) -> str:
    return "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(each))


def key_of(name: str) -> tuple[str, ...]:
    """What is the same in "the Old Man" and "old man"."""
    parts = tuple(map(_folded, _WORD.findall(name)))
    return parts[1:] if len(parts) > 1 and parts[0] in _ARTICLES else parts


class Names:
    """Whole names match in any case. One word of a person's name matches if it is capitalised and nobody shares it."""

    def __init__(self, names: Mapping[str, Iterable[str]] = {}, people: Iterable[str] = ()) -> None:
        self._whole: dict[tuple[str, ...], str] = {}
        self._parts: dict[str, set[str]] = defaultdict(set)
        self._proper: set[tuple[str, ...]] = set()
        self._longest = 0
        people = set(people)
        for id_, aliases in names.items():
            for name in aliases:
                self.add(id_, name, person=id_ in people)

    def add(self, id_: str, name: str, *, person: bool) -> None:
        key = key_of(name)
        self._whole.setdefault(key, id_)
        self._longest = max(self._longest, len(key))
        if len(key) == 1 and person and name[0].isupper():
            self._proper.add(key)  # Wren is not any wren.
        if person and "s" not in key:
            for part in _WORD.findall(name):
                if part[0].isupper() and len(part) > 2 and part.casefold() not in words("title") | words("common"):
                    self._parts[_folded(part)].add(id_)

    def find(self, text: str) -> list[Mention]:
        tokens, found, at = list(_WORD.finditer(text)), [], 0
        folded = [_folded(token[0]) for token in tokens]
        while at < len(tokens):
            size, id_ = self._at(folded[at : at + self._longest], capital=tokens[at][0][0].isupper())
            if id_:
                found.append(Mention(id_, tokens[at].start(), tokens[at + size - 1].end()))
            at += size
        return found

    def of(self, name: str) -> str | None:
        """Whose name this is, give or take a title."""
        if id_ := self._whole.get(key_of(name)):
            return id_
        found = self.find(name)
        rest = name[: found[0].start] + " " + name[found[-1].end :] if found else name
        return found[0].id if len({each.id for each in found}) == 1 and set(key_of(rest)) <= words("title") else None

    def _at(self, folded: list[str], *, capital: bool) -> tuple[int, str | None]:
        for size in range(len(folded), 0, -1):
            key = tuple(folded[:size])
            if key in self._whole and (capital or key not in self._proper):
                return size, self._whole[key]
        sharing = self._parts.get(folded[0], set()) if folded and capital else set()
        return 1, next(iter(sharing)) if len(sharing) == 1 else None
