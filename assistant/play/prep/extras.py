"""An extra, a group or a supporting character from a few words, with a legal sheet."""

import re
from dataclasses import dataclass
from itertools import count as counting
from typing import Any

import rules_core
from assistant.context import Context
from assistant.models.loaded import Models
from assistant.play.prep.matching import kinds_of, named_in, one_line, singular, traits_of
from prompts.genres import tables
from prompts.lexicon import words
from rules_core.decisions import Command
from rules_core.errors import CuecardError, Remedy
from rules_core.table import DIRECTOR
from rules_core.views import Outline, Rank

LONGEST_DESCRIPTION = 300
LARGEST_GROUP = 50
_LONGEST_LABEL = 60

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
_NUMBERS = {word: number for number, word in enumerate(f"{_UNITS}seventeen eighteen nineteen".split())}
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_NUMBERS |= {word: 10 * number for number, word in enumerate(_TENS, 2)}
_TIMES = {"pair": 2, "couple": 2, "trio": 3, "dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
_NUMBER = rf"(?:-?[0-9][0-9,]*x?|{'|'.join([*_NUMBERS, *_TIMES])})"
_COUNT = re.compile(rf"(half )?(?:an? |the )?({_NUMBER}(?:[ -]{_NUMBER})*) (?!years?\b)(?:of )?", re.I)
_CROWDS = "gang|group|pack|mob|band|squad|crowd|swarm|horde|crew|bunch|patrol|flock|handful|team"
_CROWD = re.compile(rf"(?:(?:an? |the )?(?:\w+ )?(?:{_CROWDS}) of|some|several|a few|many) ", re.I)
_CARRYING = r"\s(?:armed with|with|carrying|wielding|holding|wearing)\s"
_TRAILING = r"[,;:(]|\s(?:who|that|which|to|from|in|on|at|for|named|called|as|\w+ing (?:the|an?|us))\s"
_RANKS: dict[Rank, str] = {
    "villain": r"villain|antagonist|arch-?enemy|nemesis|mastermind|big bad|(?:main|final) (?:boss|enemy|foe)",
    "ally": r"ally|allies|sidekick|companion|(?:helps?|helping|joins?|guides?|protects?) (?:us|me|the (?:party|leads?))"
    r"|on our side|^(?:our|my) (?!rival|enemy)",
    "extra": r"extra|minion|mook",
    "rival": r"rival|supporting|lieutenant|master|champion|leader|boss|chief|captain|elite|veteran|dragon",
}


@dataclass(frozen=True)
class Extra:
    """A proposal. Playing `enrolment` puts it in the story."""

    name: str
    game: str
    sheet: dict[str, Any]
    seat: str = DIRECTOR

    @property
    def enrolment(self) -> Command:
        """The move that puts this character in the story."""
        return Command(seat=self.seat, move="enrol", values={"sheet": self.sheet})


def cast_extra(context: Context, text: str) -> Extra:
    text = one_line(text, "description", LONGEST_DESCRIPTION, "three dock thugs with hooks")
    state, view = context.file.state, context.view(context.seat)
    if state.game is None:
        raise CuecardError("This story has no game yet, so no sheet can be made.", remedy=Remedy.CHOOSE_GAME)
    leads = sum(each.rank == "lead" and each.status != "dead" for each in view.characters)
    crowd = min(max(leads, 1) + 2, LARGEST_GROUP)
    outline = _outline(text, crowd, context.models)
    if context.models.capable and (chat := context.chat):
        from assistant.play.prep.inventing import invent_extra

        reply = invent_extra(text, chat, context.models.progress)
        if reply and reply.traits and 0 <= reply.count <= LARGEST_GROUP:
            size = _count(text)[0] or reply.count or crowd
            outline = Outline(**{**reply.plain(), "count": size, "rank": "extra" if size > 1 else reply.rank})
    taken = {each.name.casefold() for each in view.characters}
    names = (f"{outline.name} {number}" if number > 1 else outline.name for number in counting(1))
    outline = outline.but(name=next(name for name in names if name.casefold() not in taken))
    seat = context.writer if outline.rank == "ally" else DIRECTOR
    return Extra(outline.name, state.game, rules_core.draft(state, outline), seat)


def sheet_in_words(sheet: dict[str, Any]) -> dict[str, str]:
    """Any game's sheet, by heading, less its name."""
    kept = {heading: value for heading, value in sheet.items() if value and (heading, value) != ("count", 1)}
    return {heading.capitalize(): _written(value) for heading, value in kept.items() if heading != "name"}


def _written(value: Any) -> str:
    """A list is its entries, and an entry is its first value with the others in brackets."""
    if isinstance(value, list):
        return "; ".join(map(_written, value))
    if isinstance(value, dict):
        first, *others = (_written(each) for each in value.values() if each)
        return f"{first} ({'; '.join(others)})" if others else first
    return "yes" if value is True else str(value).replace("_", " ")


def _count(text: str) -> tuple[int | None, str]:
    """The number that a description starts with, and the rest of it."""
    found = _COUNT.match(text)
    if not found:
        return None, text
    total = 0
    for word in re.split(r" |(?<=\w)-", found[2].casefold()):
        if word in _TIMES:
            total = (total or 1) * _TIMES[word]
        else:
            total += _NUMBERS[word] if word in _NUMBERS else int(word.replace(",", "").removesuffix("x"))
    total //= 2 if found[1] else 1
    if not 1 <= total <= LARGEST_GROUP:
        raise CuecardError(f"A group has from 1 to {LARGEST_GROUP} members. Give a number in that range.")
    return total, text[found.end() :]


def _label(text: str) -> str:
    text = re.sub(r"^(?:an?|the|some|our|my|his|her|their) ", "", text.strip(' .,!?"“”'), flags=re.I)
    return text if len(text) <= _LONGEST_LABEL else text[:_LONGEST_LABEL].rsplit(" ", 1)[0]


def _name(text: str, head: str) -> str:
    if given := re.search(r"\b(?:named|called) [\"“]?(\S[\w'’-]*(?: [A-Z][\w'’-]*)*)", text):
        return _label(given[1])
    parts = head.split()
    proper = (
        all(part[0].isupper() or part in ("the", "of", "de", "van", "von") for part in parts) and head[:1].isupper()
    )
    if proper and parts[0].casefold() not in words("common") and (len(parts) > 1 or not named_in(head, tables().kinds)):
        return _label(head)
    return ""


def _gear(text: str) -> tuple[str, ...]:
    carried = "".join(re.split(_CARRYING, text, maxsplit=1)[1:])
    carried = re.split(r"[;.(]|,? (?:who|to|the main|our)\s", carried)[0]
    items = (_label(item).capitalize() for item in re.split(rf", (?:and )?| and |{_CARRYING}", carried))
    ranks = "|".join(_RANKS.values())
    return tuple(dict.fromkeys(item for item in items if item and not re.search(rf"\b(?:{ranks})$", item, re.I)))


def _outline(text: str, crowd: int, models: Models) -> Outline:
    gathered = _CROWD.match(text)
    stated, rest = _count(text[gathered.end() :] if gathered else text)
    person = re.split(_CARRYING, rest)[0]
    head = re.split(_TRAILING, person)[0].strip(" .!?") or person
    if re.search(rf" and (?:an?|{_NUMBER}) ", head, re.I):
        raise CuecardError("That reads as more than one kind of character. Ask for each by itself.")
    label = _label(head).strip() or "stranger"
    name = "" if gathered or (stated or 1) > 1 else _name(text, head)
    last = label.split(" of ")[0].split()[-1]
    plural = singular(last) != last.casefold() or re.fullmatch(f"{_CROWDS}|police", last, re.I)
    many = gathered or (plural and not name and not re.match(r"an? ", head, re.I))
    size = stated or (crowd if many or re.fullmatch(_CROWDS, last, re.I) else 1)
    said = [rank for rank, cue in _RANKS.items() if re.search(rf"\b(?:{cue})\b", text, re.I)]
    rank: Rank = "extra" if size > 1 else said[0] if said else "rival" if name else "extra"
    rows = tables()
    kinds = named_in(person if name else label, rows.kinds) or kinds_of(label, models)
    traits = traits_of("" if name else singular(last), person, kinds)
    gear = _gear(rest)
    manner = [rows.kinds[each] for each in kinds[:1]] + [rows.tempers[each] for each in named_in(person, rows.tempers)]
    gentle = any(row.gentle for row in manner) and rank != "villain" and "rival" not in text.casefold()
    if label[1:].islower():
        label = label[0].lower() + label[1:]
    return Outline(
        name=name or f"the {label}",
        rank=rank,
        count=size,
        traits=dict(list(traits.items())[: 1 if rank == "extra" else 2]),
        gear=gear or tuple(row.gear for row in manner if row.gear),
        peaceful=rank != "ally" and (gentle or "allies" in text.casefold() or "ally" in said),
    )
