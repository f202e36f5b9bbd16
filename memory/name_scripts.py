"""Where a name begins and ends, in each writing system."""

import unicodedata
from enum import IntEnum

from memory import name_words

_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
_WITH_ENDINGS = ("BENGALI", "GUJARATI", "TAMIL", "TELUGU", "KANNADA", "MALAYALAM", "ORIYA", "SINHALA", "GEORGIAN")
_JOINERS = "\u200c\u200d"
_VOWELS_BEFORE, _VOWELS_AFTER = "เแโใไເແໂໃໄ", "ะาำະາຳ"  # Thai and Lao: letters, but parts of their neighbour's syllable
_LONG_ENOUGH_FOR_A_PREFIX = 4
_HANGUL_FINALS, _FINAL_L = 28, 8


class Verdict(IntEnum):
    OTHER_WORD = 0
    DOUBTFUL = 1
    SURE = 2


def script_of(char: str) -> str:
    name = unicodedata.name(char, "").removeprefix("HALFWIDTH ").removeprefix("FULLWIDTH ")
    return "CJK" if char == "々" else name.replace("-", " ").partition(" ")[0]


def is_unspaced(char: str) -> bool:
    return script_of(char) in _UNSPACED


def judge_edges(before: str, name: str, after: str) -> Verdict:
    """Whether the characters on each side leave `name` a word of its own."""
    verdict = min(_start(before, name), _end(name, after))
    if name in name_words.UNCASED_WORDS or (len(name) == 1 and script_of(name) in (*_UNSPACED, "HANGUL")):
        addressed = after.startswith((":", "：", *name_words.JAPANESE_HONORIFICS))
        return verdict if addressed else min(verdict, Verdict.DOUBTFUL)
    return verdict


def korean_particle(new: str, after: str) -> tuple[str, str]:
    """The particle that `after` begins with, and the form that it takes after `new`. Both are empty if none changes."""
    ending = _run(after, "HANGUL")
    if ending and "가" <= new[-1] <= "힣":
        final = (ord(new[-1]) - ord("가")) % _HANGUL_FINALS
        # 이 may come between a name that ends in a consonant and its particle.
        if not final and ending[0] == "이" and _is_particle(ending[1:]):
            return "이", ""
        for open_form, closed_form in name_words.KOREAN_PAIRS.items():
            if ending in (open_form, closed_form):
                return ending, closed_form if final and (open_form, final) != ("로", _FINAL_L) else open_form
    return "", ""


def _start(before: str, name: str) -> Verdict:
    script = script_of(name[0])
    if not _joins(before[::-1], name[0]):
        return Verdict.SURE
    if script in _UNSPACED:
        if script == "KATAKANA" or before[-1] in _VOWELS_BEFORE:
            return Verdict.OTHER_WORD
        return Verdict.SURE if before.endswith(name_words.BEFORE_UNSPACED) else Verdict.DOUBTFUL
    if script == "HANGUL":
        return Verdict.DOUBTFUL  # perhaps a family name
    if _run(before[::-1], script)[::-1] in name_words.ARABIC_AND_HEBREW_PREFIXES:
        return Verdict.SURE if len(name) >= _LONG_ENOUGH_FOR_A_PREFIX else Verdict.DOUBTFUL
    return Verdict.OTHER_WORD


def _end(name: str, after: str) -> Verdict:
    script = script_of(name[-1])
    if not _joins(after, name[-1]):
        return Verdict.SURE
    if script in _UNSPACED:
        if script == "KATAKANA" or after[0] in _VOWELS_AFTER or _is_mark(after[0]):
            return Verdict.OTHER_WORD
        return Verdict.SURE if after.startswith(name_words.AFTER_UNSPACED) else Verdict.DOUBTFUL
    ending = _run(after, script)
    if script == "HANGUL":
        return Verdict.SURE if _is_particle(ending) or _is_particle(ending.removeprefix("이")) else Verdict.DOUBTFUL
    inflected = script in _WITH_ENDINGS or ending in name_words.DEVANAGARI_ENDINGS
    return Verdict.DOUBTFUL if inflected else Verdict.OTHER_WORD


def _joins(outward: str, edge: str) -> bool:
    """Whether the text beside a name, read away from it, carries on the word that `edge` is part of."""
    char = outward.lstrip("_" + _JOINERS)[:1]
    if not char or not (char.isalnum() or _is_mark(char)):
        return False
    scripts = {script_of(char), script_of(edge)}
    if len(scripts) > 1 and scripts & {*_UNSPACED, "HANGUL"}:
        return script_of(char) == "COMBINING"
    return True


def _is_mark(char: str) -> bool:
    return unicodedata.category(char).startswith("M") and script_of(char) != "VARIATION"


def _run(text: str, script: str) -> str:
    """The letters and marks of one script that a text begins with."""
    for at, char in enumerate(text):
        if script_of(char) != script or not (char.isalpha() or _is_mark(char)):
            return text[:at]
    return text


def _is_particle(ending: str) -> bool:
    """One particle, or two in a row."""
    known = {*name_words.KOREAN_PARTICLES, *name_words.KOREAN_PAIRS, *name_words.KOREAN_PAIRS.values()}
    return ending in known or any(ending[:at] in known and ending[at:] in known for at in range(1, len(ending)))
