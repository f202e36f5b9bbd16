"""The signs that a node of an outline begins a person's entry or a scene."""

import re

from assistant.play.prep.notes.entries import fields, kind_of
from assistant.play.prep.notes.outline import Node, numbered_scene
from prompts.lexicon import words
from prompts.prep_labels import field_of, is_wording, section_of, wording

_SMALL_WORDS = r"(?:of|the|de|del|la|le|van|von|der|al|el|bin|ibn|di|da|du|and|&|in|mac|ap)"
_NAME_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs|\bSgt|\bRev|\bMRS|\bSGT)(?<!\bMR|\bMS|\bDR)(?<!\bProf|\bCapt)\.(?: |$)|, "
)
_LEADING_NAME = re.compile(rf"([A-Z][\w'’.-]*(?: (?:{_SMALL_WORDS} )?\"?[A-Z][\w'’\"-]*)*),? (.+)")
_ROOM_NUMBER = re.compile(r"^[A-Z]?\d+[a-z]?[.):]\s+")
_SLUG = re.compile(r"(?:\d+\.? )?(?:INT|EXT)[./ ]+(?:EXT\.? )?(.+?)(?: [-–—]+ [A-Z ]+\b|$)\W*(.*)")
_ROOM_IN_CAPITALS = re.compile(r"([A-Z][A-Z'’ -]{3,})[.:] (.*)")
_LONGEST_NAME, _LONGEST_PLAIN_NAME, _LONGEST_PLACE, _LONGEST_ENTRY = 6, 4, 8, 35  # in words


def is_name(text: str, *, loosely: bool = False) -> bool:
    """`loosely` lets in a name without capitals, such as "the night porter"."""
    parts = text.split()
    if not 0 < len(parts) <= _LONGEST_NAME or field_of(text) or "?" in text or not any(map(str.isalpha, text)):
        return False
    if text.casefold() in words("common") or wording("want").search(text):
        return False
    if loosely and len(parts) <= _LONGEST_PLAIN_NAME:
        return True
    return not text.islower() and all(not each.islower() or re.fullmatch(_SMALL_WORDS, each) for each in parts)


def name_of(node: Node, *, listed: bool) -> tuple[str, str]:
    """The name that a node begins with, if any, and what it says of them. `listed` is within a list of people."""
    label, rest = node.parts()
    if rest and (is_wording("one_person", label) or label.casefold() == "name"):
        node = Node(rest, "item")
        label, rest = node.parts()
    if end := _NAME_END.search(label):
        label, rest = label[: end.start()], node.text[node.text.find(label) + end.end() :]
    if aside := re.match(r"\(([^()]*)\)[\s:,.–—/-]*(.*)", rest):
        rest = ", ".join(filter(None, aside.groups()))
    name = re.sub(r"^[^\w\"“']+|[^\w\"”'.]+$", "", _ROOM_NUMBER.sub("", label))
    if is_name(
        name,
        loosely=listed and (bool(rest) or node.kind != "text") and (not end or node.kind != "text" or name.islower()),
    ):
        return name.title() if name.isupper() and len(name) > 3 else name, rest
    found = _LEADING_NAME.match(node.text) if listed and node.kind != "heading" else None
    if found and is_name(found[1]) and (node.kind == "item" or " " in found[1] or re.match(r"is |wants ", found[2])):
        return found[1].rstrip("."), re.sub(r"^(is|was) ", "", found[2])
    return "", ""


def labels_under(node: Node, more: str = "") -> set[str]:
    """The kinds of label in the rows right under a node, and in some `more` words."""
    kinds = {kind for text in (more, *(each.text for each in node.children)) for kind, _ in fields(text)}
    return kinds | {kind_of(each.parts()[0]) for each in node.children if each.children}


def is_group(node: Node) -> bool:
    """Whether a heading in a list of people has several of them under it."""
    if (
        node.kind != "heading"
        or node.holds
        or (labels_under(node) & {"want", "secret", "about"} and not _entries(node))
    ):
        return False
    return _entries(node) > 1 and _entries(node) >= len(node.children) - 1


def _entries(node: Node) -> int:
    return sum(
        bool((each.parts()[1] or each.children) and name_of(each, listed=True)[0] and not section_of(each.parts()[0]))
        for each in node.children
    )


def section_by_entries(node: Node) -> str:
    """The kind of list that a heading in unknown words stands over, if most of its entries show it."""
    entries = [each for each in node.children if not (field_of(each.parts()[0]) or section_of(each.parts()[0]))]
    people = places = 0
    for each in entries:
        name, about = name_of(each, listed=True)
        kinds = labels_under(each, about or each.text)
        places += "clue" in kinds and each.kind != "text"
        short = each.kind != "text" or each.bold or len(each.text.split()) < _LONGEST_ENTRY
        people += bool(name and short and "clue" not in kinds and ("want" in kinds or wording("want").search(about)))
    least = max(len(entries) / 2, 2)
    return "cast" if people >= least else "scenes" if places >= least else ""


def subheadings(node: Node) -> list[Node]:
    """The headings right under a node that name something, and are not just labels."""
    headings = (each for each in node.children if each.kind == "heading" and each.children and not each.callout)
    return [each for each in headings if not (kind_of(each.parts()[0]) or section_of(each.parts()[0]))]


def titled_scene(node: Node, *, within_entry: bool) -> tuple[str, str] | None:
    """The place and the rest of a node that calls itself a scene, as "Scene 2: The mill" does."""
    label, rest = node.parts()
    is_heading = node.kind == "heading"
    if slug := _SLUG.match(node.text):
        return slug[1], slug[2]
    title = numbered_scene(node.text)
    if title is None and rest and is_wording("scene", label) and (is_heading or not within_entry):
        title = rest
    if title is None:
        named = is_wording("named_scene", label) and not within_entry and (rest or node.children)
        return None if not named else (rest, "") if is_heading and rest else (label, rest)
    if is_heading or not title:
        return title or label, ""
    if title[0].islower() and not rest:  # "Room 4 is locked."
        return None
    return Node(title, bold=node.bold[len(node.text) - len(title) :]).parts()


def listed_scene(node: Node) -> tuple[str, str] | None:
    """The place and the rest of an entry in a list of scenes."""
    label, rest = node.parts()
    if rest and (field_of(label) == "place" or label.casefold() == "name"):
        return Node(rest).parts()
    if node.kind == "quote" or node.callout or (not node.holds and (kind_of(label) or section_of(node.text))):
        return None
    if room := _ROOM_IN_CAPITALS.match(node.text):
        return room[1], room[2]
    if node.kind == "heading":
        return _ROOM_NUMBER.sub("", node.text), ""
    short = len(node.text.split()) <= _LONGEST_PLACE and not node.text.endswith(".")
    return (
        (label, rest) if node.kind == "item" or node.bold or short or (rest and is_name(label, loosely=True)) else None
    )


def unlisted_scene(node: Node) -> tuple[str, str] | None:
    """A heading that is numbered like a room, or that has clues or text to read aloud right under it."""
    if node.faces and (room := _ROOM_IN_CAPITALS.match(node.text)):
        return room[1], room[2]
    label, rest = node.parts()
    if node.bold and rest and not kind_of(label) and {kind for kind, _ in fields(rest)} & {"clue", "want"} == {"clue"}:
        return label, rest
    if not node.children or node.callout or section_of(node.parts()[0]) or kind_of(node.parts()[0]):
        return None
    if any(section_of(each.text) == "scenes" or numbered_scene(each.text) is not None for each in node.children):
        return None
    kinds = labels_under(node)
    has_signs = "opening" in kinds or {"clue", "cast"} <= kinds or ("clue" in kinds and "want" not in kinds)
    if node.kind != "heading":
        return node.parts() if has_signs and is_name(node.parts()[0], loosely=True) else None
    numbered = (node.faces or _ROOM_NUMBER.match(node.text)) and not subheadings(node)
    quoted = node.children[0].kind == "quote" and not kinds & {"want", "secret"} and not subheadings(node)
    return (_ROOM_NUMBER.sub("", node.text), "") if numbered or quoted or has_signs else None
