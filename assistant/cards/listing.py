"""Having a capable model read a whole session, and list what deserves a card."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel

from assistant.cards.candidates import is_long
from assistant.cards.checking import Entry
from assistant.cards.mentions import Names, key_of
from assistant.models.budget import estimate
from assistant.progress import Progress, Step
from assistant.text import stems
from memory.words import Line, plain
from prompts.template import template
from rules_core.frozen import LONGEST_NAME

if TYPE_CHECKING:
    from assistant.models.chat import Chat

_REPLY_TOKENS = 1200
_RESERVED_TOKENS = 2200  # of the context: for instructions, the known names and the reply
_MOST_TOKENS = 11_000
_LONGEST_NAME_WORDS = 8
_MOST_NAMES_SHOWN = 60
_LEAST_WEIGHT = 2  # in a long session


class _Listed(BaseModel):
    name: str
    kind: Literal["person", "place", "thing"]
    fact: str
    line: int
    weight: int


class _Cards(BaseModel):
    cards: list[_Listed]


def listed(
    chat: "Chat", lines: Sequence[Line], carded: Sequence[str], parts: Mapping[str, str], progress: Progress
) -> list[Entry]:
    """The weightiest first. `carded` are public cards' names, and `parts` are speakers' likely characters."""
    pieces = list(_pieces(lines, min(int(chat.context * 0.85) - _RESERVED_TOKENS, _MOST_TOKENS)))
    speakers = {key_of(line.speaker) for line in lines}
    entries: list[Entry] = []
    for audience in dict.fromkeys(piece[0].audience for piece in pieces):
        best: dict[str, tuple[int, Entry]] = {}
        weights: Counter[str] = Counter()
        for at, piece in enumerate(pieces):
            if piece[0].audience != audience:
                continue
            progress(Step("Proposing cards", at, len(pieces)))
            for weight, entry in _ask(chat, piece, carded, list(best), parts):
                if key_of(entry.name) not in speakers:
                    name = _earlier_name(entry.name, list(best))
                    weights[name] += weight
                    if weight > best.get(name, (0,))[0]:
                        best[name] = weight, entry._replace(name=max(name, entry.name, key=len))
        least = _LEAST_WEIGHT if is_long(lines) else 1
        entries += [best[name][1] for name, weight in weights.most_common() if weight >= least]
    progress(Step("Proposing cards", len(pieces), len(pieces)))
    return entries


def _pieces(lines: Sequence[Line], room: int) -> Iterator[list[Line]]:
    """Public lines first. No piece mixes audiences, so that a public fact takes nothing from a secret line."""
    for _, same in groupby(sorted(lines, key=lambda line: line.audience), lambda line: line.audience):
        piece: list[Line] = []
        used = 0
        for line in same:
            cost = estimate(_row(line)) + 1
            if piece and used + cost > room:
                yield piece
                piece, used = [], 0
            piece.append(line)
            used += cost
        yield piece


def _row(line: Line) -> str:
    return f"{line.number} {line.speaker}: {' '.join(line.text.split())}"


def _ask(
    chat: "Chat", piece: Sequence[Line], carded: Sequence[str], earlier: Sequence[str], parts: Mapping[str, str]
) -> Iterator[tuple[int, Entry]]:
    """An entry counts only if it cites one of these lines, and they have the words of its name."""
    rows = "\n".join(map(_row, piece))
    said, by_number = stems(rows), {line.number: line for line in piece}
    about = {
        "Probably playing": [f"{speaker} as {character}" for speaker, character in parts.items()],
        "Has a card already": [name for name in carded if stems(name) & said][-_MOST_NAMES_SHOWN:],
        "Listed from earlier lines (list them again if they matter here)": earlier[-_MOST_NAMES_SHOWN:],
    }
    request = "\n".join([rows, "", *(f"{label}: {', '.join(names)}" for label, names in about.items() if names)])
    reply = chat.structured(
        "cards", template("cards").messages(request), _Cards, max_tokens=_REPLY_TOKENS, temperature=0
    )
    for each in reply.cards:
        name, fact = (" ".join(plain(text).split())[:LONGEST_NAME] for text in (each.name, each.fact))
        is_said = stems(name) and (stems(name) <= said or name in (*carded, *earlier))
        if is_said and fact and each.line in by_number and len(name.split()) <= _LONGEST_NAME_WORDS:
            yield min(max(each.weight, 1), 3), Entry(name, each.kind, fact, by_number[each.line].id)


def _earlier_name(name: str, earlier: Sequence[str]) -> str:
    """The same name, give or take a title or a surname."""
    known = Names({each: (each,) for each in earlier}, earlier).of(name)
    mine = Names({name: (name,)}, [name])
    return known or next((each for each in earlier if mine.of(each)), name)
