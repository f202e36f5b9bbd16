"""Making a story file from a copy in memory, for a restore or a branch."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from sqlite3 import Connection

from memory import backups, event_log, passages, snapshots, sources, striking, treatment_copy, words
from memory.database import Database
from memory.words import audience_text, read_audience
from rules_core.audience import narrowest
from rules_core.card_edits import CardEdited, FactAudienceSet
from rules_core.events import Event
from rules_core.table import Table


def write_story(
    copy: Connection, draft: Path, path: Path, *, later: Sequence[Connection], vectors_of: Path | None
) -> int:
    """Write it to `draft`, ready to be searched, and return the length of its log.

    What is secret or excluded in the `later` copies is made so in it too. It can use the vectors of `vectors_of`.
    """
    copy.execute("DELETE FROM settings WHERE key = 'erasing'")
    state, action = snapshots.restore(copy), event_log.length(copy) + 1
    for each in later:
        treatment_copy.keep_excluded(copy, each)
        _keep_lines_secret(copy, each)
        _, state = event_log.append(copy, state, list(_hidings(copy, state, each)), action, lambda *_: True)
    for table in ("passages", "line_keywords", "card_keywords"):
        copy.execute(f"DELETE FROM {table}")
    backups.save(copy, draft)
    with closing(Database(draft, path)) as database, database.write_transaction() as sql:
        if vectors_of:
            _take_vectors(sql, vectors_of)
        unindexed = sql.execute("SELECT id FROM lines WHERE live EXCEPT SELECT line FROM passages")
        passages.add_lines(sql, [line for (line,) in unindexed])
        passages.refresh_cards(sql, state)
        return event_log.length(sql)


def _keep_lines_secret(copy: Connection, later: Connection) -> None:
    hidden = dict(later.execute("SELECT id, audience FROM lines WHERE audience != ''"))
    hidden_sources = {each.name: each.audience for each in sources.read(later) if each.audience}
    for source in sources.read(copy):
        if source.name in hidden_sources:
            sources.set_audience(copy, source.name, narrowest(source.audience, hidden_sources[source.name]))
    for line, *held in copy.execute("SELECT id, audience, own_audience FROM lines").fetchall():
        if line in hidden:
            audience, own = (audience_text(narrowest(*map(read_audience, (each, hidden[line])))) for each in held)
            if audience != held[0]:
                copy.execute("UPDATE lines SET audience = ?, own_audience = ? WHERE id = ?", (audience, own, line))


def _hidings(copy: Connection, state: Table, later: Connection) -> Iterator[Event]:
    """The events that hide the cards and facts that are more secret in `later`."""
    keys, later_keys, later_state = striking.card_keys(copy), striking.card_keys(later), snapshots.restore(later)
    later_cards = later_state.cards
    # By their words, since a merge moves a fact to another card.
    hidden_facts = {fact.text: fact.audience for card in later_cards.values() for fact in card.facts if fact.audience}
    for card in state.cards.values():
        if card.status == "struck":
            continue
        if card.id in later_cards and keys.get(card.id) == later_keys.get(card.id):
            audience = narrowest(card.audience, later_state.card_now(card.id).audience)
            if audience != card.audience:
                yield CardEdited(card=card.id, audience=audience)
        for fact in card.facts:
            if (audience := narrowest(fact.audience, hidden_facts.get(fact.text, ()))) != fact.audience:
                yield FactAudienceSet(card=card.id, number=fact.number, audience=audience)


def _take_vectors(sql: Connection, story: Path) -> None:
    """Take the passages of the lines that read the same in both, so that they are not embedded again."""
    rows = sql.execute("SELECT id, seat, audience, speaker, text FROM lines WHERE live").fetchall()
    spelt = {speaker: words.spell(sql, speaker) for speaker in {row[3] for row in rows}}
    wanted = {(line, seat, audience, spelt[speaker], text) for line, seat, audience, speaker, text in rows}
    columns = "id, line, seat, audience, name, text"
    with closing(backups.read_only(story)) as other:
        same = [row for row in other.execute(f"SELECT {columns} FROM passages WHERE card IS NULL") if row[1:] in wanted]
        sql.executemany(f"INSERT INTO passages ({columns}, aliases) VALUES (?, ?, ?, ?, ?, ?, '')", same)
        sql.execute("INSERT INTO line_keywords (rowid, name, text) SELECT id, name, text FROM passages")
        taken = {row[0] for row in same}
        vectors = other.execute("SELECT embedder, passage, vector FROM vectors")
        sql.executemany("INSERT INTO vectors VALUES (?, ?, ?)", (row for row in vectors if row[1] in taken))
