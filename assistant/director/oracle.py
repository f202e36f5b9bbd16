"""Drawing from the oracle's tables and the treatment's, without repeating."""

import re
from collections.abc import Sequence
from typing import TypeVar
from zlib import crc32

from assistant.director.desk import Desk
from assistant.director.wording import capitalised
from rules_core.views import CharacterView

T = TypeVar("T")

_PRONOUNS = {"he": ("him", "his"), "she": ("her", "her"), "it": ("it", "its"), "they": ("them", "their")}


class Oracle:
    """The draws for one command. They are remembered in its marks, so undo gives them back."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._state = desk.file.state
        self.marks: dict[str, int] = {}

    def draw(self, rows: Sequence[T]) -> T:
        """A row that has never been drawn, or else the one drawn longest ago."""
        oldest = min(map(self._when, rows))
        fresh = [row for row in rows if self._when(row) == oldest]
        count = self._mark("draws") + 1
        row = fresh[self._desk.file.dice.roll(self._state.scene_number, "oracle", count, len(fresh))[0] - 1]
        self.marks |= {"draws": count, _key(row): count}
        return row

    def next_unused(self, rows: Sequence[T]) -> T | None:
        """For rows that come in order and only once."""
        row = next((row for row in rows if not self._when(row)), None)
        return row and self.draw([row])

    def fill(self, text: str, foe: CharacterView | None, lead: CharacterView | None, name: str = "") -> str:
        member = foe and self._desk.treatment.member(foe.name)
        many = foe is not None and max(foe.count, member.count if member else 1) > 1
        them, their = _PRONOUNS[member.pronoun if member else "they"]
        words = {"foe": foe.name if foe else "the place", "lead": lead.name if lead else "anyone"}
        words |= {"them": them, "their": their, "name": name}

        def word(found: re.Match[str]) -> str:
            return words[found[1]] if found[1] else found[2 + many]

        # One pass, so that braces in a player's name stay braces.
        return capitalised(re.sub(r"\{(foe|lead|them|their|name)\}|\[([^|\]]*)\|([^\]]*)\]", word, text))

    def _mark(self, key: str) -> int:
        return self.marks.get(key, self._state.marks.get(key, 0))

    def _when(self, row: object) -> int:
        return self._mark(_key(row))


def _key(row: object) -> str:
    return f"row/{crc32(str(row).encode()):x}"
