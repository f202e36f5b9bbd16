"""What can be searched for: live lines and cards' facts. It changes in the same transaction as the story."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

from memory.words import spell
from rules_core.table import DIRECTOR, Card, Table

Shelf = Literal["line", "card"]
ON_SHELF = {"line": "card IS NULL", "card": "card IS NOT NULL"}


class Passage(NamedTuple):
    line: int | None  # the line itself, or the one that established the fact
    card: str | None
    seat: str | None  # who said the line, or owns the card
    secret: bool
    name: str  # the speaker's, or the card's
    text: str  # empty for a card that has no facts yet

    @property
    def shelf(self) -> Shelf:
        return "card" if self.card else "line"

    @property
    def in_full(self) -> str:
        return ": ".join(filter(None, (self.name, self.text)))

    def visible_to(self, seat: str) -> bool:
        return not self.secret or seat in (DIRECTOR, self.seat)


_COLUMNS = ", ".join(Passage._fields)


def add_lines(sql: Connection, lines: Iterable[int]) -> None:
    for line in sorted(lines):
        row = sql.execute("SELECT seat, secret, speaker, text FROM lines WHERE id = ?", (line,)).fetchone()
        _add(sql, Passage(line, None, row[0], row[1], spell(sql, row[2]), row[3]))


def remove_lines(sql: Connection, lines: Iterable[int]) -> None:
    for line in lines:
        for (passage,) in sql.execute("SELECT id FROM passages WHERE card IS NULL AND line = ?", (line,)).fetchall():
            _remove(sql, passage, "line")


def follow_cards(sql: Connection, before: Table, after: Table) -> None:
    """Make the passages match the cards, touching only the facts that changed."""
    if before.cards is after.cards:
        return
    for card in before.cards | after.cards:
        old, new = before.cards.get(card), after.cards.get(card)
        if old is new or old == new:
            continue
        rows = sql.execute(f"SELECT id, {_COLUMNS} FROM passages WHERE card = ?", (card,))
        held = {Passage(*columns): passage for passage, *columns in rows}
        for wanted in dict.fromkeys(_of_card(spell(sql, new))):
            if held.pop(wanted, None) is None:
                _add(sql, wanted)
        for passage in held.values():
            _remove(sql, passage, "card")


def read(sql: Connection, ids: Iterable[int]) -> dict[int, Passage]:
    """Those of the passages that still exist, in the order asked for."""
    query = f"SELECT {_COLUMNS} FROM passages WHERE id = ?"
    return {passage: Passage(*row) for passage in ids if (row := sql.execute(query, (passage,)).fetchone())}


def any_on(sql: Connection, shelf: Shelf) -> bool:
    return sql.execute(f"SELECT 1 FROM passages WHERE {ON_SHELF[shelf]} LIMIT 1").fetchone() is not None


def _of_card(card: Card | None) -> list[Passage]:
    if card is None or not card.visible_to(DIRECTOR):
        return []
    facts = [(fact.line, fact.text) for fact in card.facts] or [(None, "")]
    return [Passage(line, card.id, card.owner, card.secret, card.name, text) for line, text in facts]


def _add(sql: Connection, passage: Passage) -> None:
    row = sql.execute(f"INSERT INTO passages ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)", passage).lastrowid
    sql.execute(
        f"INSERT INTO {passage.shelf}_keywords (rowid, name, text) VALUES (?, ?, ?)", (row, passage.name, passage.text)
    )


def _remove(sql: Connection, passage: int, shelf: Shelf) -> None:
    sql.execute("DELETE FROM passages WHERE id = ?", (passage,))
    sql.execute(f"DELETE FROM {shelf}_keywords WHERE rowid = ?", (passage,))
