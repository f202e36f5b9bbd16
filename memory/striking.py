"""Erasing words for good. Their rows stay, blank, so the log still replays and no line's number moves."""

import json
import re
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Any

from memory import corrections, edits, event_log, facts, passages, recaps, treatment_copy, words
from memory.sources import NO_SUCH_LINE
from rules_core.errors import CuecardError
from rules_core.table import Card, Table

_SENTENCE_END = re.compile(r"(?:(?<=[.!?…])|(?<=[.!?…][\"'”’)]))\s+|\n+")
_RUN = 6  # this many words in a row are a quotation, as in a prompt that cut a line short


def strike_line(sql: Connection, state: Table, line: int) -> None:
    row = line.bit_length() < 64 and sql.execute("SELECT text FROM lines WHERE id = ?", (line,)).fetchone()
    if not row:
        raise CuecardError(NO_SUCH_LINE)
    cards = facts.cards_citing(state, {line})
    cited = [fact.text for card in cards for fact in card.facts if fact.line == line]
    # A fact that was since reworded or dropped is only in the log, and undo could bring it back.
    cited += [text for data, _ in event_log.contents(sql) for text in _facts_of(data, line)]
    texts = [row[0], *words.spell(sql, cited)]
    _blank_lines(sql, [line])
    words.blank_names(sql, words.names_in(cited))
    for card in cards:
        if card.status == "proposed" and facts.standing(sql, card) is None:
            texts += _blank_card(sql, state, card)
    _erase_copies(sql, state, texts)


def strike_card(sql: Connection, state: Table, card_id: str) -> None:
    if card_id not in state.cards:
        raise CuecardError("There is no such card. Name one of the story's cards.")
    _erase_copies(sql, state, _blank_card(sql, state, state.cards[card_id]))


def _facts_of(data: Any, line: int) -> Iterable[str]:
    if isinstance(data, dict):
        if data.get("line") == line and isinstance(data.get("text"), str):
            yield data["text"]
        data = list(data.values())
    if isinstance(data, list):
        for part in data:
            yield from _facts_of(part, line)


def _blank_lines(sql: Connection, lines: list[int]) -> None:
    passages.remove_lines(sql, lines)
    sql.executemany(
        "UPDATE lines SET text = '', live = 0, struck = 1, retracted = NULL WHERE id = ?", [(id_,) for id_ in lines]
    )


def _blank_card(sql: Connection, state: Table, card: Card) -> list[str]:
    """Blank the words that this card has or once had, unless something else has them too. Returns them."""
    others = {id_: other for id_, other in state.cards.items() if id_ != card.id and other.status != "struck"}
    own, kept = words.names_in(card), words.names_in(state.but(cards=others))
    for data, _ in event_log.contents(sql):
        about = data.get("card")
        about = about.get("id") if isinstance(about, dict) else about
        if about == card.id:
            own |= words.names_in(data)
        elif about not in state.cards or about in others:
            kept |= words.names_in(data)
    # A fact's row is never shared by chance, so one that is on this card is this card's, wherever it came from.
    on_others = words.names_in(others)
    own = (own - kept) | (words.names_in(card.facts) - on_others - _shared(sql))
    texts = [text for name in own for (text,) in sql.execute("SELECT text FROM names WHERE id = ?", (name,))]
    words.blank_names(sql, own)
    return texts


def _shared(sql: Connection) -> set[int]:
    return {name for (name,) in sql.execute("SELECT id FROM names WHERE shared")}


def _erase_copies(sql: Connection, state: Table, texts: list[str]) -> None:
    sentences = {_bare(sentence) for text in texts for sentence in _SENTENCE_END.split(text)} - {""}
    runs = {run for text in texts for run in _runs(_bare(text))}

    def quotes(text: str) -> bool:
        bare = _bare(text)
        return any(f" {sentence} " in f" {bare} " for sentence in sentences) or not runs.isdisjoint(_runs(bare))

    def without(text: str) -> str:
        parts = _SENTENCE_END.split(text)
        # A word or two alone is a name, which the treatment's scenes depend on.
        left = [part for part in parts if _bare(part) not in sentences or (len(parts) == 1 and len(part.split()) < 4)]
        return text if left == parts else " ".join(left) or "…"

    edits.clear(sql)
    _blank_the_undone(sql)
    retracted = sql.execute("SELECT id, text FROM lines WHERE retracted IS NOT NULL").fetchall()
    _blank_lines(sql, [line for line, text in retracted if quotes(text)])
    for row, exchange in sql.execute("SELECT id, exchange FROM exchanges").fetchall():
        if quotes(_all_text(json.loads(exchange))):
            sql.execute("DELETE FROM exchanges WHERE id = ?", (row,))
    treatment_copy.rewrite(sql, without)
    recaps.erase(sql, quotes)
    corrections.forget_unused(sql)
    passages.refresh_cards(sql, state)
    passages.purge(sql)


def _blank_the_undone(sql: Connection) -> None:
    """An undone move often holds the same words as the one that replaced it, and nothing can bring it back."""
    sql.execute("UPDATE lines SET text = '' WHERE NOT live AND retracted IS NULL")
    used = words.names_in([speaker for (speaker,) in sql.execute("SELECT DISTINCT speaker FROM lines WHERE live")])
    for content in event_log.contents(sql):
        used |= words.names_in(content)
    words.blank_names(sql, {name for (name,) in sql.execute("SELECT id FROM names WHERE text != ''")} - used)


def _all_text(exchange: Any) -> str:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    words.rewrite(exchange, note, keys=False)
    # A reply may itself be JSON, with escapes of its own.
    return re.sub(r"\\u([0-9a-fA-F]{4})|\\[nrt]", lambda m: chr(int(m[1], 16)) if m[1] else " ", " ".join(found))


def _bare(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()) or text.split())


def _runs(bare: str) -> Iterable[tuple[str, ...]]:
    each = bare.split()
    return zip(*(each[start:] for start in range(_RUN)), strict=False)
