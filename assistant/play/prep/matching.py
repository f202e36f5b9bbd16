"""Matching a player's few words to the rows of the genre tables."""

import re
from collections.abc import Mapping
from string import capwords

from assistant.models.loaded import Models
from prompts.genres import Kind, tables
from rules_core.errors import CuecardError

_IRREGULAR = {"men": "man", "children": "child", "wolves": "wolf", "thieves": "thief", "elves": "elf", "geese": "goose"}
_IRREGULAR |= {"dwarves": "dwarf", "mice": "mouse", "people": "person", "knives": "knife", "zombies": "zombie"}
_NEAR_ENOUGH = 0.3


def one_line(text: str, what: str, longest: int, example: str) -> str:
    line = " ".join("".join(each for each in text if each.isprintable() or each.isspace()).split())
    if not any(map(str.isalpha, line)):
        raise CuecardError(f'The {what} has no words in it. Write one line, such as "{example}".')
    if len(line) > longest:
        raise CuecardError(f"The {what} is over {longest} characters. Cut it to one line.")
    return line


def singular(word: str) -> str:
    word = word.casefold()
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    for ending, single in (
        (r"(?<=...)(?<!speci)men", "man"),
        (r"(?<=..)ies", "y"),
        (r"(?:(?<=ch|sh|ss)|(?<=x))es", ""),
        (r"(?<=..)(?<![sui'’])s", ""),
    ):
        if re.search(f"{ending}$", word):
            return re.sub(f"{ending}$", single, word)
    return word


def nouns(text: str) -> list[str]:
    return [singular(word) for word in re.findall(r"\w+(?:-up)?", text)]


def named_in(text: str, rows: Mapping[str, Kind]) -> list[str]:
    """The rows whose words appear, the last word first: a guard dog is a dog."""
    found = (name for word in reversed(nouns(text)) for name, row in rows.items() if word in row.words.split())
    return list(dict.fromkeys(found))


def likeness(text: str, abouts: list[str], models: Models) -> list[float]:
    if models.embedder is None:
        return [0.0] * len(abouts)
    vectors = models.embedder.embed([text, *abouts])
    return [float(score) for score in vectors[1:] @ vectors[0]]


def kinds_of(text: str, models: Models) -> list[str]:
    kinds = tables().kinds
    if found := named_in(text, kinds):
        return found
    score, nearest = max(zip(likeness(text, [kind.words for kind in kinds.values()], models), kinds, strict=True))
    return [nearest] if score >= _NEAR_ENOUGH else []


def traits_of(calling: str, text: str, kinds: list[str]) -> dict[str, str]:
    """Best first. Someone whose calling is in no table is simply good at being that."""
    rows = tables()
    traits = {name: rows.kinds[name].covers for name in kinds[:2]}
    if calling and not traits:
        traits[capwords(calling)] = calling
    traits |= {name: rows.tempers[name].covers for name in named_in(text, rows.tempers)[:1]}
    beast = bool(kinds) and rows.kinds[kinds[0]].beast
    for name, covers in rows.spares.items():
        use = covers.partition(",")[0]
        if not any(use in each for each in traits.values()) and not (beast and use == "talking"):
            traits[name] = covers
    return traits
