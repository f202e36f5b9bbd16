"""Attributes that a sentence gives to a name, in the few wordings that leave no doubt."""

import re
from typing import NamedTuple

from prompts.lexicon import any_of
from rules_core.table import Topic

# These seldom change, so a new value is more likely a slip than a development.
LASTING: tuple[Topic, ...] = ("eyes", "hair", "age", "colour")

_COLOUR = f"(?P<value>{any_of('colour')})"
_IS = r" (?:is|are|was|were)(?: now| still)?"
_DIES = rf"{_IS} (?:dead|killed|murdered)| lies dead| dies| died| drowned| has died"
_STAYS = rf"{_IS}(?: hidden| hiding| kept| locked| buried| moored)?|(?: now)? lives|(?: has)? moved"
_SOMEWHERE = r"(?:(?:the|an?|my|his|her) |(?-i:[A-Z])).+"
_AFTER_THE_NAME: tuple[tuple[Topic, str], ...] = (
    ("eyes", rf"(?:['’]s|,? with| has| had)(?: \w+)?? {_COLOUR} eyes"),
    ("eyes", rf"['’]s eyes{_IS}(?: \w+)?? {_COLOUR}"),
    ("hair", rf"(?:['’]s|,? with| has| had)(?: \w+)?? {_COLOUR} hair"),
    ("hair", rf"['’]s hair{_IS}(?: \w+)?? {_COLOUR}"),
    ("age", r" is(?: now| only)? (?P<value>[\w-]+) years old"),
    ("colour", rf"{_IS}(?: painted)? {_COLOUR}(?=[.,;!]|$| and\b)"),
    ("life", rf"(?:{_DIES})(?=[.,;!]|$| (?:in|at|on|by|and|last)\b)"),
    ("life", rf"{_IS} (?P<value>alive)"),
    ("holder", r"(?: now)? belongs to (?P<value>.+)"),
    ("whereabouts", rf"(?:{_STAYS}) (?:in|at|under|inside|aboard|behind|to) (?P<value>{_SOMEWHERE})"),
)
_PATTERNS = [(topic, re.compile(pattern, re.I)) for topic, pattern in _AFTER_THE_NAME]
_SPELLINGS = {"gray": "grey", "blonde": "blond", "golden": "gold"}

DEAD = "dead"


class Attribute(NamedTuple):
    topic: Topic
    value: str


def attribute(sentence: str, end: int) -> Attribute | None:
    """What is said of the name that ends at `end`. A question or a supposition says nothing."""
    if sentence.rstrip("\"”' ").endswith("?") or re.search(r"\b(if|whether|unless|pretend)\b", sentence[:end], re.I):
        return None
    for topic, pattern in _PATTERNS:
        if found := pattern.match(sentence, end):
            value = found.groupdict().get("value", DEAD).casefold()
            return Attribute(topic, _SPELLINGS.get(value, value))
    return None
