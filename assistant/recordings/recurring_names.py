"""The names that a session keeps coming back to."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.cards.spotting import proper_names
from assistant.recordings.sayings import Saying

_WORD = re.compile(r"[^\W\d_]+")
_ACTS = re.compile(r" (?:\w+ly |just |then )?(?!has\b|was\b|this\b|\w+ers\b)[a-z]+[^s\W]s\b")


@dataclass(frozen=True)
class Name:
    text: str
    at: tuple[int, ...]  # the sayings that hold it
    acting: tuple[int, ...]  # those in which it is the subject of a verb
    place: bool
    article: bool  # as in "the Lawmaster"

    @property
    def shown(self) -> str:
        return f"the {self.text}" if self.article else self.text


def names_in(sayings: Sequence[Saying], speakers: Sequence[str] = ()) -> list[Name]:
    """The most often said first. Players' own names, and words that are mostly said in lower case, are left out."""
    ordinary = Counter(word for each in sayings for word in _WORD.findall(each.text) if word.islower())
    players = {word for speaker in speakers for word in _WORD.findall(speaker.casefold())}
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for each in sayings:
        for spotted in proper_names(each.text):
            kinds[spotted.name][spotted.kind] += 1
    holding = defaultdict(list)
    for at, each in enumerate(sayings):
        for word in set(_WORD.findall(each.text)):
            holding[word].append(at)
    found = []
    for name, kind in kinds.items():
        parts = _WORD.findall(name)
        if len(parts) == 1 and 2 * ordinary[name.casefold()] > kind.total():
            continue
        if parts[0].casefold() in players:
            continue
        pattern = re.compile(rf"(?<![\w&])([Tt]he )?{re.escape(name)}(?!\w|'s [A-Z])")
        seen = {at: match for at in holding[parts[0]] if (match := pattern.search(sayings[at].text))}
        acting = tuple(at for at, match in seen.items() if _ACTS.match(match.string, match.end()))
        article = 2 * sum(bool(match[1]) for match in seen.values()) > len(seen)
        found.append(Name(name, tuple(seen), acting, 3 * kind["place"] > kind.total(), article))
    return sorted((name for name in found if name.at), key=lambda name: -len(name.at))
