"""What the whole table may see at one moment, to tell later whether any of it has been hidden or erased."""

from typing import NamedTuple, Self

from memory.story_file import StoryFile
from rules_core.audience import EVERYONE


class PublicPart(NamedTuple):
    """By ids alone. Lines are given by those that are left out, which are fewer."""

    last_line: int
    withheld_lines: frozenset[int]
    facts: frozenset[tuple[str, int]]  # each card's id with its facts' numbers, and 0 for its name

    @classmethod
    def of(cls, file: StoryFile) -> Self:
        with file.database.read_transaction() as sql:
            (last,) = sql.execute("SELECT coalesce(max(id), 0) FROM lines").fetchone()
            withheld = frozenset(id_ for (id_,) in sql.execute("SELECT id FROM lines WHERE audience != '' OR struck"))
            cards = file.cards(EVERYONE)
        facts = frozenset((card.id, number) for card in cards for number in (0, *(each.number for each in card.facts)))
        return cls(last, withheld, facts)

    def is_within(self, later: Self) -> bool:
        """Whether all of it is still public."""
        newly_withheld = later.withheld_lines - self.withheld_lines
        return self.facts <= later.facts and all(line > self.last_line for line in newly_withheld)
