"""Cards from a whole file at once: a recorded session, or notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from assistant.cards.attributes import attribute
from assistant.cards.known import KnownCards
from assistant.cards.mentions import key_of
from assistant.cards.spotting import Spotted, proper_names, states_something
from assistant.context import Context
from assistant.text import sentences
from memory.secret_labels import is_label
from memory.sources import Source
from memory.words import Line
from prompts.lexicon import words
from rules_core.decisions import Command
from rules_core.frozen import LONGEST_NAME
from rules_core.table import DIRECTOR

CARDS_PENDING = "ungleaned"  # in a source's origin until its cards are proposed, so that a kill only delays them
MOST_CARDS = 25  # from one session
WORDS_PER_MENTION = 8000  # in a longer session, a name has to come up more often to earn a card
LONGEST_HEADING = 60

_Sighting = tuple[Line, str, Spotted]


def proposals(context: Context, source: Source, numbers: Collection[int] | None = None) -> list[Command]:
    """The cards and facts to propose from a source, or only from the lines with these numbers."""
    lines = context.file.lines(source.name)
    fresh = {line.id for line in lines if numbers is None or line.number in numbers}
    glean = _from_notes if source.kind == "notes" else _from_session
    return list(glean(_Known(context, source.name), lines, fresh)) if fresh else []


class _Known:
    """What the story has, or has turned down, and so must not be proposed."""

    def __init__(self, context: Context, source: str) -> None:
        self.known_cards = known_cards = KnownCards(context, DIRECTOR)
        state = context.file.state
        held = context.file.spell([card for card in state.cards.values() if card.id not in known_cards.cards])
        # An erased card has no name left, so it is known by the lines that it came from.
        struck = [card for card in held if card.status == "struck" or not card.name]
        self.struck_lines = {
            line for card in struck if not card.name for line in (*card.derived_from, *(f.line for f in card.facts))
        }
        with context.file.database.read_transaction() as sql:
            query = "SELECT speaker FROM lines WHERE id = ? AND source = ? AND NOT struck"
            self.struck_headings = {row[0] for id_ in self.struck_lines for row in sql.execute(query, (id_, source))}
        secret = [card for card in known_cards.cards.values() if card.secret]
        withheld = [name for card in (*struck, *secret) for name in (card.name, *card.aliases)]
        withheld += [each.name for id_, each in known_cards.characters.items() if id_ in state.offstage]
        met = {key_of(each.name) for id_, each in known_cards.characters.items() if id_ not in state.offstage}
        withheld += [member.name for member in context.treatment.cast if key_of(member.name) not in met]
        self._withheld = {_name_words(name) for name in withheld} - {frozenset()}
        self._proposed: set[tuple[str, ...]] = set()

    def may_propose(self, name: str) -> bool:
        """Each name gets one yes. "Vex" and "Captain Vex Morrow" would both give away a secret Vex Morrow."""
        mine = _name_words(name)
        if key_of(name) in self._proposed or self.known_cards.card_names.of(name):
            return False
        if mine and any(mine <= other or other <= mine for other in self._withheld):
            return False
        self._proposed.add(key_of(name))
        return True


def _name_words(name: str) -> frozenset[str]:
    return frozenset(key_of(name)) - words("title") or frozenset(key_of(name))


def _from_session(known: _Known, lines: Sequence[Line], fresh: set[int]) -> Iterator[Command]:
    """Propose a card for each name that the table keeps coming back to, and a fact for those that have one."""
    known_cards = known.known_cards
    ordinary = Counter(word for line in lines for word in re.findall(r"[^\W\d_]+", line.text) if word.islower())
    speakers = {key_of(line.speaker) for line in lines}
    seats = {key_of(seat.name): seat.id for seat in known_cards.seats.values()}
    enough = min(1 + ordinary.total() // WORDS_PER_MENTION, 4)
    proposed = 0
    for everywhere in sorted(_sightings(lines), key=len, reverse=True):
        # A public card takes nothing from a secret line, not even a fuller name.
        sightings = [each for each in everywhere if not each[0].secret] or everywhere
        name = max((each.name for _, _, each in sightings), key=len)
        common_word = all(ordinary[word] >= len(everywhere) for word in key_of(name))
        if len(everywhere) < enough or common_word or key_of(name) in speakers or known_cards.character_names.of(name):
            continue
        if not (unread := [each for each in sightings if each[0].id in fresh]):
            continue
        first = sightings[0][0]
        line, sentence, spotted = max(unread, key=_telling)
        values: dict[str, Any] = {"fact": _quoted(line, sentence), "line": line.id, "proposed": "yes"}
        values["topic"] = said.topic if (said := attribute(sentence, spotted.end)) else "none"
        if card := known_cards.cards.get(known_cards.card_names.of(name) or ""):
            has_it = any(fact.line == line.id or fact.text.endswith(sentence) for fact in card.facts)
            if states_something(sentence, spotted.end) and not card.key and not has_it:
                yield Command(seat=DIRECTOR, move="add_fact", values={"card": card.id, **values})
        elif any(each.id in known.struck_lines for each, _, _ in everywhere):
            continue
        elif proposed < MOST_CARDS and known.may_propose(name):
            proposed += 1
            # A name is a person's only for want of other signs, so those count for more.
            kinds = Counter(each.kind for _, _, each in sightings for _ in range(1 if each.kind == "person" else 3))
            [(kind, _)] = kinds.most_common(1)
            seat = None if line.secret else seats.get(key_of(first.speaker))
            values |= {"name": name[:LONGEST_NAME], "kind": kind}
            values |= {} if seat else {"voice": first.speaker[:LONGEST_NAME]}
            yield Command(seat=seat or DIRECTOR, move="add_card", values=values)


def _from_notes(known: _Known, lines: Sequence[Line], fresh: set[int]) -> Iterator[Command]:
    """Propose a card for each short heading, with the first thing that is said under it. Public lines come first."""
    under: dict[str, list[Line]] = defaultdict(list)
    for line in sorted(lines, key=lambda line: line.secret):
        under[line.speaker].append(line)
    for heading, (line, *rest) in under.items():
        if not 0 < len(heading) <= LONGEST_HEADING or is_label(heading) or heading in known.struck_headings:
            continue
        if any(each.id in fresh for each in (line, *rest)) and known.may_propose(heading):
            spotted = next(proper_names(f"with {heading}"), None)
            values = {
                "name": heading,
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
