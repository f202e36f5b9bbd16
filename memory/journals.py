"""Recognising a journal that was left by another file than the one now at a story's path.

SQLite does not check this: it would play the journal into the file and damage it. See sqlite.org/fileformat.html.
"""

import struct
from contextlib import suppress
from pathlib import Path

_MAGIC = bytes.fromhex("d9d505f920a163d7")
_JOURNAL_HEADER = struct.Struct(">8sIIIII")  # magic, records, nonce, the file's pages before, sector size, page size
_FILE_HEADER = struct.Struct(">24xII")  # the count of commits, and of pages


def journal_of(story: Path) -> Path:
    return story.with_name(f"{story.name}-journal")


def remove_if_stale(story: Path) -> None:
    """This program must not have the story open: closing a file drops every lock that the program has on it."""
    with suppress(OSError, struct.error):
        if journal_of(story).exists():
            before = _counts(story)
            # Counts that move belong to a program that is writing now.
            if _is_stale(journal_of(story).read_bytes(), *before) and _counts(story) == before:
                journal_of(story).unlink()


def _counts(story: Path) -> tuple[int, int]:
    with story.open("rb") as file:
        return _FILE_HEADER.unpack(file.read(_FILE_HEADER.size))


def _is_stale(journal: bytes, commits: int, pages: int) -> bool:
    """The journal has the file's first page as it was before the write, or else the write has not changed that page."""
    if not journal.startswith(_MAGIC):
        return False
    _, _, _, pages_before, sector, page_size = _JOURNAL_HEADER.unpack_from(journal)
    at = 0
    while sector and journal.startswith(_MAGIC, at):
        records = _JOURNAL_HEADER.unpack_from(journal, at)[1]
        at += sector
        for _ in range(records):
            if struct.unpack_from(">I", journal, at)[0] == 1:
                return commits - _FILE_HEADER.unpack_from(journal, at + 4)[0] not in (0, 1)
            at += page_size + 8
        at += -at % sector
    return bool(pages != pages_before)
