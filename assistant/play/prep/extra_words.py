"""What a Director's few words say outright about a character: a name, a number, a rank and gear."""

import re
from string import capwords

from prompts.lexicon import words
from rules_core.errors import CuecardError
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
_PLURAL = re.compile(rf"\w{{2,}}(?<![sui'’])s|\w*(?<!speci)men|people|children|mice|geese|police|{_CROWDS}", re.I)


def one_line(text: str) -> str:
    line = " ".join("".join(each for each in text if each.isprintable() or each.isspace()).split())
    if not any(map(str.isalpha, line)):
        raise CuecardError('The description has no words in it. Write one line, such as "three dock thugs with hooks".')
    if len(line) > LONGEST_DESCRIPTION:
        raise CuecardError(f"The description is over {LONGEST_DESCRIPTION} characters. Cut it to one line.")
    return line


def outline_of(text: str, crowd: int) -> tuple[Outline, bool]:
    """The outline, and whether the words give it a proper name. `crowd` is the size of a group with no number."""
    gathered = _CROWD.match(text)
    stated, rest = stated_count(text[gathered.end() :] if gathered else text)
    person = re.split(_CARRYING, rest)[0]
    head = re.split(_TRAILING, person)[0].strip(" .!?") or person
    if re.search(rf" and (?:an?|{_NUMBER}) ", head, re.I):
        raise CuecardError("That reads as more than one kind of character. Ask for each by itself.")
    label = _label(head).strip() or "stranger"
    plural = _PLURAL.fullmatch(last := label.split(" of ")[0].split()[-1])
    name = "" if gathered or (stated or 1) > 1 or (plural and label == last) else _name(text, head)
    many = gathered or (plural and not name and not re.match(r"an? ", head, re.I))
    size = stated or (crowd if many or re.fullmatch(_CROWDS, last, re.I) else 1)
    said = [rank for rank, cue in _RANKS.items() if re.search(rf"\b(?:{cue})\b", text, re.I)]
    rank: Rank = "extra" if size > 1 else said[0] if said else "rival" if name else "extra"
    calling = _label(person.removeprefix(name).strip(" ,").partition(",")[0]) if name == label else label
    gear = _gear(rest)
    if label[1:].islower():
        label = label[0].lower() + label[1:]
    outline = Outline(
        name=name or f"the {label}",
        rank=rank,
        count=size,
        traits={capwords(calling): calling} if calling else {},
        gear=gear,
        peaceful=rank != "ally" and ("ally" in said or not (gear or said or size > 1)),
    )
    return outline, bool(name)


def stated_count(text: str) -> tuple[int | None, str]:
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
    proper = all(part[0].isupper() or part in ("the", "of", "de", "van", "von") for part in parts)
    ordinary = words("common") | words("person") if len(parts) == 1 else words("common")
    return _label(head) if proper and head[:1].isupper() and parts[0].casefold() not in ordinary else ""


def _gear(text: str) -> tuple[str, ...]:
    carried = "".join(re.split(_CARRYING, text, maxsplit=1)[1:])
    carried = re.split(r"[;.(]|,? (?:who|to|the main|our)\s", carried)[0]
    items = (_label(item).capitalize() for item in re.split(rf", (?:and )?| and |{_CARRYING}", carried))
    ranks = "|".join(_RANKS.values())
    return tuple(dict.fromkeys(item for item in items if item and not re.search(rf"\b(?:{ranks})$", item, re.I)))
