"""What has been heard of a track so far, kept on disk so that a kill loses only the passages in hand."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel, ValidationError

from assistant.folders import unfinished_folder
from assistant.private_files import make_private_folder, write_private
from assistant.recordings.speech.lines import Gap, SpokenLine
from assistant.story_files import transcripts_folder
from rules_core.errors import CuecardError, Remedy


class Entry(BaseModel):
    until: float
    lines: list[SpokenLine]
    gaps: list[Gap]
    last: bool = False


class Journal:
    """A file for each entry, named for where it starts, so that two runs at once cannot garble each other."""

    def __init__(self, *identity: str, story: Path | None = None) -> None:
        """It is kept beside `story`, so that it is renamed and deleted with it."""
        key = hashlib.sha256(repr(identity).encode()).hexdigest()[:32]
        without_story = unfinished_folder() / f"transcribe-{key}"
        self._story = story
        self._folder = transcripts_folder(story) / key if story else without_story
        # Take over the progress of an earlier version, or of `transcribe`, on the same track.
        for begun in (unfinished_folder() / key, without_story):
            with suppress(OSError):
                if begun.is_dir() and not self._folder.exists():
                    make_private_folder(self._folder.parent)
                    begun.rename(self._folder)
                    begun.parent.rmdir()

    def entries(self) -> Iterator[Entry]:
        """In order, as far as one that is missing or was cut off."""
        since = 0.0
        with suppress(OSError, ValidationError):
            while True:
                entry = Entry.model_validate_json((self._folder / f"{since:.3f}.json").read_bytes())
                yield entry
                if entry.last or entry.until <= since:
                    return
                since = entry.until

    def write(self, since: float, entry: Entry) -> None:
        if self._story and not self._story.exists():
            raise CuecardError(f"{self._story.stem} has been deleted or renamed. Add the recording again.")
        try:
            make_private_folder(self._folder)
            write_private(self._folder / f"{since:.3f}.json", entry.model_dump_json().encode())
        except OSError as error:
            raise CuecardError(
                f"Could not save progress in {self._folder.parent} ({error.strerror}). "
                "Free some space or set CUECARD_HOME.",
                remedy=Remedy.ADD_AGAIN,
            ) from error

    def discard(self) -> None:
        """It holds the table's words, which striking could not erase from here."""
        shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):
            self._folder.parent.rmdir()
