"""Telling what characters say from what they do, in prose. A quotation whose speaker is unclear stays in the action."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from assistant.text import sentences

_QUOTE = re.compile(r'(?<![A-Za-z0-9])"([^"]+)"|“([^“”]+)”|„([^„“]+)“|«([^«»]+)»|「([^「」]+)」')
_VERBS = (
    "say|ask|tell|answer|reply|add|call|cry|shout|yell|scream|roar|bark|snap|snarl|growl|hiss|whisper|murmur|mutter"
    "|sigh|warn|plead|beg|demand|insist|admit|announce|explain|repeat"
)
_SAYS = rf"(?P<verb>(?:{_VERBS})(?:s|es|d|ed)?|said|told|replie[sd]|crie[sd]|snapped|begged|admitted)\b"
_TAG_AFTER = re.compile(rf",? *(?P<who>(?:[\w'’.-]+ ){{1,5}}?)?{_SAYS}(?P<rest>[^.!?]*?)(?P<end>[.!?]+|[,:]? *$)")
_TAG_BEFORE = re.compile(rf"\b{_SAYS}(?:[^.!?]{{0,40}}[,:])?$")
_SAME_SUBJECT = re.compile(r"(?:,|\b(?:and|then|but|to))(?: \w+ly)?$")
_READING = re.compile(r"\b(?:reads?|hears?|listens?|remembers?|writes?)\b")
_OWN_TAG = re.compile(rf"I {_SAYS}(?P<rest>[^.!?]*?)[,:]?")
_NAME = re.compile(r"(?:(?:[Tt]he|[Aa]n?) [\w'’-]+(?: [\w'’-]+)?|[^\W\d_a-z][\w'’.-]*(?: [^\W\d_a-z][\w'’-]*){0,3})")
_OTHERS = ("he", "she", "they", "it", "you")
_ENDS = tuple(".!?…—。！？")
_LONGEST_ASIDE = 60


class Speech(NamedTuple):
    who: str
    text: str
    manner: str = ""


def split_speech(text: str, actor: str, names: Sequence[str]) -> list[Speech | str]:
    """One paragraph as speeches and action, in order. `actor` is whose description it is, if anybody's."""
    found: list[Speech | str] = []
    quotes, done, speaker = list(_QUOTE.finditer(text)), 0, ""
    for quote, limit in zip(quotes, [*(each.start() for each in quotes[1:]), len(text)], strict=False):
        before, words = text[done : quote.start()].strip(), quote[quote.lastindex or 0].strip()
        lead = sentences(before)[-1] if before else ""
        opens = not lead or lead.endswith(_ENDS)
        nearest = _subject(lead, actor, names) if lead else speaker or actor
        tag = _TAG_AFTER.match(text, quote.end(), limit) if opens else None
        manner, end = "", quote.end()
        if tag and (tagged := _tagged(tag, actor, nearest, names)):
            who, rest = tagged
            if len(rest) <= _LONGEST_ASIDE:
                manner, end = _manner(tag["verb"], rest), tag.end()
            if words.endswith(",") and not (end == limit < len(text) and tag["end"].startswith(",")):
                words = words.removesuffix(",") + "."
        elif not opens and (verb := _TAG_BEFORE.search(lead)):
            who = _sayer(lead[: verb.start()].strip(), actor, nearest, names)
        elif opens and not tag and (words.endswith(_ENDS) or quote[0] == text) and not _READING.search(lead):
            who = nearest
        else:
            continue
        if not (who and words):
            continue
        if not opens and (own := _OWN_TAG.fullmatch(before)):
            manner = _manner(own["verb"], own["rest"])
        elif before:
            found.append(before if opens else before.rstrip(",:") + ":")
        if found and isinstance(last := found[-1], Speech) and last.who == who and not manner:
            found[-1] = last._replace(text=f"{last.text} {words}")
        else:
            found.append(Speech(who, words, manner))
        done, speaker = end, who
    rest = text[done:].strip()
    if found and isinstance(last := found[-1], Speech) and rest.startswith((".", ",")) and not rest.startswith(".."):
        stop = "" if last.text.endswith(_ENDS) else "."
        found[-1], rest = last._replace(text=last.text + stop), rest[1:].lstrip()
    return [*found, rest] if rest else found


def _tagged(tag: re.Match[str], actor: str, nearest: str, names: Sequence[str]) -> tuple[str, str] | None:
    """Who a tag such as "I ask the clerk" or "says Ida" names, and what else it says."""
    who, rest = (tag["who"], tag["rest"]) if tag["who"] else (tag["rest"], "")
    who = who.strip()
    if who.casefold() in ("i", "we"):
        return actor, rest
    if who.casefold() in _OTHERS:
        # In a Writer's "I grab him. 'Stop,' he says", the nearest subject is the wrong one.
        return ("" if nearest == actor else nearest), rest
    if (known := _called(who, names)) or (_NAME.fullmatch(who) and not who.startswith("I ")):
        return known or who, rest
    return None


def _sayer(opening: str, actor: str, subject: str, names: Sequence[str]) -> str:
    """Who does the saying that follows these words, which in "I wait while the clerk says" is not their subject."""
    if _SAME_SUBJECT.search(opening):
        return subject
    words = re.sub(r" \w+ly$", "", opening).split()
    if words[-1:] in (["I"], ["We"], ["we"]):
        return actor
    endings = (" ".join(words[at:]) for at in range(max(len(words) - 5, 0), len(words)))
    return next(filter(None, (_called(ending, names) for ending in endings)), "")


def _called(words: str, names: Sequence[str]) -> str:
    """The one character who has this whole or first name."""
    known = [name for name in names if words.casefold() == name.casefold()]
    known = known or [
        name for name in names if words.istitle() and words not in ("The", "A", "An") and words == name.split()[0]
    ]
    return known[0] if len(known) == 1 else ""


def _subject(sentence: str, actor: str, names: Sequence[str]) -> str:
    if re.match(r"(?:\w+,? )?I\b|We\b", sentence):
        return actor
    words = sentence.split()
    return next(filter(None, (_called(" ".join(words[:size]), names) for size in range(5, 0, -1))), "")


def _manner(verb: str, rest: str) -> str:
    """A parenthetical. That words were said or asked goes without saying."""
    rest = rest.strip(", ")
    if re.fullmatch("says?|said", verb) or (verb.startswith("ask") and not rest):
        return rest
    if re.fullmatch(_VERBS, verb):
        verb = re.sub("y$", "ie", re.sub("ss$", "sse", verb)) + "s"
    return f"{verb} {rest}".strip()
