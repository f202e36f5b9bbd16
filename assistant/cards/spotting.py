"""Spotting the people, places and things that a sentence brings in, by its wording alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from prompts.lexicon import any_of, words
from rules_core.table import CardKind

_KINDS: tuple[CardKind, ...] = ("person", "place", "thing")
_CAPITALISED = re.compile(r"[^\W\d_]+(?:(?:-|['’](?=[A-Z]))[^\W\d_]+)*")
_MODIFIER = rf"(?:(?!{any_of('small')}\b)[^\W\d_]+(?:-[^\W\d_]+)?(?:['’]s)? )"
_DESCRIBED = re.compile(
    rf"\b(?P<whose>my|our|an?|the) (?P<name>{_MODIFIER}{{0,3}}(?P<noun>{any_of('kin', *_KINDS)}))\b(?![-'’])", re.I
)
_BEFORE_A_PLACE = re.compile(r"\b(in|at|near|inside|under|towards?|into|reach|enter)( the)? $", re.I)
_INTRODUCING = re.compile(r",? (?:(?:is |was )?(?:called|named) )?")
_MID_SENTENCE = re.compile(r"[\w,;][^\w:]?\s*$")
# "Grabbing Tomas" and "Quietly Tomas", but not "Sally Marsh" or "Beverly Marsh".
_PARTICIPLE_OR_ADVERB = re.compile(r"\w{3,}ing|\w{4,}(?<!er)ly")
_ENDED = re.compile(r"(\w{2,})[.!?…]+\s+$")
_NEGATED = re.compile(r"['’]t\b")
_ASKING = re.compile(r"\b(?:asks?|wonders?|whether|if)\b", re.I)
_STATES = re.compile(rf"(?:['’]s \w+)? {any_of('stative')}\b")


class Spotted(NamedTuple):
    name: str
    kind: CardKind
    start: int
    end: int
    alias: str = ""


def states_something(sentence: str, end: int) -> bool:
    """Whether what follows a name says how things are, not just what happens."""
    asks = sentence.rstrip("\"”' ").endswith("?") or _ASKING.search(sentence, 0, end)
    return bool(_STATES.match(sentence, end)) and not asks


def proper_names(sentence: str) -> Iterator[Spotted]:
    for run in _capitalised_runs(sentence):
        opens = not _MID_SENTENCE.search(re.sub(r'["“][^"“”\w]*$', ". ", sentence[: run[0].start()]))
        # A quotation may hold several sentences.
        ended = _ENDED.search(sentence[: run[0].start()])
        opens = opens or bool(ended and ended[1].casefold() not in words("title"))
        if opens and _PARTICIPLE_OR_ADVERB.fullmatch(run[0][0]):
            run, opens = run[1:], False
        while run and (run[0][0].casefold() in words("common") or _NEGATED.match(sentence, run[0].end())):
            run, opens = run[1:], False
        if not run or all(word[0].casefold() in words("title") or word[0].isupper() for word in run):
            continue
        # Any word is capitalised at the start of a sentence, so there it takes two to make a name.
        if not opens or len(run) > 1:
            start, end = run[0].start(), run[-1].end()
            yield Spotted(sentence[start:end], _kind(sentence[:start], run[-1][0].casefold()), start, end)


def spot(sentence: str, speaker: str) -> list[Spotted]:
    """Proper names, and what is singled out in other words: "a one-eyed barkeep", "my brother"."""
    named = list(proper_names(sentence))
    described = []
    for found in _DESCRIBED.finditer(sentence):
        if any(each.start < found.end() and found.start() < each.end for each in named):
            continue
        noun, name, mine = found["noun"].casefold(), found["name"], found["whose"].casefold() in ("my", "our")
        kind = _kind("", noun)
        name = f"{speaker}'s {name}" if mine and speaker else f"the {name}"
        following = next((each for each in named if _INTRODUCING.fullmatch(sentence, found.end(), each.start)), None)
        if following:
            named[named.index(following)] = following._replace(kind=kind, alias=name if mine else "")
        elif " " in found["name"] or (mine and noun in words("kin")):
            described.append(Spotted(name, kind, found.start(), found.end()))
    return [*named, *described]


def _capitalised_runs(sentence: str) -> Iterator[list[re.Match[str]]]:
    run: list[re.Match[str]] = []
    for word in _CAPITALISED.finditer(sentence):
        if word[0] == "s" and sentence[word.start() - 1] in "'’":
            continue
        gap = sentence[run[-1].end() : word.start()] if run else " "
        # The Crown's Guard is one name, but Ida's Tomas is two.
        owned = gap in ("'s ", "’s ") and sentence[: run[0].start()].casefold().endswith("the ")
        joined = gap == " " or owned or (gap == ". " and run[-1][0].casefold() in words("title"))
        if run and not (joined and word[0][0].isupper() and word[0] != "I"):
            yield run
            run = []
        if word[0][0].isupper():
            run.append(word)
    if run:
        yield run


def _kind(before: str, last_word: str) -> CardKind:
    by_noun = next((kind for kind in _KINDS if last_word in words(kind)), None)
    return by_noun or ("place" if _BEFORE_A_PLACE.search(before) else "thing" if before.endswith("the ") else "person")
