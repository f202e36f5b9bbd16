"""The names in a recorded session that may deserve a card, going by how they are written and how often."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from assistant.cards.mentions import key_of
from assistant.cards.spotting import Spotted, proper_names
from assistant.text import sentences
from memory.words import Line
from prompts.lexicon import words
from rules_core.table import CardKind

LONG_SESSION = 4000  # words. A longer one has adverts and asides, and many names that are said only once

_EVERYDAY = 3  # times that a word is said in lower case
_LONGEST_NAME = 3  # words, unless a longer one is repeated

_WORD = re.compile(r"[^\W\d_]+")
_JOINING = re.compile(r" (?:of the|of|the) |\w? ?& ?")  # "Bo the Breaker", "Salt & Iron"

Key = tuple[str, ...]


class Sighting(NamedTuple):
    line: Line
    sentence: str
    spotted: Spotted


class Candidate(NamedTuple):
    name: str
    sightings: list[Sighting]  # in order. If any is public, all are: a public card takes nothing from a secret line
    weight: float

    @property
    def kind(self) -> CardKind:
        """A name is a person's only for want of other signs, so those count for more."""
        kinds = [each.spotted.kind for each in self.sightings]
        return max(dict.fromkeys(kinds), key=lambda kind: kinds.count(kind) * (1 if kind == "person" else 3))


def is_long(lines: Sequence[Line]) -> bool:
    return sum(len(line.text.split()) for line in lines) > LONG_SESSION


def narrator_of(lines: Sequence[Line]) -> str:
    """Whoever talks most."""
    spoken: Counter[str] = Counter()
    for line in lines:
        spoken[line.speaker] += len(line.text)
    return max(spoken, key=spoken.__getitem__, default="")


def candidates(lines: Sequence[Line]) -> list[Candidate]:
    """The weightiest first. Speakers' own names, and words that are mostly said in lower case, are left out."""
    ordinary = Counter(word for line in lines for word in _WORD.findall(line.text) if word.islower())
    speakers, narrator, long = {key_of(line.speaker) for line in lines}, narrator_of(lines), is_long(lines)
    found = []
    for everywhere in _sightings(lines, ordinary):
        sightings = [each for each in everywhere if not each.line.secret] or everywhere
        name = _fullest(sightings, narrator if long else None, ordinary)
        key = key_of(name)
        narrated = sum(each.line.speaker == narrator for each in everywhere)
        common_word = len(key) == 1 and ordinary[key[0]] >= len(everywhere)
        if not (common_word or key in speakers or (long and (key[:1] in speakers or len(everywhere) < 2))):
            # A player's jokes and spells come up often too, but the narrator seldom repeats them.
            weight = narrated + min(len(everywhere) - narrated, 2 * narrated + 2) / 2
            found.append(Candidate(name, sightings, weight))
    return sorted(found, key=lambda each: -each.weight)


def _fullest(sightings: list[Sighting], narrator: str | None, ordinary: Counter[str]) -> str:
    """The longest form of the usual name. Given a `narrator`, a form that somebody else says once is a slip."""
    counts = Counter(each.spotted.name for each in sightings)
    [(usual, _)] = counts.most_common(1)
    forms = [usual]
    for line, _, spotted in sightings:
        parts, repeated = spotted.name.split(), counts[spotted.name] > 1
        while len(parts) > _LONGEST_NAME and not repeated and ordinary[parts[0].casefold()]:
            parts = parts[1:]
        meant = repeated or narrator in (None, line.speaker) or all(part in counts for part in parts)
        if meant and set(key_of(usual)) <= set(key_of(" ".join(parts))):
            forms.append(" ".join(parts))
    return max(forms, key=len)


def _sightings(lines: Sequence[Line], ordinary: Counter[str]) -> list[list[Sighting]]:
    """Each name's appearances. Part of a name goes with the full name that mostly has it."""
    said = [(line, sentence) for line in lines for sentence in sentences(line.text, split_quotations=True)]
    spotted = [[_without_opener(each, sentence, ordinary) for each in _joined(sentence)] for _, sentence in said]
    known = {word for names in spotted for each in names for word in each.name.split() if word[0].isupper()}
    known = {word for word in known if not ordinary[word.casefold()] and word.casefold() not in words("common")}
    by_name: dict[Key, list[Sighting]] = defaultdict(list)
    for (line, sentence), names in zip(said, spotted, strict=True):
        # A capital at the start of a sentence shows nothing, unless the word is a name elsewhere.
        opening = _WORD.search(sentence)
        if opening and opening[0] in known and not any(each.start == opening.start() for each in names):
            names = [Spotted(opening[0], "person", *opening.span()), *names]
        for each in names:
            by_name[key_of(each.name)].append(Sighting(line, sentence, each))
    holding: dict[str, set[Key]] = defaultdict(set)
    for key in by_name:
        for word in key:
            holding[word].add(key)
    for short in sorted(filter(None, by_name), key=len, reverse=True):
        fuller = [key for key in holding[short[0]] if key in by_name and set(short) < set(key)]
        full = max(fuller, key=lambda key: (len(by_name[key]), key), default=())
        if full and 3 * len(by_name[full]) >= 2 * sum(len(by_name[key]) for key in fuller):
            by_name[full] = sorted(by_name[full] + by_name.pop(short), key=lambda each: each.line.number)
    return list(by_name.values())


def _without_opener(spotted: Spotted, sentence: str, ordinary: Counter[str]) -> Spotted:
    """Takes the first word from "Wait Tomas, stop!", but not from "Old Tomas waits"."""
    first, _, rest = spotted.name.partition(" ")
    opens = not _WORD.search(sentence, 0, spotted.start) and first.casefold() not in words("title")
    if opens and rest[:1].isupper() and ordinary[first.casefold()] >= _EVERYDAY:
        return spotted._replace(name=rest, start=spotted.end - len(rest))
    return spotted


def _joined(sentence: str) -> Iterator[Spotted]:
    held = None
    for each in proper_names(sentence):
        if held and _JOINING.fullmatch(sentence, held.end, each.start):
            held = held._replace(name=sentence[held.start : each.end], end=each.end)
            continue
        if held:
            yield held
        held = each
    if held:
        yield held
