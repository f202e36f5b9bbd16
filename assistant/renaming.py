"""The part of the Story API that corrects names and speakers."""

from collections.abc import Mapping

from pydantic import ValidationError

from assistant.record import Record
from assistant.scribe.speakers import Speaker, name_speakers, session_lines, set_speaker, speakers_of
from assistant.scribe.voices import forget_voices, known_voices, rename_samples
from memory import corrections
from memory.story_file import Line
from rules_core.errors import CuecardError


class Renaming(Record):
    def rename(self, old: str, new: str) -> int:
        """Change a name wherever it is written, and in sessions that are added later. Say in how many places."""
        with self._file.editing("the change of name") as sql:
            count = self._file.rename(old, new) + rename_samples(self._file, old, new)
            if count:
                corrections.remember(sql, old, new)
            try:
                _ = self._desk.treatment
            except ValidationError:
                raise CuecardError("That name is too long for the story's treatment. Choose a shorter one.") from None
        return count

    def speakers(self, session: str | None = None) -> list[Speaker]:
        """Who spoke in a session, by default the latest, with a line of each."""
        return speakers_of(self._session(session))

    def name_speakers(self, names: Mapping[str, str], session: str | None = None) -> int:
        """Relabel speakers throughout a session, and say on how many lines. Two with one name are merged."""
        with self._file.editing("the change of speakers"):
            return name_speakers(self._file, self._session(session), names)

    def set_speaker(self, first: int, last: int, name: str, session: str | None = None) -> int:
        """Give a session's lines from one number to another to a speaker, and say how many changed."""
        return set_speaker(self._file, self._session(session), first, last, name)

    def voices(self) -> list[str]:
        """Whose voices will be recognised in the next recording."""
        return list(known_voices(self._file))

    def forget_voices(self, name: str | None = None) -> list[str]:
        """Erase one remembered voice, or all, and say whose. The lines keep their speakers."""
        return forget_voices(self._file, name)

    def _session(self, name: str | None) -> list[Line]:
        return session_lines(self._file, name, self.sessions())
