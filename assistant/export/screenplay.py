"""A story as the elements of a screenplay, which Fountain and the PDF both set out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from assistant.export.contents import Contents, Turn
from assistant.export.dialogue import Speech, split_speech
from memory.words import PLAY

_INDOORS = re.compile(
    r"\b(inside|\w*room|hall|cellar|kitchen|office|archive|library|ward|vault|chapel|tavern|inn|hotel|cabin|corridor)\b"
)
_OUTDOORS = re.compile(
    r"\b(outside|quay|harbour|beach|street|road|alley|square|roof|gate|garden|forest|woods|field|river|cliff|dam)\b"
)
_WHEN = re.compile(r", (?=at |in the |on the night |during |after |before |an hour )")


@dataclass(frozen=True)
class Element:
    """Each of `lines` is one paragraph, with no line break in it."""

    kind: Literal["part", "heading", "action", "dialogue"]
    text: str  # for dialogue, who speaks
    lines: list[str] = field(default_factory=list)
    manner: str = ""
    number: int = 0


@dataclass(frozen=True)
class Screenplay:
    title: str
    authors: str
    credit: str
    elements: list[Element]


def screenplay_of(contents: Contents) -> Screenplay:
    names = [each.name for each in contents.view.characters]
    names += [card.name for card in contents.cards if card.kind == "person"]
    names = list({name.casefold(): name for name in names if name.strip()}.values())
    elements: list[Element] = []
    for part in contents.parts:
        if len(contents.parts) > 1:
            elements.append(Element("part", _one_line(part.title).upper()))
        for scene in part.scenes:
            heading = _slugline(scene.heading) if part.source == PLAY else scene.heading
            elements.append(Element("heading", _one_line(heading).upper(), number=scene.number))
            for turn in scene.turns:
                for element in _played(turn, names) if part.source == PLAY else _heard(turn):
                    _append(elements, element)
    return Screenplay(_one_line(contents.title), _one_line(", ".join(contents.authors)), contents.credit, elements)


def _append(elements: list[Element], element: Element) -> None:
    last = elements[-1]
    if element.kind == last.kind == "dialogue" and element.text == last.text and not element.manner:
        last.lines.extend(element.lines)
    else:
        elements.append(element)


def _played(turn: Turn, names: Sequence[str]) -> Iterator[Element]:
    who = _one_line(turn.who)
    # "I climb the ladder" does not say who climbs, and a player's words are never reworded.
    label = f"{who.upper()}: " if who and who.casefold() not in turn.text.casefold() else ""
    for paragraph in _paragraphs(turn.text):
        for piece in split_speech(paragraph, who, names):
            if isinstance(piece, Speech):
                yield Element("dialogue", _one_line(piece.who).upper(), [piece.text], piece.manner)
            else:
                yield Element("action", label + piece)
                label = ""


def _heard(turn: Turn) -> Iterator[Element]:
    paragraphs = _paragraphs(turn.text)
    if (who := _one_line(turn.who)) and paragraphs:
        yield Element("dialogue", who.upper(), paragraphs)
    else:
        yield from (Element("action", each) for each in paragraphs)


def _slugline(setting: str) -> str:
    """INT. or EXT. only where the place's own words settle it."""
    place, *when = _WHEN.split(setting, maxsplit=1)
    indoors, outdoors = _INDOORS.search(place.lower()), _OUTDOORS.search(place.lower())
    typed = re.match(r"(?i)(int|ext)\b", place)
    side = "" if typed or bool(indoors) == bool(outdoors) else "INT. " if indoors else "EXT. "
    return side + " - ".join([place, *when])


def _paragraphs(text: str) -> list[str]:
    return [line for each in text.splitlines() if (line := each.strip())]


def _one_line(text: str) -> str:
    return " ".join(text.split())
