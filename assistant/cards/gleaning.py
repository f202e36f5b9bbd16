"""Cards from a whole file at once: a recorded session, or notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from assistant.cards.attributes import attribute
from assistant.cards.box import Box
from assistant.cards.mentions import key_of
from assistant.cards.spotting import Spotted, proper_names, states_something
from assistant.director.wording import sentences
from memory.words import Line
from rules_core.decisions import Command
from rules_core.frozen import LONGEST_NAME
from rules_core.table import DIRECTOR

UNGLEANED = "ungleaned"  # in a source's origin until its cards are proposed, so that a kill only delays them
MOST_CARDS = 25  # from one session
WORDS_PER_MENTION = 8000  # in a longer session, a name has to come up more often to earn a card
LONGEST_HEADING = 60

_Sighting = tuple[Line, str, Spotted]


def from_session(box: Box, lines: Sequence[Line]) -> Iterator[Command]:
    """Propose a card for each name that the table keeps coming back to, and a fact for those that have one."""
    ordinary = Counter(word for line in lines for word in re.findall(r"[^\W\d_]+", line.text) if word.islower())
    speakers = {key_of(line.speaker) for line in lines}
    seats = {key_of(seat.name): seat.id for seat in box.seats.values()}
    enough = min(1 + ordinary.total() // WORDS_PER_MENTION, 4)
    proposed = 0
    for sightings in sorted(_sightings(lines), key=len, reverse=True):
        name = max((each.name for _, _, each in sightings), key=len)
        common_word = all(ordinary[word] >= len(sightings) for word in key_of(name))
        if len(sightings) < enough or common_word or key_of(name) in speakers or box.character_names.of(name):
            continue
        first = sightings[0][0]
        line, sentence, spotted = max(sightings, key=_telling)
        values: dict[str, Any] = {"fact": _quoted(line, sentence), "line": line.id, "proposed": "yes"}
        values["topic"] = said.topic if (said := attribute(sentence, spotted.end)) else "none"
        if known := box.cards.get(box.card_names.of(name) or ""):
            if states_something(sentence, spotted.end) and not known.key:
                yield Command(seat=DIRECTOR, move="add_fact", values={"card": known.id, **values})
        elif proposed < MOST_CARDS:
            proposed += 1
            # A name is a person's only for want of other signs, so those count for more.
            kinds = Counter(each.kind for _, _, each in sightings for _ in range(1 if each.kind == "person" else 3))
            [(kind, _)] = kinds.most_common(1)
            seat = None if line.secret else seats.get(key_of(first.speaker))
            values |= {"name": name[:LONGEST_NAME], "kind": kind}
            values |= {} if seat else {"voice": first.speaker[:LONGEST_NAME]}
            yield Command(seat=seat or DIRECTOR, move="add_card", values=values)


def from_notes(box: Box, lines: Sequence[Line]) -> Iterator[Command]:
    """Propose a card for each short heading, with the first thing that is said under it."""
    for line in {line.speaker: line for line in reversed(lines)}.values():
        if line.speaker and len(line.speaker) <= LONGEST_HEADING and not box.card_names.of(line.speaker):
            spotted = next(proper_names(f"with {line.speaker}"), None)
            values = {
                "name": line.speaker,
                "kind": spotted.kind if spotted and " " in spotted.name else "fact",
                "fact": sentences(line.text)[0][:LONGEST_NAME],
                "line": line.id,
                "proposed": "yes",
            }
            yield Command(seat=DIRECTOR, move="add_card", values=values)


def _sightings(lines: Sequence[Line]) -> list[list[_Sighting]]:
    """Each name's appearances, in order. A bare first or last name goes with the one full name that has it."""
    by_name: dict[tuple[str, ...], list[_Sighting]] = defaultdict(list)
    for line in lines:
        for sentence in sentences(line.text):
            for spotted in proper_names(sentence):
                by_name[key_of(spotted.name)].append((line, sentence, spotted))
    fuller = defaultdict(list)
    for key in by_name:
        for word in key if len(key) > 1 and (len(by_name[key]) > 1 or len(lines) < 100) else ():
            fuller[(word,)].append(key)
    for short, full in fuller.items():
        if short in by_name and len(full) == 1:
            by_name[full[0]] = sorted(by_name[full[0]] + by_name.pop(short), key=lambda each: each[0].number)
    return list(by_name.values())


def _telling(sighting: _Sighting) -> tuple[bool, bool]:
    _, sentence, spotted = sighting
    return 6 <= len(sentence.split()) <= 40 and not sentence.endswith("?"), states_something(sentence, spotted.end)


def _quoted(line: Line, sentence: str) -> str:
    return ": ".join(filter(None, (line.speaker, sentence)))[:LONGEST_NAME]
