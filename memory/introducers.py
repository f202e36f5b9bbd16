"""Who introduced a card in a recorded session, once its speakers have been corrected.

The log keeps the name that the speaker had then. A correction ties the card to their line instead, by id.
"""

import json
from collections.abc import Mapping
from sqlite3 import Connection

from memory import words
from rules_core.table import Card, Table

_SETTING = "introducers"


def of(sql: Connection, card: Card) -> str:
    """The present name of a spelt card's `voice`."""
    if not card.voice:
        return ""
    row = sql.execute(
        "SELECT speaker FROM lines WHERE id = (SELECT json_extract(value, ?) FROM settings WHERE key = ?)",
        (f'$."{_key(card)}"', _SETTING),
    ).fetchone()
    return str(row[0]) if row and row[0] else card.voice


def follow(sql: Connection, state: Table, formerly: Mapping[int, str]) -> None:
    """Tie each card that one of these lines introduced to that line. `formerly` gives their earlier speakers."""
    row = sql.execute("SELECT value FROM settings WHERE key = ?", (_SETTING,)).fetchone()
    tied, more = json.loads(row[0]) if row else {}, {}
    sources = {line.source for id_ in formerly if (line := words.read_line(sql, id_))}
    for source in sources:
        lines = sql.execute("SELECT id, speaker, text FROM lines WHERE source = ? AND live ORDER BY number", (source,))
        spoken = {id_: (formerly.get(id_, speaker), text) for id_, speaker, text in lines}
        for card in state.cards.values():
            if card.voice and card.facts and card.facts[0].line in spoken and _key(card) not in tied:
                name, voice = words.spell(sql, (card.name, card.voice))
                own = {id_: text for id_, (speaker, text) in spoken.items() if speaker == voice}
                naming = (id_ for id_, text in own.items() if any(part in text for part in name.split()))
                if (first := next(naming, next(iter(own), None))) in formerly:
                    more[_key(card)] = first
    if more:
        sql.execute("REPLACE INTO settings VALUES (?, ?)", (_SETTING, json.dumps(tied | more)))


def rename(sql: Connection, state: Table, old: str, new: str) -> None:
    """Change the name in the log too, for a speaker who is gone, unless something else has that name."""
    cards = list(state.cards.values())
    others = words.names_in([state.but(cards={}), [card.but(voice="") for card in cards]])
    rows = words.names_in([card.voice for card in cards]) - others
    sql.executemany("UPDATE names SET text = ? WHERE id = ? AND text = ?", [(new, row, old) for row in rows])


def _key(card: Card) -> str:
    """An undone card's id is used again, so the line of its first fact is part of the key."""
    return f"{card.id}/{card.facts[0].line if card.facts else None}"
