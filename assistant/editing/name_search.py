"""What a change of name would touch, as far as one seat can see. Nothing here reads what is secret from that seat."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import rules_core
from assistant.recap.revising import revisions
from assistant.recordings.voices import sample_names
from memory import event_log, words
from memory.name_matching import NameChange, same_name, spelt_alike, stands_in
from memory.name_scripts import is_unspaced
from memory.story_file import StoryFile
from memory.words import PLAY
from rules_core.audience import DIRECTOR, can_see
from rules_core.table import Card

_QUOTED = 60  # characters on each side of a doubtful place


class Doubt(NamedTuple):
    """A place that may or may not be the name. It stands for every copy of its sentence."""

    key: str
    where: str
    before: str
    found: str
    after: str
    new: str


class Holder(NamedTuple):
    """Somebody or something that has a name."""

    kind: str  # "character", "seat", "card" or "speaker"
    name: str
    card: Card | None = None


class NameSearch:
    def __init__(self, file: StoryFile, seat: str, old: str, new: str) -> None:
        change = NameChange.typed(old, new)
        with file.database.read_transaction():
            self._texts = list(_texts(file, seat))
            self._holders = list(_holders(file, seat))
        people = {
            each.name
            for each in self._holders
            if not each.card or (each.card.kind == "person" and each.card.status == "confirmed")
        }
        # Beside an Ann, Ann Lee may be somebody else.
        distinct = change.old in people or is_unspaced(change.old[0])
        names = {each.name for each in self._holders} if distinct else people
        longer = {name for name in names if change.old in name and not {"'", "’"} & set(name)} - {change.old}
        lower = change.old.lower()
        self.change = replace(
            change,
            full_names=() if distinct else longer,
            other_names=longer if distinct else (),
            is_a_word=lower != change.old
            and not lower.isascii()
            and any(lower in text and _has_lower_case(lower, text) for _, text in self._texts),
        )

    def doubts(self) -> list[Doubt]:
        found: dict[str, Doubt] = {}
        for where, text in self._texts:
            for start, end, new, sure, key in self.change.places(text):
                if not sure and key not in found:
                    before = "…" * (start > _QUOTED) + text[max(start - _QUOTED, 0) : start]
                    after = text[end : end + _QUOTED] + "…" * (len(text) > end + _QUOTED)
                    found[key] = Doubt(key, where, before, text[start:end], after, new)
        return list(found.values())

    def count(self, accepted: Collection[str]) -> int:
        """How many texts would change."""
        return sum(self.change.apply(text, accepted) != text for _, text in self._texts)

    def clashes(self, accepted: Collection[str]) -> list[tuple[Holder | None, Holder]]:
        """Each holder that would get another's name, with that other. It is None if only prose has the old name."""
        old, new = self.change.old, self.change.new
        after = [(each, self.change.apply(each.name, accepted)) for each in self._holders]
        moved = [(each, name) for each, name in after if name != each.name]
        staying = [each for each, name in after if name == each.name]
        found: list[tuple[Holder | None, Holder]] = [
            (one, other)
            for (one, name), other in product(moved, staying)
            if same_name(name, other.name) and not (one.card and one.card == other.card)
            if one.kind == other.kind or not same_name(one.name, name)
        ]
        if found or any(same_name(each.name, old) for each in self._holders):
            return found
        if spelt_alike(old, new) or stands_in(old, new):
            return []  # a misspelling of that name, or a part of it
        return [(None, each) for each in staying if same_name(each.name, new)]


def _has_lower_case(word: str, text: str) -> bool:
    return any(text[place.start : place.end] == word for place in NameChange(word, "?").places(text))


def _texts(file: StoryFile, seat: str) -> Iterator[tuple[str, str]]:
    """Each text with where it stands. Lines come first, so that a sentence is cited by its line."""
    sources = [PLAY, *(each.name for each in file.sources() if can_see(seat, each.audience))]
    seen = set()
    for source in sources:
        for line in file.lines(source, seat=seat):
            seen.add(line.id)
            yield f"{source}, line {line.number}", line.text
            if source != PLAY:  # In play, a speaker is a character or a seat.
                yield f"{source}, line {line.number}", line.speaker
    for source in sources:
        for each in revisions(file, source):
            if each.sentence.form == "edited" and seen.issuperset(each.line_ids):
                yield f"the recap of {source}", each.sentence.text
    cards = file.cards(seat)
    for card in cards:
        for text in (card.name, *card.aliases, *(fact.text for fact in card.facts)):
            yield f"the card {card.name}", text
    state = file.state
    with file.database.read_transaction() as sql:
        told = [each.told for each in file.visible(event_log.entries(sql, 0, None), seat)]
        shown = words.names_in([rules_core.view(state, seat), told])
        shown -= words.names_in([state.cards[card.id].name for card in cards])
        others = [
            ("a sheet or a scene", text) for id_, text in sql.execute("SELECT id, text FROM names") if id_ in shown
        ]
    yield from others
    treatment = file.setting("treatment") or {}
    if seat != DIRECTOR:
        treatment = {key: treatment.get(key) for key in ("title", "premise", "leads")}
    yield from (("the treatment", text) for text in _prose_of(treatment))
    yield from (("a remembered voice", name) for name in sample_names(file))


def _prose_of(part: object) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict):
        yield from (key for key in part if not (key.isidentifier() and key.islower()))  # the names of traits
        yield from _prose_of(list(part.values()))
    elif isinstance(part, list):
        for each in part:
            yield from _prose_of(each)


def _holders(file: StoryFile, seat: str) -> Iterator[Holder]:
    view = file.spell(rules_core.view(file.state, seat))
    yield from (Holder("character", each.name) for each in view.characters)
    yield from (Holder("seat", each.name) for each in view.seats)
    if seat == DIRECTOR:
        made = {each.name for each in view.characters}
        cast = (file.setting("treatment") or {}).get("cast", ())
        yield from (Holder("character", each["name"]) for each in cast if each["name"] not in made)
    for card in file.cards(seat):
        yield from (Holder("card", name, card) for name in (card.name, *card.aliases))
    sessions = [each.name for each in file.sources() if each.kind == "session"]
    spoken = [line.speaker for name in sessions for line in file.lines(name, seat=seat)]
    yield from (Holder("speaker", name) for name in dict.fromkeys([*spoken, *sample_names(file)]) if name)
