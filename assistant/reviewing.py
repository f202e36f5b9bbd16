"""The part of the Story API that looks after recorded sessions: which lines are secret, and where their sound is."""

from pathlib import Path

from assistant.record import Record
from memory import line_places
from memory.sources import Source
from rules_core.errors import CuecardError


class Reviewing(Record):
    def sources(self) -> list[Source]:
        """The sessions and notes, oldest first."""
        return self._visible_sources()

    def secret_lines(self, source: str) -> set[int]:
        """The ids of the lines that stay secret when their session or notes are shared."""
        with self._file.database.reading() as sql:
            return line_places.marked_secret(sql, source) & {line.id for line in self.lines(source)}

    def share_lines(self, source: str, numbers: list[int], *, shared: bool = True) -> None:
        """As `share_line`, for several lines by number. One undo takes it back."""
        with self._file.editing("the change of who may see some lines"):
            for number in numbers:
                self.share_line(self.line(number, source).id, shared=shared)

    def attach_sound(self, session: str, path: Path) -> None:
        """Say where a session's recording, or its folder or zip of tracks, is now. Any other sound is refused."""
        from assistant.scribe.moments import attach

        found = next((each for each in self.sources() if each.name == session and each.kind == "session"), None)
        if found is None:
            raise CuecardError(f"The story has no such session. It has: {', '.join(self.sessions()) or 'none'}.")
        attach(self._file, found, Path(path))
