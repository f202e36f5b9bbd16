"""The part of the Story API that erases words for good."""

from assistant.record import Record
from assistant.shelf import media_folder

STILL_HELD = "It is gone from the story. Backups, exports and recordings that you made earlier still hold it."


class Erasing(Record):
    def strike_line(self, line: int) -> None:
        """Erase a line for good, given its id. Backups, exports and recordings still hold it."""
        self._file.strike_line(line)

    def _remove_source(self, name: str) -> None:
        """Erase a session or notes, with the facts that they established and the sound that the story kept."""
        from assistant.scribe.moments import recordings_of

        before = recordings_of(self._file.path, self._file.sources())
        self._file.remove_source(name)
        for path in set(before) - set(recordings_of(self._file.path, self._file.sources())):
            if path.is_relative_to(media_folder(self._file.path)):
                path.unlink(missing_ok=True)
