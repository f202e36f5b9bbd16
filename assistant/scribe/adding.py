"""Adding a file to a story, as a session or as notes."""

import hashlib
import json
import unicodedata
from itertools import count
from pathlib import Path
from typing import NamedTuple

from assistant.scribe.readers import read_file
from memory.sources import RESERVED, Source, SourceKind
from memory.story_file import StoryFile
from memory.words import plain


class Added(NamedTuple):
    source: Source
    new: bool  # False if the story had these lines already
    replaced: bool = False  # whether older notes of this name made way


def add_file(file: StoryFile, path: Path, *, notes: bool = False, secret: bool = False) -> Added:
    """Adding again can make a source secret, but never reveals one."""
    kind: SourceKind = "notes" if notes else "session"
    lines = read_file(path, kind)
    # Of the lines, not the bytes, so that saving a file again with other line ends makes nothing new.
    digest = hashlib.sha256(json.dumps([line[:2] for line in lines]).encode()).hexdigest()
    stem = stem_of(path)
    with file.database.writing():
        sources = file.sources()
        old = next((each for each in sources if notes and each.kind == kind and each.origin.get("stem") == stem), None)
        same = next((each for each in sources if (each.kind, each.digest) == (kind, digest)), None)
        if same and old in (None, same):
            if secret and not same.secret:
                file.hide_source(same.name)
            return Added(same.but(secret=secret or same.secret), new=False)
        if old:
            file.remove_source(old.name)
        name = old.name if old else _free_name(stem, sources)
        secret = secret or bool(old and old.secret)
        source = file.add_source(name, kind, digest, lines, secret=secret, origin={"stem": stem})
        return Added(source, new=True, replaced=old is not None)


def stem_of(path: Path) -> str:
    return " ".join(plain(unicodedata.normalize("NFC", path.stem)).split()) or "untitled"


def _free_name(stem: str, sources: list[Source]) -> str:
    taken = {*RESERVED, *(source.name.casefold() for source in sources)}
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
