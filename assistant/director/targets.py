"""Whom a line is aimed at: by name, by description or by pronoun."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from assistant.director.desk import Desk
from assistant.director.wording import stems
from prompts.intents import phrasebook
from rules_core.views import CharacterView

_PRONOUNS = {"he": "he him his", "she": "she her", "many": "they them their em"}
_ASIDE = re.compile(
    r"\b(?:ignor\w+|past|behind|front of|about|while|as|protect\w*|shield\w*|defend\w*|leav\w+|save)"
    r" (?:the )?$",
    re.I,
)
_DETERMINER = re.compile(r"(?:\b(?:the|that|those|these|old|you)|'s) (?:\w+ )?$", re.I)
_QUALIFIER = re.compile(r" (?:in|with|holding|behind|from|by|who) (?:the |an? )?\w+(?: \w+)?")
_OWNED = re.compile(r"(?:his|her) (?:\w+ ){1,3}(?:at|into|on|over|across|against|to|toward|towards|in|round) ", re.I)
_TYPO_ABOVE = 0.82


@dataclass(frozen=True)
class Figure:
    """What a player might know a character by."""

    id: str
    name: str
    kind: str  # he, she, many, or empty if it is not known
    marks: str  # their traits, gear and haunts
    opposed: bool
    peaceful: bool


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    fits: tuple[Figure, ...]
    how: str  # name, description or pronoun


def figures(desk: Desk, characters: Sequence[CharacterView], seat: str) -> list[Figure]:
    """The likeliest target comes first: someone on the other side who is standing and spoiling for a fight."""
    treatment, found = desk.treatment, []
    for each in sorted(characters, key=lambda each: each.status != "active"):
        member = treatment.member(each.name)
        person = member or next((lead for lead in treatment.leads if lead.name == each.name), None)
        plural = each.count > 1 or bool(member and member.count > 1)
        kind = "many" if plural else person.pronoun if person and person.pronoun in _PRONOUNS else ""
        marks = [each.name, *(trait.name for trait in each.traits), *((*person.traits, *person.gear) if person else ())]
        marks += [member.want] if member else []
        marks += [scene.place for scene in treatment.scenes if scene.cast[:1] == (each.name,)]
        peaceful = bool(member and member.peaceful)
        found.append(Figure(each.id, each.name, kind, ", ".join(marks), each.seat != seat, peaceful))
    return sorted(found, key=lambda each: (not each.opposed, each.peaceful))


def mentions(text: str, people: Sequence[Figure]) -> list[Mention]:
    found: list[Mention] = []
    for mention in _mentions(text, people) if people else ():
        last = found[-1] if found else None
        # "Inspector Crale" and "the masked men" are one mention each.
        touching = last and "pronoun" not in (last.how, mention.how) and not text[last.end : mention.start].strip()
        if last and touching and (both := tuple(each for each in last.fits if each in mention.fits)):
            found[-1] = Mention(
                last.start, mention.end, both, "name" if "name" in (last.how, mention.how) else last.how
            )
        else:
            found.append(mention)
    return found


def anonymous(text: str, people: Sequence[Figure]) -> str:
    """With pronouns for names, so that "the smugglers" does not itself sound like a crime."""
    for mention in reversed(mentions(text, people)):
        if mention.how != "pronoun" and _is_called(text, mention):
            text = text[: mention.start] + "friend" + text[mention.end :]
        elif mention.how != "pronoun":
            many = all(each.kind == "many" for each in mention.fits)
            before = re.sub(
                r"\b(?:(?:the|that|those) (?:(?!of |and |at |to )\w+ )?|mrs?\.? )$",
                "",
                text[: mention.start],
                flags=re.I,
            )
            owns = text[mention.end :].startswith("'s")
            pronoun = ("their" if many else "his") if owns else "them" if many else "him"
            text = before + pronoun + text[mention.end + 2 * owns :]
    return text


def aimed_at(desk: Desk, text: str, people: Sequence[Figure], verb: int | None) -> Figure | None:
    """The first person after the verb, or else the one who was turned to before it. None if nobody is mentioned."""
    found = mentions(text, people)
    # In "Noor swings her hook at Pell", the hook's owner is not the target.
    found = [each for each in found if each is found[-1] or not _OWNED.match(text, each.start)]
    direct = [each for each in found if not _ASIDE.search(text[: each.start])]
    called = [each for each in direct if each.how != "pronoun" and _is_called(text, each)]
    narrated = [each for each in direct if not _is_spoken(text, each)]
    after = [each for each in narrated if each.start > (verb or 0)]
    named = [each for each in direct if each.how != "pronoun"]
    chosen = next(iter(called or after or narrated[::-1] or named), None)
    if chosen is None:
        bystanders = {each.fits[0] for each in found if each.how == "name"}
        return next((each for each in people if each not in bystanders and each.opposed), None) if found else None
    if len(chosen.fits) == 1:
        return chosen.fits[0]
    if chosen.how == "description":
        return _described(desk, text, chosen, chosen.fits)
    earlier = [each for each in found[::-1] if each.start < chosen.start and each.how != "pronoun"]
    # Someone who was only passed by is the last guess for "him".
    for mention in (*(each for each in earlier if each in named), *named, *earlier):
        if both := [each for each in mention.fits if each in chosen.fits]:
            return _described(desk, text, mention, both)
    return max(chosen.fits, key=lambda each: (len(stems(each.marks) & stems(text)), _agrees(each, text, chosen)))


def _mentions(text: str, people: Sequence[Figure]) -> Iterator[Mention]:
    nouns = {noun: kind for kind, listed in phrasebook().people.items() for noun in listed.split()}
    pronouns = {word: kind for kind, listed in _PRONOUNS.items() for word in listed.split()}
    for match in re.finditer(r"[^\W\d_]+", text):
        word = match[0].casefold()
        if named := tuple(each for each in people if _is_name(word, each)):
            yield Mention(*match.span(), named, "name")
        elif kind := pronouns.get(word) or nouns.get(word):
            # One of a group can be "him" or "the man" too.
            fits = tuple(each for each in people if kind == "anyone" or each.kind in (kind, "", "many"))
            if word in pronouns:
                yield Mention(*match.span(), fits or tuple(people), "pronoun")
            elif fits and (
                _DETERMINER.search(text[: match.start()]) or _is_called(text, Mention(*match.span(), fits, ""))
            ):
                one_of_many = word in ("one", "nearest", "closest", "biggest", "leader", "ringleader")
                qualifier = _QUALIFIER.match(text, match.end())
                marked = tuple(each for each in fits if qualifier and stems(qualifier[0]) & stems(each.marks))
                exact = tuple(each for each in fits if each.kind == ("many" if one_of_many else kind))
                if kind == "anyone" and not one_of_many:
                    exact = tuple(each for each in fits if word in each.marks.casefold())
                yield Mention(*match.span(), marked or exact or fits, "description")


def _is_name(word: str, figure: Figure) -> bool:
    parts = [part for part in re.findall(r"[^\W\d_]+", figure.name.casefold()) if stems(part)]
    return any(
        word in (part, part + "s")
        or (len(word) > 4 and word[0] == part[0] and SequenceMatcher(None, word, part).ratio() > _TYPO_ABOVE)
        for part in parts
        # The verb is no typo for Inspector.
        if not part.startswith((word + "or", word + "er"))
    )


def _agrees(figure: Figure, text: str, pronoun: Mention) -> bool:
    return text[pronoun.start : pronoun.end].casefold() in _PRONOUNS.get(figure.kind, "").split()


def _is_spoken(text: str, mention: Mention) -> bool:
    return text.count('"', 0, mention.start) % 2 == 1


def _is_called(text: str, mention: Mention) -> bool:
    """As in "Pell, are you hurt?" and "Sit down, Steward"."""
    opens = re.search(r'(?:^|[",.!?]|\bhey|\boi) ?(?:(?:mr|mrs|old|you)\.? )?$', text[: mention.start], re.I)
    return bool(opens and re.match(r'[",.!?]|$', text[mention.end :]))


def _described(desk: Desk, text: str, mention: Mention, people: Sequence[Figure]) -> Figure:
    more = _QUALIFIER.match(text, mention.end)
    description = " ".join(text[: mention.end].split()[-2:]) + (more[0] if more else "")
    scores = [float(len(stems(description) & stems(each.marks))) for each in people]
    if embedder := desk.models.embedder:
        vectors = embedder.embed([description, *(each.marks for each in people)])
        scores = [score + float(vector @ vectors[0]) for score, vector in zip(scores, vectors[1:], strict=True)]
    return people[scores.index(max(scores))]
