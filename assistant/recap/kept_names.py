"""Keeping the names in pinned and edited sentences right when speakers or their parts change."""

from collections.abc import Callable, Mapping
from sqlite3 import Connection
from typing import Any

from memory import recaps
from memory.name_matching import NameChange, replaced

Renames = Mapping[str, str]


def has_kept_sentences(sql: Connection, source: str) -> bool:
    return bool(recaps.read(sql, source, "revisions"))


def rename_in_kept(sql: Connection, source: str, renames_for: Callable[[list[int]], Renames]) -> None:
    """`renames_for` is given the ids of a sentence's lines. Its changes are made at once, so two names can swap."""
    kept: list[dict[str, Any]] = recaps.read(sql, source, "revisions") or []
    for each in kept:
        sentence = each["sentence"]
        changes = [NameChange(old, new) for old, new in renames_for(each["line_ids"]).items() if old and new]
        places = [place for change in changes for place in change.places(sentence["text"]) if place.sure]
        if sentence["form"] not in ("edited", "written"):
            # The rest of it is what was said, which has not changed.
            places = [place for place in places if place.start == 0 and sentence["form"] in ("quote", "told")]
        sentence["text"] = replaced(sentence["text"], places)
    if kept:
        recaps.write(sql, source, "revisions", kept)


def agreed(pairs: list[tuple[str, str]]) -> dict[str, str]:
    """Each old name that has one new name, and a different one."""
    return {old: new for old, new in pairs if old != new and all(b == new for a, b in pairs if a == old)}
