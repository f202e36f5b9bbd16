"""Private files that are written under a temporary name, so that they appear whole or not at all."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

_ABANDONED_SECONDS = 24 * 3600


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """An empty file for its owner alone. It is removed when the block ends, unless it has been moved."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)
    _clear_abandoned(folder)
    draft = folder / f".{uuid4().hex}.draft"
    draft.touch(mode=0o600)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot sync a folder.
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _clear_abandoned(folder: Path) -> None:
    """A kill leaves its draft behind."""
    for draft in folder.glob(".*.draft*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_SECONDS:
                draft.unlink()
