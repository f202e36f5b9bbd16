"""Taking a one-line premise apart: who, doing what, about what, and where."""

import re
from dataclasses import dataclass
from functools import cache

from assistant.play.prep.matching import named_in, nouns
from prompts.genres import Pronoun, tables
from prompts.lexicon import words

LONGEST_PHRASE = 70

_OWNER = "his|her|their|my|our|your|its"
_DETERMINER = rf"(?:an?|the|{_OWNER})"
_PLACE = r"(?:in|on|aboard|across|beneath|under|inside|during|at|through)"
_HELPER = (
    r"(?:must|will|can|(?:has|have|needs?|wants?|tr(?:y|ies)|plans?|sets? out|races?|fights?|vows?|returns?|teams? up"
    r"|(?:is|are|am) \w+(?:ed|ing)) to)"
)
_CLAUSE = r"[,;:.!?—(](?:\s|$)|\s[-–(]|—|\s(?:before|while|but|because|so|when|after|until|unless|without|only|or)\s"
_SHE = "she her woman girl queen princess widow mother sister daughter nun witch lady grandmother grandma actress wife"
_HE = "he his him man boy king prince widower father brother son monk lord grandfather husband cowboy"
_PAST = {"stole": "steal", "fought": "fight", "sought": "seek", "fled": "flee", "found": "find"}


@dataclass(frozen=True)
class Pitch:
    """Any part may be empty."""

    name: str = ""
    who: str = ""
    pronoun: Pronoun | None = None
    plot: str = "solve"
    verb: str = ""
    thing: str = ""
    where: str = ""


@cache
def _verbs() -> dict[str, tuple[str, str]]:
    """Each form of each verb, with its plot and its plain form."""
    forms = {}
    for plot, row in tables().plots.items():
        for verb in filter(None, row.verbs.split(", ")):
            head, space, tail = verb.partition(" ")
            spelt = [head, f"{head}s", f"{head}es", f"{head[:-1]}ies", f"{head}ing", f"{head[:-1]}ing"]
            for form in (*spelt, f"{head}{head[-1]}ing", *(past for past, now in _PAST.items() if now == head)):
                forms[form + space + tail] = plot, verb
    return forms


def _usable(phrase: str) -> str:
    """Braces and brackets mean something in oracle text, so a phrase with them stays in the premise alone."""
    phrase = phrase.strip(" ,.;:!?")
    return "" if len(phrase) > LONGEST_PHRASE or re.search(r"[{}\[\]|]", phrase) else phrase


def _split_place(phrase: str) -> tuple[str, str]:
    found = re.search(rf"\s({_PLACE} (?:(?:an?|the) |(?:\w+ )?[A-Z0-9]|space\b).*)", phrase)
    if not found or re.search(r"\b(?:that|who|which)\b|\w{3}(?:ed|ing|en)$", phrase[: found.start()]):
        return phrase, ""
    return phrase[: found.start()], found[1]


def _object(rest: str, plot: str) -> tuple[str, str]:
    rest = re.split(rf"{_CLAUSE}|\sand (?:\w+s|then|\w+ {_DETERMINER})\b(?!$)", rest)[0]
    thing, where = _split_place(rest)
    ends = "to|with|using" + "|from" * (plot in ("save", "take", "stop", "deliver"))
    if not re.search(r"\b(?:that|who|which)\b", thing):
        thing = re.split(rf"\s(?:{ends})\s", thing)[0]
    if re.match(r"(?:that|who|why|how|what|where|whether)\b", thing):
        return f"the {'rumour' if thing.startswith('that') else 'mystery of'} {thing}", where
    if re.match(rf"(?:{_PLACE}|to|for|from|with|home|it|him|them|\w+sel(?:f|ves)|[a-z]+ly)\b", thing):
        return "", where
    return re.sub(r"^an? ", "the ", thing), where


def _subject(phrase: str) -> tuple[str, str]:
    """A name and a description."""
    phrase = re.sub(r"^(?:I am|I'm|I play|You are|We are|(?:A story|A tale) (?:about|of)) ", "", phrase, flags=re.I)
    phrase = re.sub(rf"(?:\s(?:{_HELPER}|is|are|who|and))+\s*$", "", phrase).strip(" ,")
    named = re.search(r"\b(?:named|called) ([A-Z][\w'’-]*(?: [A-Z][\w'’-]*)*)", phrase)
    if named:
        return named[1], phrase[: named.start()].strip(" ,")
    named = re.match(r"([^\W\d_][\w'’.-]*(?: [A-Z][\w'’-]*)*)(?:$|, )", phrase)
    if named and phrase[0].isupper() and phrase.split()[0].casefold() not in words("common") | {"someone", "nobody"}:
        plural = " " not in named[1] and not phrase[named.end() :] and named[1].endswith("s")
        if not plural and (" " in named[1] or not named_in(named[1], tables().kinds)):
            return named[1], phrase[named.end() :]
    return "", "" if phrase.casefold() in words("common") else phrase


def _pronoun(who: str, premise: str) -> Pronoun | None:
    clues = [*nouns(who), *re.findall(r"\b(?:she|her|he|his|their)\b", premise.casefold())]
    for word in clues:
        if word in _SHE.split():
            return "she"
        if word in _HE.split():
            return "he"
        if word == "their":
            return "they"
    return None


def pitch_of(premise: str) -> Pitch:
    text, where = premise.strip("\"“”' "), ""
    if text.isupper():
        text = text.capitalize()
    if opening := re.match(rf"({_PLACE} [^,]+), ", text, re.I):
        text, where = text[opening.end() :], opening[1][0].lower() + opening[1][1:]
    if supposed := re.match(r"what if (.+)", text, re.I):
        return Pitch(thing=_usable(f"the rumour that {supposed[1]}"), where=_usable(where))
    known = "|".join(sorted(_verbs(), key=len, reverse=True))
    plot, verb, task, thing, later = "solve", "", "", "", ""
    # A verb straight after an article is a noun, and one straight before another verb is too: "a night guard hunts".
    found = next(
        (
            each
            for each in re.finditer(
                rf"(?:^|(?<=\s))({known}) (?!(?:{known}|{_HELPER}|of|is|and)\s)(?!(?<!out )(?<!vers )(?<!ver )who )",
                text,
                re.I,
            )
            if not re.search(rf"\b(?:{_DETERMINER}|that|which) $", text[: each.start()], re.I)
        ),
        None,
    )
    helped = re.search(rf"\s{_HELPER} ", text)
    other = re.search(rf"\s(?:is|are|has|[a-z]+[^\Ws]s) (?=(?:{_DETERMINER}|{_PLACE}|up|to|with|that|into|for) )", text)
    if found:
        plot, verb = _verbs()[found[1].casefold()]
        thing, later = _object(text[found.end() :], plot)
    elif helped:
        task = re.split(_CLAUSE, text[helped.end() :])[0]
    start = min((each.start() for each in (found, helped, other) if each), default=None)
    if not found and start is not None:
        about = re.search(rf"\b{_DETERMINER} .*", re.split(_CLAUSE, text[start:])[0])
        if about and not re.search(r"\b(?:is|are|was|has|have|can|will|that)\b", text[start + 4 :]):
            thing, later = _object(about[0], plot)
    subject, sooner = _split_place(text[:start] if start is not None else re.split(_CLAUSE, text)[0])
    name, who = _subject(subject)
    if start is None:
        # With no verb, the words are a person only if the tables know them as one.
        name, who = "", who if named_in(who, tables().kinds) else ""
        if not who and re.match(r"(?:an?|the) ", subject, re.I):
            thing = re.sub(r"^\w+", "the", subject)
        elif not who and 0 < len(subject.split()) <= 3:
            thing = f"the matter of {subject}"
    thing, task = _usable(thing), _usable(task)
    plot, verb = ("task", task) if task else (plot if thing else "solve", verb)
    return Pitch(
        name=_usable(name),
        who=_usable(who),
        pronoun=_pronoun(who, text) or ("they" if name else None),
        plot=plot,
        verb=verb,
        thing=thing,
        where=_usable(re.sub("^(?:across|through)", "in", where or sooner or later)),
    )


def owned_by(phrase: str, hero: str) -> str:
    """ "her missing brother" has to stand in sentences where "her" would be somebody else."""
    first = hero.split()[0]
    hero = hero if first.casefold().rstrip(".") in words("title") else first
    phrase = re.sub(rf"\b(?:{_OWNER})(?= (?!(?:an?|the|in|on|to|for|at)\b)\w)", lambda _: f"{hero}'s", phrase, count=1)
    return re.sub(r"\b(?:me|us|him|her)$", lambda _: hero, phrase)
