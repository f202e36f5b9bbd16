"""The part of the Story API that erases words for good."""

from assistant.record import Record
from assistant.shelf import media_folder

CANNOT_BE_UNDONE = "This cannot be undone, and neither can the edits made before it. The backups lose it too."
STILL_HELD = (
    "It is gone from the story and its backups. "
    "Branches, exports, recordings and files that you made or added earlier still hold it."
)


class Erasing(Record):
    def strike_line(self, line: int) -> None:
        """Erase a line from the story and its backups, given its id. Neither this nor earlier edits can be undone."""
        with self._file.database.writing():
            self._visible_line(line)
            self._file.strike_line(line)

    def _remove_source(self, name: str) -> None:
        """Erase a session or notes, with the facts that they established and the sound that the story kept."""
        from assistant.scribe.moments import recordings_of

        with self._file.database.writing():
            before = recordings_of(self._file.path, self._file.sources())
            self._file.remove_source(name)
            # Before the commit: after it, a kill would leave sound that nothing refers to and nothing removes.
            gone = set(before) - set(recordings_of(self._file.path, self._file.sources()))
            for path in gone:
                if path.is_relative_to(media_folder(self._file.path)):
                    path.unlink(missing_ok=True)
