"""Finding the places in a text where a name stands, and how sure each is."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from string import capwords
from typing import NamedTuple

from rapidfuzz.distance import OSA

from memory import name_grammar, name_words, words
from memory.name_scripts import Verdict, is_unspaced, judge_edges, korean_particle, script_of
from rules_core.errors import CuecardError

LONGEST_NEW_NAME = 60

_CONTEXT = 200  # characters that are read on each side of a name
_ALIKE = 0.6
# "Neil's" is Neil; "O'Neil", "Mary-Ann", "Ann-Marie", "Don't" and a treatment's "{lead}" are other words.
_JOINED_BEFORE = re.compile(r"(?:\b[A-Z]['’]|\w-)$")
_JOINED_AFTER = re.compile(r"['’][tT]\b|-[A-Z]")
_CLAUSE_BREAK = re.compile(r"[.!?…:。！？\n\"“”]")
_VOWEL_POINTS = "[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u0652]*"  # Hebrew and Arabic may leave these out
_CYRILLIC_LAST = re.compile("(?:ый|ий|[аяйь])$")


class Place(NamedTuple):
    start: int
    end: int
    new: str
    sure: bool
    key: str  # the same wherever this sentence is quoted, so that one answer settles them all


@dataclass(frozen=True)
class NameChange:
    """A name also matches with more capitals, never with fewer: renaming Will leaves "will" alone."""

    old: str
    new: str
    full_names: Collection[str] = ()  # longer names of the same person
    other_names: Collection[str] = ()  # longer names that may be somebody else's
    is_a_word: bool = False  # the story also has it in lower case

    @classmethod
    def typed(cls, old: str, new: str) -> "NameChange":
        old, new = tidy(old), tidy(new)
        if not all(any(map(str.isalpha, name)) for name in (old, new)):
            raise CuecardError("A name needs a letter in it. Give the old name and the new one.")
        if len(new) > LONGEST_NEW_NAME:
            raise CuecardError(f"The new name is too long. Cut it to {LONGEST_NEW_NAME} characters or fewer.")
        return cls(old, new)

    def apply(self, text: str, accepted: Collection[str] = ()) -> str:
        """Change the sure places, and the doubtful ones with these keys."""
        return replaced(text, (place for place in self.places(text) if place.sure or place.key in accepted))

    def places(self, text: str) -> list[Place]:
        found = list(self._exact(text))
        if self._inflected:
            taken = [(match.start(), match.end()) for match in self._pattern.finditer(text) if self._is_whole(match)]
            found += [
                each for each in self._inflections(text) if not any(a < each.end and each.start < b for a, b in taken)
            ]
        return sorted(found)

    def _exact(self, text: str) -> Iterator[Place]:
        for match in self._pattern.finditer(text):
            start, end = match.span()
            new = self._spellings[(match.lastindex or 1) - 1][1]
            if tidy(match[0]) != new and (verdict := self._judge(text, start, end)):
                particle, fitting = korean_particle(new, text[end : end + _CONTEXT])
                yield Place(start, end + len(particle), new + fitting, verdict == Verdict.SURE, _key(text, start, end))

    def _judge(self, text: str, start: int, end: int) -> Verdict:
        before, name, after = text[max(start - _CONTEXT, 0) : start], text[start:end], text[end : end + _CONTEXT]
        if name == text.strip():
            return Verdict.SURE
        if script_of(name[0]) in ("LATIN", "CYRILLIC", "GREEK") and (
            _JOINED_BEFORE.search(before[-3:]) or _JOINED_AFTER.match(after)
        ):
            return Verdict.OTHER_WORD
        if (before[-1:], name, after[:1]) == ("{", "lead", "}"):
            return Verdict.OTHER_WORD
        verdict = judge_edges(before, name, after)
        if _within(self.other_names, text, start, name):
            return min(verdict, Verdict.DOUBTFUL)
        if verdict != Verdict.SURE or _within(self.full_names, text, start, name):
            return verdict
        capitalised = self.old[0].isupper() and " " not in self.old
        if capitalised and (self.is_a_word or name_grammar.is_ordinary_word(self.old)):
            return Verdict.SURE if name_grammar.is_used_as_name(before, name, after) else Verdict.DOUBTFUL
        return verdict

    def _is_whole(self, match: re.Match[str]) -> bool:
        return not match.string[match.end() : match.end() + 1].isalpha()

    def _inflections(self, text: str) -> Iterator[Place]:
        """Иван may stand as Ивану. The new name is offered with the same endings, which a person must check."""
        for match in self._inflected.finditer(text) if self._inflected else ():
            parts = self.new.split()
            if len(parts) == len(match.groups()):
                parts = [
                    _CYRILLIC_LAST.sub("", part) + ending if script_of(part[-1]) == "CYRILLIC" else part
                    for part, ending in zip(parts, match.groups(), strict=True)
                ]
            if match[0] not in (new := " ".join(parts), self.new):
                yield Place(match.start(), match.end(), new, False, _key(text, *match.span()))

    @cached_property
    def _inflected(self) -> re.Pattern[str] | None:
        if not all(script_of(part[-1]) == "CYRILLIC" and len(part) > 2 for part in self.old.split()):
            return None
        endings = "|".join(sorted(name_words.CYRILLIC_ENDINGS))
        parts = (f"{re.escape(_CYRILLIC_LAST.sub('', part))}({endings})" for part in self.old.split())
        return re.compile(r"\b" + r"\s+".join(parts) + r"\b")

    @cached_property
    def _spellings(self) -> list[tuple[str, str]]:
        old, new = self.old, self.new
        spellings = {
            old.upper(): new.upper(),
            capwords(old): capwords(new) if new.islower() else new,
            old[0].upper() + old[1:]: new[0].upper() + new[1:],
            old: new,
        }
        if len(new) > len(old) and old.casefold() in new.casefold():
            # Ida becomes Ida Marsh, and Ida Marsh must not become Ida Marsh Marsh.
            spellings = {name: name for name in spellings.values()} | spellings
        return sorted(spellings.items(), key=lambda pair: -len(pair[0]))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        def group(old: str, new: str) -> str:
            # The new name only shields a whole word: "Ida M" does not shield "Ida Marsh".
            whole = r"(?![a-z])" if old == new and not is_unspaced(old[-1]) else ""
            return f"({''.join(map(_character_pattern, old))}{whole})"

        return re.compile("|".join(group(*pair) for pair in self._spellings))


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(words.plain(name).split()))


def same_name(one: str, other: str) -> bool:
    return tidy(one).casefold() == tidy(other).casefold()


def spelt_alike(one: str, other: str) -> bool:
    """Whether one could be a misspelling of the other."""
    return OSA.normalized_similarity(one.casefold(), other.casefold()) >= _ALIKE


def stands_in(name: str, text: str) -> bool:
    """Whether a text has this name, surely or perhaps."""
    return bool(name.strip()) and bool(NameChange(tidy(name), "?").places(text))


def replaced(text: str, places: Iterable[Place]) -> str:
    """Of two places that overlap, the earlier or else the longer is taken."""
    parts, at = [], 0
    for place in sorted(places, key=lambda place: (place.start, -place.end)):
        if place.start >= at:
            parts += [text[at : place.start], place.new]
            at = place.end
    return "".join([*parts, text[at:]])


def _character_pattern(char: str) -> str:
    if char in " '’":
        return r"\s+" if char == " " else "['’]"
    forms = dict.fromkeys((char, unicodedata.normalize("NFD", char)))
    points = _VOWEL_POINTS if script_of(char) in ("ARABIC", "HEBREW") else ""
    return f"(?:{'|'.join(map(re.escape, forms))}){points}"


def _within(longer_names: Collection[str], text: str, start: int, name: str) -> bool:
    return any(
        0 <= (at := longer.find(name)) <= start and text.startswith(longer, start - at) for longer in longer_names
    )


def _key(text: str, start: int, end: int) -> str:
    before = _CLAUSE_BREAK.split(text[max(start - _CONTEXT, 0) : start])[-1].lstrip()
    after = _CLAUSE_BREAK.split(text[end : end + _CONTEXT])[0].rstrip()
    return hashlib.sha256(ascii((before, text[start:end], after)).encode()).hexdigest()[:12]
