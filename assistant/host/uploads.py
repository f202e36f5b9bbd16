"""Files that a shell has been sent, in batches, until they are used."""

import re
import shutil
import time
import unicodedata
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import anyio

from assistant.folders import own_entries, stories_folder, uploads_folder
from assistant.private_files import make_private_folder
from assistant.story_files import UNFIT
from rules_core.errors import CuecardError

MOST_FILES = 40
MOST_IN_FOLDERS = 2000
_DEEPEST = 12

_KEPT_SECONDS = 24 * 3600
_SPARE_BYTES = 200 * 10**6  # so that an upload never takes the room that a story needs to save


def batch_folder(batch: str) -> Path:
    if not re.fullmatch(r"[0-9a-f-]{8,40}", batch):
        raise CuecardError("That upload is not one of this page's. Drop the files again.")
    return uploads_folder() / batch


def safe_name(name: str) -> str:
    """What every system allows, with the suffix kept."""
    fit = UNFIT.sub("_", unicodedata.normalize("NFC", name)) or "_"
    stem, dot, suffix = fit.rpartition(".") if "." in fit else (fit, "", "")
    return stem.encode()[:150].decode(errors="ignore") + dot + suffix[:10]


async def save(batch: str, name: str, size: int, content: AsyncIterator[bytes], within: str = "") -> str:
    """The file appears whole or not at all, `within` some folders of the batch. Returns the name that it was given."""
    parts = [safe_name(part) for part in within.split("/") if part.strip(". ")][:_DEEPEST]
    folder, name = batch_folder(batch).joinpath(*parts), safe_name(name)
    most = MOST_IN_FOLDERS if parts else MOST_FILES
    draft = folder / f".{name}.part"
    try:
        make_private_folder(batch_folder(batch))
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (folder / name).exists():
            raise CuecardError(f"Two of the files are called {name}. Rename one of them.")
        if len(list(folder.iterdir())) >= most:
            raise CuecardError(f"That is over {most} files. Add fewer at a time.")
        if shutil.disk_usage(folder).free < size + _SPARE_BYTES:
            raise CuecardError(f"There is no room in {stories_folder()} for {name}. Free some space and try again.")
        draft.touch(mode=0o600)
        async with await anyio.open_file(draft, "wb") as file:
            async for piece in content:
                await file.write(piece)
        draft.replace(folder / name)
    except OSError as error:
        raise CuecardError(f"Cannot save {name} in {stories_folder()}: {error.strerror}. Check that folder.") from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
    return name


def uploaded(batch: str, name: str) -> Path:
    path = batch_folder(batch) / safe_name(name)
    if not path.is_file():
        raise CuecardError(f"{path.name} did not arrive. Choose it again.")
    return path


def whole_batch(batch: str) -> Path:
    """The one file or folder that was sent, or else the batch's own folder."""
    folder = batch_folder(batch)
    if not (entries := list(folder.glob("*"))):
        raise CuecardError("The files did not arrive. Choose them again.")
    return entries[0] if len(entries) == 1 else folder


@contextmanager
def used_once(batch: str, name: str) -> Iterator[Path]:
    try:
        yield uploaded(batch, name)
    finally:
        shutil.rmtree(batch_folder(batch), ignore_errors=True)


def clear_abandoned() -> None:
    for folder in own_entries(uploads_folder()):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(folder)
