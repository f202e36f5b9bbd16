"""The thing that a description is about, so that its outcome can be about it too."""

import re
from collections.abc import Iterator, Sequence

from assistant.director.wording import stems
from prompts.lexicon import any_of, words
from rules_core.views import View

_ENDS = rf"(?:{any_of('small', 'after_a_noun')}|\w+ly)"
_PHRASE = re.compile(
    rf"\b(?:the|a|an|my|our|his|her|their|this|that|some)(?P<words>(?: (?!{_ENDS}\b)[^\W\d_][\w'’-]*){{1,3}})", re.I
)
_WIELDED = re.compile(
    r"\b(with|swing|throw|hurl|fling|kick|fire|toss|drive|slam|jab|thrust|smash|roll|bring|use)\w* $", re.I
)


def _phrases(text: str, view: View, *, definite: bool = False) -> Iterator[tuple[int, str]]:
    people = {stem for character in view.characters for stem in stems(character.name)}
    for found in _PHRASE.finditer(re.sub(r'["“][^"”]*["”]', lambda quote: " " * len(quote[0]), text)):
        noun = found["words"].split()[-1].casefold()
        if definite and found[0].split()[0].casefold() in ("a", "an", "some"):
            continue
        a_person = stems(noun) & people or _is_person(noun)
        if not a_person and noun not in words("body") | words("vague") and not noun.endswith(("'s", "’s")):
            yield found.start(), f"the{found['words']}"


def object_of(text: str, view: View, props: Sequence[str] = (), *, definite: bool = False) -> str:
    """As in "the stove"; empty if it names no thing. A `definite` one can be touched, unlike "a song"."""
    phrases = [phrase for _, phrase in _phrases(text, view, definite=definite)]
    return next((phrase for phrase in phrases if any(stems(phrase) <= stems(prop) for prop in props)), "") or next(
        iter(phrases), ""
    )


def weapon_of(text: str, view: View) -> str:
    return next((phrase for start, phrase in _phrases(text, view) if _WIELDED.search(text[:start])), "")


def person_of(text: str) -> str:
    """Somebody who is described and not named, as in "the night guard"."""
    return next(
        (f"the{found['words']}" for found in _PHRASE.finditer(text) if _is_person(found["words"].split()[-1])), ""
    )


def _is_person(noun: str) -> bool:
    return noun.casefold().removesuffix("s") in words("person") | words("kin") or noun.endswith(("man", "men"))
