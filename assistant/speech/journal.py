"""What has been heard of a track so far, kept on disk so that a kill loses only the passages in hand."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from assistant.folders import stories_folder
from assistant.speech.lines import Gap, SpokenLine
from rules_core.errors import CuecardError


class Entry(BaseModel):
    until: float
    lines: list[SpokenLine]
    gaps: list[Gap]
    last: bool = False


class Journal:
    """A file for each entry, named for where it starts, so that two runs at once cannot garble each other."""

    def __init__(self, *identity: str) -> None:
        self._folder = stories_folder() / "unfinished" / hashlib.sha256(repr(identity).encode()).hexdigest()[:32]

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
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / f"{since:.3f}.json").write_text(entry.model_dump_json(), encoding="utf-8")
        except OSError as error:
            raise CuecardError(
                f"Could not save progress in {self._folder.parent} ({error.strerror}). "
                "Free some space or set CUECARD_HOME, then run the same command to carry on."
            ) from error

    def discard(self) -> None:
        """It holds the table's words, which striking could not erase from here."""
        shutil.rmtree(self._folder, ignore_errors=True)
        with suppress(OSError):
            self._folder.parent.rmdir()
