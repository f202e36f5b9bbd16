"""What can be searched for: live lines and cards' facts. It changes in the same transaction as the story."""

import json
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple, get_args

from memory.facts import standing
from memory.words import audience_text, read_audience, spell
from rules_core.audience import PUBLIC, can_see, narrowest
from rules_core.table import DIRECTOR, Card, Table

Shelf = Literal["line", "card"]
ON_SHELF = {"line": "card IS NULL", "card": "card IS NOT NULL"}


class Passage(NamedTuple):
    """A line, or a card's fact. It never changes: new words make a new passage with a higher id."""

    line: int | None  # the line itself, or the one that established the fact
    card: str | None
    seat: str | None  # who said the line, or owns the card
    audience: str  # as the tables hold it
    name: str  # the speaker's, or the card's
    aliases: str  # the card's other names, one to a line
    text: str  # empty for a card that has no facts yet

    @property
    def shelf(self) -> Shelf:
        return "card" if self.card else "line"

    @property
    def names(self) -> list[str]:
        return [self.name, *self.aliases.splitlines()]

    @property
    def in_full(self) -> str:
        return ": ".join(filter(None, (self.name, self.text)))

    def visible_to(self, seat: str) -> bool:
        return can_see(seat, read_audience(self.audience))


_COLUMNS = ", ".join(Passage._fields)


def add_lines(sql: Connection, lines: Iterable[int]) -> None:
    rows = sql.execute(
        "SELECT id, seat, audience, speaker, text FROM lines "
        "WHERE id IN (SELECT value FROM json_each(?)) AND live AND text != '' ORDER BY id",
        (json.dumps(list(lines)),),
    ).fetchall()
    spelt = {speaker: spell(sql, speaker) for speaker in {row[3] for row in rows}}
    for line, seat, audience, speaker, text in rows:
        _add(sql, Passage(line, None, seat, audience, spelt[speaker], "", text))


def remove_lines(sql: Connection, lines: Iterable[int]) -> None:
    for line in lines:
        for (passage,) in sql.execute("SELECT id FROM passages WHERE card IS NULL AND line = ?", (line,)).fetchall():
            _remove(sql, passage, "line")


def follow_cards(sql: Connection, before: Table, after: Table) -> None:
    """Refresh the cards that differ between two states."""
    if before.cards is not after.cards:
        pairs = ((card, before.cards.get(card), after.cards.get(card)) for card in before.cards | after.cards)
        refresh_cards(sql, after, [card for card, old, new in pairs if old is not new and old != new])


def refresh_cards(sql: Connection, state: Table, card_ids: Iterable[str] | None = None) -> None:
    """Make these cards' passages, or every card's, match their words now. Unchanged facts keep their vectors."""
    if card_ids is None:
        indexed = [card for (card,) in sql.execute("SELECT DISTINCT card FROM passages WHERE card IS NOT NULL")]
        card_ids = dict.fromkeys([*state.cards, *indexed])
    for card in card_ids:
        rows = sql.execute(f"SELECT id, {_COLUMNS} FROM passages WHERE card = ?", (card,))
        held = {Passage(*columns): passage for passage, *columns in rows}
        for wanted in dict.fromkeys(_of_card(sql, state.cards.get(card))):
            if held.pop(wanted, None) is None:
                _add(sql, wanted)
        for passage in held.values():
            _remove(sql, passage, "card")


def purge(sql: Connection) -> None:
    """FTS5 only marks words as deleted, and a merge may keep the marks. A rebuild starts from what is left."""
    for shelf in get_args(Shelf):
        sql.execute(f"INSERT INTO {shelf}_keywords ({shelf}_keywords) VALUES ('rebuild')")


def read(sql: Connection, ids: Iterable[int]) -> dict[int, Passage]:
    """Those of the passages that still exist, in the order asked for."""
    query = f"SELECT {_COLUMNS} FROM passages WHERE id = ?"
    return {passage: Passage(*row) for passage in ids if (row := sql.execute(query, (passage,)).fetchone())}


def any_on(sql: Connection, shelf: Shelf) -> bool:
    return sql.execute(f"SELECT 1 FROM passages WHERE {ON_SHELF[shelf]} LIMIT 1").fetchone() is not None


def stamp_of(sql: Connection, source: str) -> tuple[int, int]:
    """Changes whenever a source's lines change their words, speakers or audience, or come or go."""
    count, newest = sql.execute(
        "SELECT count(*), coalesce(max(passages.id), 0) FROM lines CROSS JOIN passages "
        "ON card IS NULL AND line = lines.id WHERE source = ?",
        (source,),
    ).fetchone()
    return count, newest


def _of_card(sql: Connection, card: Card | None) -> list[Passage]:
    card = standing(sql, card) if card and card.visible_to(DIRECTOR) else None
    if card is None:
        return []
    facts = [(fact.line, fact.text, fact.audience) for fact in card.facts if fact.current]
    if all(narrowest(card.audience, audience) != card.audience for _, _, audience in facts):
        facts.append((None, "", PUBLIC))  # so that whoever may see the card can find its name
    aliases = "\n".join(card.aliases)
    return [
        Passage(line, card.id, card.owner, audience_text(narrowest(card.audience, audience)), card.name, aliases, text)
        for line, text, audience in facts
    ]


def _add(sql: Connection, passage: Passage) -> None:
    row = sql.execute(f"INSERT INTO passages ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", passage).lastrowid
    sql.execute(
        f"INSERT INTO {passage.shelf}_keywords (rowid, name, text) VALUES (?, ?, ?)",
        (row, "\n".join(passage.names), passage.text),
    )


def _remove(sql: Connection, passage: int, shelf: Shelf) -> None:
    sql.execute("DELETE FROM passages WHERE id = ?", (passage,))
    sql.execute(f"DELETE FROM {shelf}_keywords WHERE rowid = ?", (passage,))
