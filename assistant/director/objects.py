"""The thing that a description is about, so that its outcome can be about it too.

There is no parser here, only word lists. An outcome does well enough without a thing, so a doubtful one is left out.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from assistant.director.matching import singular
from assistant.director.wording import stems
from prompts.genres import tables
from prompts.intents import phrasebook
from prompts.lexicon import any_of, words
from rules_core.views import View

_ENDS = rf"(?:{any_of('small', 'after_a_noun')}|\w+ly)"
_PHRASE = re.compile(
    rf"\b(?P<opener>the|a|an|my|our|his|her|their|this|that|some)(?P<words>(?: (?!{_ENDS}(?![\w-]))[^\W\d_][\w'’-]*)+)",
    re.I,
)
_WIELDED = re.compile(
    r"\b(with|swing|throw|hurl|fling|kick|fire|toss|drive|slam|jab|thrust|smash|roll|bring|use)\w* $", re.I
)
_SPOKEN_TO = re.compile(
    r"\b(?:(?:ask|tell|greet|thank|bribe|persuade|convince|interrogate|threaten|warn|beg)s?"
    r"|(?:talk|speak|whisper|apologi[sz]e|chat)s? (?:to|with)) $",
    re.I,
)
_CALLING = re.compile(r"\w*(?:(?<!speci)(?<!talis)(?<!otto)man|master|mistress|keeper|smith|maid|monger|wright|wife)")
_PARTICIPLE = re.compile(r"\w{2,}[^\We]ed|\w*[aeiouy]\w*ing")
_LONGEST = 4  # words


class _Phrase(NamedTuple):
    start: int
    text: str
    person: bool
    definite: bool


def object_of(text: str, view: View, props: Sequence[str] = (), *, definite: bool = False) -> str:
    """As in "the stove"; empty if it names no thing. A `definite` one can be touched, unlike "a song"."""
    things = [each.text for each in _things(text, view, props) if each.definite or not definite]
    return min(things, key=lambda thing: not any(stems(thing) <= stems(prop) for prop in props), default="")


def weapon_of(text: str, view: View) -> str:
    return next((each.text for each in _things(text, view) if _WIELDED.search(text[: each.start])), "")


def person_of(text: str) -> str:
    """Somebody who is described and not named, as in "the night guard"."""
    return next((each.text for each in _phrases(text) if each.person), "")


def _things(text: str, view: View, props: Sequence[str] = ()) -> Iterator[_Phrase]:
    cast = {stem for character in view.characters for stem in stems(character.name)}
    for phrase in _phrases(re.sub(r'["“][^"”]*["”]', lambda quote: "." * len(quote[0]), text), props):
        noun = phrase.text.split()[-1].casefold()
        untouchable = noun in words("body") | words("vague") or noun.endswith(("'s", "’s"))
        if not (phrase.person or stems(noun) & cast or untouchable):
            yield phrase


def _phrases(text: str, props: Sequence[str] = ()) -> Iterator[_Phrase]:
    for found in _PHRASE.finditer(text):
        opener, run, before = found["opener"].casefold(), found["words"].split(), text[: found.start()]
        definite = opener not in ("a", "an", "some")
        whole = f"the{found['words']}".casefold()
        prop = next((each for each in props if f"{whole} ".startswith(f"{each} ")), "")
        if prop and (prop == whole or not _is_person(run[-1])):
            yield _Phrase(found.start(), prop, False, definite)
            continue
        # In "I help her climb" and "this seems odd" there is no noun at all.
        if opener in ("her", "this", "that") and _is_verb(run[0]):
            continue
        named = _up_to_the_noun(run)
        # "The lamp gutters" and "the lamp fittings" look alike, but a sentence needs a verb.
        subject = not before.strip() or before.rstrip().endswith((".", "!", "?"))
        if subject and named == run and len(run) > 1 and _is_plural(run[-1]) and not _is_modifier(run[-2]):
            named = run[:-1]
        if len(named) <= _LONGEST:
            spoken_to = _SPOKEN_TO.search(before) and definite and named[-1].casefold().endswith(("er", "or"))
            person = _is_person(named[-1]) or spoken_to or (named == run and text.startswith(" who ", found.end()))
            yield _Phrase(found.start(), f"the {' '.join(named)}", bool(person), definite)


def _up_to_the_noun(run: list[str]) -> list[str]:
    for at in range(1, len(run)):
        last, word = run[at - 1], run[at].casefold()
        if _is_modifier(last):
            continue
        # "The guard tower" is a tower, but in "the guards watch" nothing is a watch.
        compound = word in words("place") or (word in words("thing") and not _is_plural(last))
        if _is_verb(word) or (not compound and (_is_plural(last) or _is_person(last)) and not _is_person(word)):
            return run[:at]
    return run


def _is_verb(word: str) -> bool:
    word = word.casefold()
    return not words("verb").isdisjoint((word, singular(word), word.removesuffix("es"))) or _is_participle(word)


def _is_participle(word: str) -> bool:
    return bool(_PARTICIPLE.fullmatch(word)) and word not in words("not_a_verb")


def _is_modifier(word: str) -> bool:
    word = word.casefold()
    listed = word in words("adjective") | words("colour")
    return listed or _is_participle(word) or word.endswith(("'s", "’s", "s'", "s’", "oken", "idden", "ous", "ful"))


def _is_plural(word: str) -> bool:
    return singular(word) != word.casefold()


def _is_person(noun: str) -> bool:
    return singular(noun) in _people() or bool(_CALLING.fullmatch(singular(noun)))


@cache
def _people() -> frozenset[str]:
    """Every word for a person or a creature that any table has, less those that are as often things."""
    listed = " ".join([*phrasebook().people.values(), *(kind.words for kind in tables().kinds.values())])
    known = words("person") | words("kin") | words("title") | words("somebody") | set(map(singular, listed.split()))
    return known - words("vague") - words("adjective") - {"eye", "fence", "pair", "bunch", "figure", "miss", "other"}
