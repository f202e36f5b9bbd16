"""Putting an export on the disk: whole or not at all, and never over a story or somebody's own file."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from assistant.export import WouldOverwrite
from assistant.folders import stories_folder
from assistant.private_files import write_private
from assistant.story_files import SUFFIX
from rules_core.errors import CuecardError

_SQLITE = b"SQLite format 3\0"
_LEDGER = ".exports.json"  # beside the stories: each exported file's path, with a hash of its story and content

Content = bytes | Callable[[BinaryIO], None]


def save_file(path: Path, story: str, content: Content, *, overwrite: bool) -> None:
    with destination(path) as target:
        if target.exists():
            if not target.is_file():
                raise CuecardError(f"{path} is not a file. Give the name of a file to write.")
            with target.open("rb") as old:
                if old.read(len(_SQLITE)) == _SQLITE:
                    raise CuecardError(f"{path} is a story file or another database. Export to another name.")
        with draft_folder(target.parent) as folder:
            draft = put(folder / "export", content)
            mark, written = _mark(story, draft), _written()
            in_the_way = target.exists() and target.stat().st_size and not overwrite
            if in_the_way and _mark(story, target) not in (mark, written.get(str(target))):
                raise WouldOverwrite(
                    f"{path} is not an export of this story, or has been changed since it was exported.", "Replace it?"
                )
            draft.replace(target)
    # Without the record, the next export only has to ask.
    with suppress(OSError):
        standing = {name: held for name, held in written.items() if Path(name).exists()}
        write_private(stories_folder() / _LEDGER, json.dumps(standing | {str(target): mark}).encode())


def _written() -> dict[str, str]:
    try:
        return dict(json.loads((stories_folder() / _LEDGER).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _mark(story: str, path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(story) + b"\0")).hexdigest()


def put(path: Path, content: Content) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        if isinstance(content, bytes):
            file.write(content)
        else:
            content(file)
        file.flush()
        os.fsync(file.fileno())
    return path


@contextmanager
def draft_folder(folder: Path) -> Iterator[Path]:
    """Beside the export, since a rename is only whole within one disk."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".cuecard-draft-", dir=folder) as room:
        yield Path(room)


@contextmanager
def destination(path: Path) -> Iterator[Path]:
    try:
        target = Path(os.path.realpath(path))
        if target.suffix.casefold() in (SUFFIX, f"{SUFFIX}-journal"):
            raise CuecardError(f"Names that end in {SUFFIX} are for story files. Export to another name.")
        yield target
    except OSError as error:
        raise CuecardError(f"Cannot write {str(path)[:200]}: {error.strerror}. Export to another place.") from error
