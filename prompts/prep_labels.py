"""The labels that Directors put in their notes."""

import re
from functools import cache, lru_cache

from prompts.packaged import read_toml

_LONGEST = 200


@cache
def labels(group: str) -> dict[str, str]:
    """A pattern for each kind in a group: sections, fields, wording or columns."""
    return {
        kind: f"(?:{pattern})".replace("'", "['’]") for kind, pattern in read_toml("prep_labels.toml")[group].items()
    }


@cache
def wording(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\b{labels('wording')[kind]}(?!(?<=\w)\w)", re.I)


def is_wording(kind: str, text: str) -> bool:
    return wording(kind).fullmatch(text) is not None


@lru_cache(maxsize=4096)
def field_of(label: str) -> str:
    """The kind of field that a label names, if any."""
    bare = re.sub(r"\s*\(.*\)|^\W+|\W+$", "", label[:_LONGEST])
    return next((kind for kind, pattern in labels("fields").items() if re.fullmatch(pattern, bare, re.I)), "")


@lru_cache(maxsize=4096)
def section_of(label: str) -> str:
    """The kind of section that a heading names, if any."""
    bare = re.sub(r"\s*\(.*\)|^[\W\d_]+|\W+$", "", label[:_LONGEST])
    sections = labels("sections")
    for kind, pattern in sections.items():
        if re.fullmatch(rf"(?:the )?{pattern}", bare, re.I):
            return kind
    if len(bare.split()) > 6:
        return ""
    first, *others = bare.split() or [""]
    if 0 < len(others) < 3 and first.casefold() in ("clues", "clocks", "npcs", "scenes", "locations", "tables"):
        return section_of(first)
    # Among other words only a plural counts, so that "The Boiler Room" is no list of rooms.
    found = (
        (match.start(), kind)
        for kind, pattern in sections.items()
        for match in re.finditer(rf"\b{pattern}(?=$| ?[&/,+]| (?:and|in|at|of|to|for|they|you|on|list)\b)", bare, re.I)
        if re.search(r"(s|cast|people|evidence|folk)$", match[0], re.I)
    )
    return min(found, default=(0, ""))[1]


def kind_of_entry(word: str) -> str:
    """The kind of list that a note belongs in, given its type, its tag or its folder."""
    kind = section_of(word)
    return kind if kind in ("leads", "cast", "scenes", "clues", "clocks", "tables") else ""
