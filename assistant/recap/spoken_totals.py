"""The total of a roll, as a player says it aloud. Where there is doubt, there is none."""

import re

_UNITS = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPELT = re.compile(rf"\b(?:({'|'.join(_TENS)})(?:[- ]({'|'.join(_UNITS[1:10])}))?|({'|'.join(_UNITS)}))\b")
_COUNTS_ONE = re.compile(r"(?:^|[.,!?] ?|[+-] ?|\b(?:a|nat|natural|plus|minus|rolled|got|is|that's|it's) )$")
_ASIDE = re.compile(r"\([a-z ]*\)|\[[a-z ]*\]")

_NUMBER = r"\d{1,3}(?!\w|[.,:]\d)"
_MODIFIER = re.compile(rf"[,.!]? *(?:(?P<more>plus|\+)|minus|-(?!-)) ?(?:an? |my |another )?(?P<size>{_NUMBER})")
_STATED = re.compile(
    r"(?:^|(?:[!?=]|[.,:](?!\d)) *|-- *"
    r"|\b(?:that's|it's|(?:that|it|which|total|check|roll|save) (?:is|was|makes|be)|got|rolled"
    r"|so|just|only|also|total(?: of)?|equals|makes?(?: that| it)?|mean|dirty|u[hm]+|oh) |(?<=\d) (?:is|for) )"
    rf"(?:an? )?(?P<natural>nat(?:ural)? )?(?P<first>{_NUMBER})"
    rf"(?P<modifiers>(?:{re.sub(r'[?]P<[a-z]+>', '?:', _MODIFIER.pattern)})*)"
    # A bonus that is said after "with" is in the total already.
    r"(?P<included>,? (?:with|including) (?:my|the|a) (?:(?:plus |minus |[+-] ?)\d+|bonus|modifier))?"
    r"(?=(?: (?:in )?total| altogether| for me| with \w+| (?:for|on) (?!the di)[a-z ]+)? *(?:[.,!?]|$)| (?:is|for) \d)"
)
_UNFINISHED = re.compile(r"\d|\b(?:plus|minus|on the dic?e|before)\b")


def spoken_total(text: str) -> int | None:
    """The last total that is stated or added up. A natural roll by itself is not one."""
    said = " ".join(_ASIDE.sub("", text.casefold().replace("’", "'").replace("−", "-")).split())
    said = _SPELT.sub(_in_digits, said)
    last = [*_STATED.finditer(said)][-1:]
    if not last or _UNFINISHED.search(said, last[0].end()):
        return None
    [stated] = last
    if stated["natural"] and not stated["modifiers"]:
        return None
    modifiers = _MODIFIER.finditer(stated["modifiers"])
    return int(stated["first"]) + sum(int(each["size"]) * (1 if each["more"] else -1) for each in modifiers)


def _in_digits(found: re.Match[str]) -> str:
    tens, units, small = found.groups()
    if small == "one" and not _COUNTS_ONE.search(found.string[: found.start()]):
        return found[0]  # "the blue one"
    return str((20 + 10 * _TENS.index(tens) if tens else 0) + _UNITS.index(units or small or "zero"))
