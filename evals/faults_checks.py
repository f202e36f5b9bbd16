"""What must be true of a story after any kill."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from assistant import CuecardError, Models, Story
from assistant.cards.from_sources import CARDS_PENDING
from memory import event_log, passages
from memory.dump import dump
from memory.search import Search
from rules_core.table import DIRECTOR, Table


def check_story(
    name: str, models: Models, printed: Sequence[dict[str, Any]], sessions: Mapping[str, list[str]], *, copied: bool
) -> list[str]:
    """The faults. `sessions` are all that were offered to it, and `copied` says that an import was the last to run."""
    try:
        with Story.open(name, models) as story:
            faults = [*_of_the_file(story, printed, sessions), *_of_search(story, models)]
            if copied and Story.exists("copy"):
                with Story.open("copy", models) as copy:
                    faults += ["the import is not whole"] * (dump(copy._file, "") != dump(story._file, ""))
            return faults
    except CuecardError as error:
        return [str(error)]


def _of_the_file(story: Story, printed: Sequence[dict[str, Any]], sessions: Mapping[str, list[str]]) -> Iterator[str]:
    file = story._file
    with file.database.read_transaction() as sql:
        if sql.execute("PRAGMA integrity_check").fetchone()[0] != "ok":
            yield "SQLite finds damage"
        if event_log.replay(sql, Table(), 0, story.version) != file.state:
            yield "the state is not what the log replays to"
    script = {each.event: each.text for each in story.script(seat=DIRECTOR)}
    held = {each.name: each for each in file.sources()}
    for each in printed:
        if "event" in each and script.get(each["event"]) != each["text"]:
            yield f"event {each['event']} was acknowledged, and is lost"
        if "source" in each and (each["source"] not in held or CARDS_PENDING in held[each["source"]].origin):
            yield f"{each['source']} was acknowledged, and is lost or has no cards"
    for name in held:
        if [line.text for line in file.lines(name)] != sessions[name]:
            yield f"{name} is not whole"


def _of_search(story: Story, models: Models) -> Iterator[str]:
    """Every live line is indexed, the newest are found by their words, and Chroma agrees with a scan of the vectors."""
    file = story._file
    with file.database.read_transaction() as sql:
        lines = sql.execute("SELECT id, text FROM lines WHERE live ORDER BY id").fetchall()
        if lines != sql.execute("SELECT line, text FROM passages WHERE card IS NULL ORDER BY line").fetchall():
            yield "the searchable lines are not the story's lines"
    for session in story.sessions()[-3:]:
        text = file.lines(session, last=1)[0].text
        if not any(text in hit.text for hit in story.recall(text, seat=DIRECTOR)):
            yield f"the last line of {session} is not found"
    search: Search = story._context.search
    search.catch_up()
    if search._indexer:
        index, vectors = search._indexer.index, search._indexer.vectors
        with file.database.read_transaction() as sql:
            newest = [id_ for (id_,) in sql.execute("SELECT id FROM passages WHERE card IS NULL ORDER BY id DESC")]
            sample = passages.read(sql, newest[:5] + newest[5 :: len(newest) // 10 + 1])
        if index._client is None or not set(map(str, newest)) <= set(index._shelves["line"].get(include=[])["ids"]):
            yield "Chroma lacks some lines"
        for passage in sample.values():
            query = vectors.embedder.embed([passage.in_full])[0]
            if max(vectors.likeness(query, index.nearest("line", query, 200)).values(), default=0) < 0.999:
                yield f"Chroma does not find {passage.text!r}"
