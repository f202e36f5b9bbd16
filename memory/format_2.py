"""Bringing a format 1 story's rows up to format 2. It imports nothing of ours, so later changes cannot alter it."""

import json
import re
from collections.abc import Iterator
from sqlite3 import Connection
from typing import Any
from zlib import crc32

_DIRECTOR = "director"
_Data = dict[str, Any]


def upgrade_rows(sql: Connection) -> None:
    _give_lines_audiences(sql)
    _give_cards_audiences(sql)
    _repair_speakers(sql)
    _give_clues_ids(sql)
    _follow_in_search(sql)


def _events(sql: Connection, *types: str) -> list[tuple[int, str, _Data]]:
    marks = ", ".join("?" * len(types))
    rows = sql.execute(f"SELECT seq, type, data FROM events WHERE type IN ({marks}) ORDER BY seq", types)
    return [(seq, kind, json.loads(data)) for seq, kind, data in rows.fetchall()]


def _save(sql: Connection, seq: int, data: _Data) -> None:
    sql.execute("UPDATE events SET data = ? WHERE seq = ?", (json.dumps(data, separators=(",", ":")), seq))


def _spelt(sql: Connection, text: str) -> str:
    def name(reference: re.Match[str]) -> str:
        return str(sql.execute("SELECT text FROM names WHERE id = ?", (int(reference[1]),)).fetchone()[0])

    return re.sub("\x02@([0-9]+)\x03", name, text)


def _give_lines_audiences(sql: Connection) -> None:
    """A session that was heard live becomes the Director's, since it may hold asides."""
    solo = sql.execute(
        "SELECT 1 FROM events WHERE live AND type = 'game_chosen' AND json_extract(data, '$.assistant_directs')"
    ).fetchone()
    for name, secret, origin in sql.execute("SELECT name, secret, origin FROM sources").fetchall():
        paths = [track["path"] for part in json.loads(origin).get("parts", ()) for track in part["tracks"]]
        live = any(re.search(r"\.cuecard\.media[/\\][0-9a-f]{32}[/\\]live\.wav$", path) for path in paths)
        if secret or (live and not solo):
            sql.execute("UPDATE sources SET audience = ? WHERE name = ?", (_DIRECTOR, name))
            sql.execute("UPDATE lines SET audience = ? WHERE source = ?", (_DIRECTOR, name))
    own = "iif(coalesce(seat, ?1) = ?1, ?1, ?1 || ' ' || seat)"
    sql.execute(f"UPDATE lines SET audience = {own}, own_audience = {own} WHERE secret AND audience = ''", (_DIRECTOR,))


def _give_cards_audiences(sql: Connection) -> None:
    def derived(fact: _Data) -> _Data:
        return {**fact, "derived_from": [fact["line"]] if fact.get("line") else []}

    def audience(card: str, secret: bool) -> list[str]:
        return list(dict.fromkeys((_DIRECTOR, owners[card]))) if secret else []

    owners: dict[str, str] = {}
    for seq, kind, data in _events(sql, "card_added", "fact_added", "card_edited"):
        if kind == "fact_added":
            data["fact"] = derived(data["fact"])
        elif kind == "card_added":
            card = data["card"]
            owners[card["id"]] = card["owner"]
            card["audience"] = audience(card["id"], card.pop("secret", False))
            card["facts"] = [derived(fact) for fact in card.get("facts", ())]
            card["derived_from"] = card["facts"][0]["derived_from"] if card["facts"] else []
        elif (secret := data.pop("secret", None)) is not None:
            data["audience"] = audience(data["card"], secret)
        _save(sql, seq, data)


def _repair_speakers(sql: Connection) -> None:
    """Format 1 saved an outcome under the name of the character that it was about."""
    seats = {_DIRECTOR: "Director"}
    for seq, kind, data in _events(sql, "writer_joined", "said"):
        if kind == "writer_joined":
            seats[data["seat"]["id"]] = data["seat"]["name"]
        elif not data.get("actor"):
            (line,) = sql.execute("SELECT line FROM events WHERE seq = ?", (seq,)).fetchone()
            speaker = seats[data["seat"]]
            if sql.execute("UPDATE lines SET speaker = ?1 WHERE id = ?2 AND speaker != ?1", (speaker, line)).rowcount:
                _index_again(sql, line, _spelt(sql, speaker))


def _index_again(sql: Connection, line: int, name: str) -> None:
    """A passage never changes, because its vector would go stale."""
    for passage, text in sql.execute(
        "SELECT id, text FROM passages WHERE card IS NULL AND line = ?", (line,)
    ).fetchall():
        added = sql.execute(
            "INSERT INTO passages (line, seat, secret, name, aliases, text) "
            "SELECT line, seat, secret, ?, aliases, text FROM passages WHERE id = ?",
            (name, passage),
        ).lastrowid
        sql.execute("INSERT INTO line_keywords (rowid, name, text) VALUES (?, ?, ?)", (added, name, text))
        sql.execute("DELETE FROM passages WHERE id = ?", (passage,))
        sql.execute("DELETE FROM line_keywords WHERE rowid = ?", (passage,))


def _treatment_rows(treatment: _Data) -> Iterator[tuple[str, str, str]]:
    """Each row's new mark, the text whose checksum was its old one, and the fact that telling it put on a card."""
    for at, scene in enumerate(treatment.get("scenes", ()), 1):
        for number, clue in enumerate(scene.get("finds", ()), 1):
            row = " ".join(f"{field}={clue[field]!r}" for field in ("name", "kind", "fact", "where"))
            clue["id"] = f"{at}.{number}"
            yield f"clue/{at}.{number}", row, clue["fact"]
        for number, twist in enumerate(scene.get("twists", ()), 1):
            yield f"twist/{at}.{number}", f"name={twist['name']!r} beat={twist['beat']!r}", twist["beat"]
    for at, member in enumerate(treatment.get("cast", ()), 1):
        for number, said in enumerate(member.get("says", ()), 1):
            yield f"says/{at}.{number}", said, said


def _give_clues_ids(sql: Connection) -> None:
    saved = sql.execute("SELECT value FROM settings WHERE key = 'treatment'").fetchone()
    treatment = json.loads(saved[0]) if saved else None
    if not isinstance(treatment, dict):
        return
    rows = list(_treatment_rows(treatment))
    sql.execute("UPDATE settings SET value = ? WHERE key = 'treatment'", (json.dumps(treatment),))
    by_checksum = {f"row/{crc32(row.encode()):x}": mark for mark, row, _ in rows}
    by_fact = {fact.casefold(): mark for mark, _, fact in rows}
    latest: tuple[int, _Data] | None = None
    for seq, kind, data in _events(sql, "marked", "card_added", "fact_added"):
        if kind == "marked":
            data["marks"] = {by_checksum.get(key, key): value for key, value in data["marks"].items()}
            latest = seq, data
            _save(sql, seq, data)
            continue
        # A rename changed the checksum of a clue that was already found, but its card still has its words.
        for fact in [data["fact"]] if kind == "fact_added" else data["card"]["facts"]:
            if latest and fact.get("line") and (mark := by_fact.get(_spelt(sql, fact["text"]).casefold())):
                latest[1]["marks"].setdefault(mark, 1)
                _save(sql, *latest)


def _follow_in_search(sql: Connection) -> None:
    """The cards' passages are made again when the story is opened."""
    sql.execute("DELETE FROM passages WHERE card IS NOT NULL")
    sql.execute("DELETE FROM card_keywords")
    sql.execute("UPDATE passages SET audience = (SELECT audience FROM lines WHERE id = line)")
