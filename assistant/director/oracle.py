"""Drawing from the oracle's tables and the treatment's, without repeating."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar
from zlib import crc32

from assistant.director.desk import Desk
from assistant.director.limits import Limits
from assistant.director.wording import capitalised
from prompts.oracle import table
from rules_core.views import CharacterView

T = TypeVar("T")

_PRONOUNS = {"he": ("him", "his"), "she": ("her", "her"), "it": ("it", "its"), "they": ("them", "their")}
_SLOT = re.compile(r"\{(foe|lead|them|their|name|prop|it|card)\}|\[([^|\]]*)\|([^\]]*)\]")


@dataclass(frozen=True)
class Slots:
    """What a row may refer to. One that needs something empty is not drawn."""

    foe: CharacterView | None = None
    lead: CharacterView | None = None
    props: Sequence[str] = ()
    it: str = ""
    card: str = ""
    name: str = ""

    def lacking(self) -> list[str]:
        values = {"foe": self.foe, "lead": self.lead, "prop": self.props, "it": self.it, "card": self.card}
        return [f"{{{slot}}}" for slot, value in values.items() if not value]


class Oracle:
    """The draws for one command. They are remembered in its marks, so undo gives them back."""

    def __init__(self, desk: Desk, salt: str = "", *, reveals: bool = True) -> None:
        self._desk = desk
        self._state = desk.file.state
        self._stream = f"oracle{salt}"
        self.reveals = reveals  # whether beats may give up clues
        self.treatment = desk.treatment
        self._ids = self.treatment.marks()
        self.limits = Limits(self.treatment)
        self.marks: dict[str, int] = {}

    def roll(self, sides: int) -> int:
        """From 0 to one less than `sides`."""
        self.marks["draws"] = count = self.mark("draws") + 1
        return self._desk.file.dice.roll(self._state.scene_number, self._stream, count, sides)[0] - 1

    def usable(self, rows: Sequence[T], slots: Slots | None = None) -> list[T]:
        lacking = slots.lacking() if slots else []
        return [row for row in rows if not any(slot in str(row) for slot in lacking) and self.limits.allow(str(row))]

    def draw(self, rows: Sequence[T], slots: Slots | None = None) -> T:
        """A row that has never been drawn, or else the one drawn longest ago."""
        rows = self.usable(rows, slots) or rows
        ages = [self.when(row) for row in rows]
        oldest = min(ages)
        fresh = [row for row, age in zip(rows, ages, strict=True) if age == oldest]
        # A row about the very thing that the player named is the better answer.
        fresh = [row for row in fresh if slots and slots.it and "{it}" in str(row)] or fresh
        return self.use(fresh[self.roll(len(fresh))])

    def use(self, row: T) -> T:
        self.marks["draws"] = self.marks[self._key(row)] = self.mark("draws") + 1
        return row

    def unused(self, rows: Sequence[T]) -> list[T]:
        return [row for row in self.usable(rows) if not self.when(row)]

    def tell(self, name: str, slots: Slots) -> str:
        """A row of one of the oracle's tables of plain beats, filled in."""
        return self.fill(self.draw(table(f"beats.{name}"), slots), slots)

    def fill(self, text: str, slots: Slots) -> str:
        foe, lead = slots.foe, slots.lead
        member = foe and self.treatment.member(foe.name)
        them, their = _PRONOUNS[member.pronoun if member else "they"]
        words = {"foe": foe.name if foe else "the opposition", "lead": lead.name if lead else "anyone"}
        words |= {"them": them, "their": their, "name": slots.name, "it": slots.it or "it", "card": slots.card or "it"}
        if "{prop}" in text:
            words["prop"] = slots.props[self.roll(len(slots.props))] if slots.props else "the nearest wall"

        def word(found: re.Match[str]) -> str:
            return words[found[1]] if found[1] else found[2 + self.many(foe)]

        # One pass, so that braces in a player's name stay braces.
        return capitalised(_SLOT.sub(word, text))

    def many(self, foe: CharacterView | None) -> bool:
        member = foe and self.treatment.member(foe.name)
        return foe is not None and max(foe.count, member.count if member else 1) > 1

    def mark(self, key: str) -> int:
        return self.marks.get(key, self._state.marks.get(key, 0))

    def when(self, row: object) -> int:
        return self.mark(self._key(row))

    def _key(self, row: object) -> str:
        return (isinstance(row, Hashable) and self._ids.get(row)) or f"row/{crc32(str(row).encode()):x}"
