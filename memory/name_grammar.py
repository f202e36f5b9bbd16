"""Telling a name from the ordinary word that is spelt the same: "Will nods" from "Will you come?"."""

import re
from functools import cache

from spellchecker import SpellChecker

from memory import name_words

_IN_COMMON_USE = 200  # by the dictionary's counts, "Toms" falls below this and "robins" above
_STARTS_SENTENCE = re.compile(r"(?:^|[.!?…:;\n—–(\[\"“‘«„¿¡*_>#•]|(?<!\w)['-])[\s\"”’')\]*_]*$")
_WORD_BEFORE = re.compile(r"(\w+)\.?[ -]$")
_WORD_AFTER = re.compile(r"(?:['’]s)?(?: of(?: the)?)? (\w+(?:['’]t)?)")
_ADVERB = re.compile(r" (?:\w+ly|just|still|then|also|never|always|now)(?= )")
_QUESTION = re.compile(r"[^.!\n]*\?")


@cache
def is_ordinary_word(name: str) -> bool:
    """The dictionary has plain names too, but those are seldom inflected."""
    word = name.casefold()
    if word in name_words.BARE_NOUNS | name_words.MODALS | name_words.ALSO_WORDS:
        return True
    if not (word.isascii() and word.isalpha() and word in _dictionary()):
        return False
    forms = (word + "s", word + "ly", word + "ing", word.removesuffix("e") + "ed", word[:-1] + "ies")
    return any(_dictionary()[form] >= _IN_COMMON_USE for form in forms)


def is_used_as_name(before: str, name: str, after: str) -> bool:
    """For a name that is also a word. False wherever it could be either."""
    word = name.casefold()
    previous = found[1] if (found := _WORD_BEFORE.search(before)) else ""
    following = found[1] if (found := _WORD_AFTER.match(after)) else ""
    opens = _STARTS_SENTENCE.search(before) is not None
    if previous.istitle() and previous.casefold() in name_words.TITLES:
        return True
    if opens and after.startswith((":", " (")):
        return True  # a speaker's label
    if name.isupper() or after.startswith("-") or (following.istitle() and following != "I"):
        return False  # shouting, or part of a title such as "Rose Garden"
    if opens:
        return _is_subject(word, after)
    if word in name_words.MONTHS and (
        previous.casefold() in name_words.BEFORE_A_MONTH or previous[:1].isdigit() or following[:1].isdigit()
    ):
        return False
    in_a_title = previous.istitle() and not _STARTS_SENTENCE.search(before[: -len(previous) - 1])
    owned = re.search(r"\w['’]s $", before) and not re.search(
        r"(?i)\b(?:it|that|here|there|where|he|she)['’]s $", before
    )
    return not (in_a_title or owned or previous.casefold() in name_words.DETERMINERS)


def _is_subject(word: str, after: str) -> bool:
    if re.match(r"['’](?:s|ll|d)\b|, | and (?:I\b|[A-Z])", after):
        return True
    if word in name_words.MODALS and _QUESTION.match(after):
        return False
    rest = after[adverb.end() :] if (adverb := _ADVERB.match(after)) else after
    verb = found[1].replace("’", "'") if (found := re.match(r" ([\w'’]+)", rest)) else ""
    if word in name_words.BARE_NOUNS:
        return verb in name_words.PERSON_VERBS
    if verb in name_words.IRREGULAR_VERBS:
        return True
    stems = (re.sub(ending, stem, verb) for ending, stem in (("e?[sd]$", ""), ("[sd]$", ""), ("ie[sd]$", "y")))
    return verb.endswith(("s", "ed")) and any(stem != verb and _is_verb(stem) for stem in stems)


def _is_verb(stem: str) -> bool:
    roots = (stem, stem.removesuffix("e"), stem + stem[-1:]) if len(stem) > 1 else ()
    pasts = [root + "ed" for root in roots] + [stem[:-1] + "ied"]
    ongoing = [root + "ing" for root in roots] + [stem[:-2] + "ying"]
    return all(any(form in _dictionary() for form in forms) for forms in (pasts, ongoing))


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker(language="en")
