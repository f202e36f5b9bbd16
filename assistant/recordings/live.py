"""A session that is written down while it is played."""

import shutil
from datetime import date
from typing import Any
from uuid import uuid4

from assistant.context import Context
from assistant.recordings.adding import free_name, names_to_hear, part_origin
from assistant.recordings.playback import tracks_of
from assistant.recordings.speech.audio import LONGEST_HOURS, SAMPLE_RATE
from assistant.recordings.speech.names import Respeller
from assistant.recordings.speech.parts import open_part
from assistant.recordings.speech.passages import PASSAGE_SECONDS, finished_speech
from assistant.recordings.speech.transcriber import transcriber_of
from assistant.recordings.speech.wav import BYTES_A_SECOND, GrowingWav
from assistant.story_files import media_folder
from memory import corrections, recaps
from memory.sources import NewLine, Source
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR

_LARGEST = LONGEST_HOURS * 3600 * BYTES_A_SECOND
_MOST_MARKS = 200
_LOST_AT_MOST = 60 * BYTES_A_SECOND  # what a power cut may have kept from the disk


class LiveSession:
    """The sound goes to disk first. The lines, and how far they reach, are saved together, so any stop is resumed."""

    def __init__(self, context: Context, source: Source) -> None:
        self.name = source.name
        self._context = context
        self._origin: dict[str, Any] = source.origin
        path = tracks_of(context.file.path, source.origin["parts"][0])[0].path
        self._sound = GrowingWav(media_folder(context.file.path).joinpath(*path.parts[-2:]))
        self._heard: int = source.origin["heard"]  # samples

    @classmethod
    def start(cls, context: Context) -> "LiveSession":
        file, key = context.file, uuid4().hex
        track = {"path": str((media_folder(file.path) / key / "live.wav").resolve()), "member": ""}
        origin = {"heard": 0, "language": "en", "parts": [{"digest": key, "offset": 0, "tracks": [track]}]}
        with file.database.write_transaction():
            name = free_name(date.today().isoformat(), file.sources())
            # The microphone also hears the Director's asides.
            return cls(
                context, file.add_source(name, "session", key, [], secret=context.seat == DIRECTOR, origin=origin)
            )

    @classmethod
    def unfinished(cls, context: Context) -> "LiveSession | None":
        return next((cls(context, each) for each in context.file.sources() if each.is_live), None)

    @property
    def size(self) -> int:
        return self._sound.size

    @property
    def seconds(self) -> float:
        return self.size / BYTES_A_SECOND

    @property
    def behind(self) -> float:
        """The seconds of sound that have not been written down."""
        return max(self.seconds - self._heard / SAMPLE_RATE, 0)

    def record(self, at: int, sound: bytes) -> None:
        """16 kHz, 16-bit mono sound, from byte `at`. Sending a piece twice does no harm."""
        if at % 2 or len(sound) % 2 or not 0 <= at <= self.size + _LOST_AT_MOST:
            raise CuecardError("That sound does not follow on from the recording. Press Listen to carry on.")
        if at + len(sound) > _LARGEST:
            raise CuecardError(f"A session can be {LONGEST_HOURS} hours long. End this one, and start another.")
        self._sound.write(at, sound)

    def mark(self) -> None:
        """Have the recap tell what has just been said."""
        with self._context.file.database.write_transaction() as sql:
            marks = recaps.read(sql, self.name, "marks") or []
            if len(marks) >= _MOST_MARKS:
                raise CuecardError(f"A session can have {_MOST_MARKS} marks. Pin further lines in its recap.")
            recaps.write(sql, self.name, "marks", sorted({*marks, round(self.seconds)}))

    def catch_up(self, *, paused: bool) -> bool:
        """Write down the next stretch of finished speech, and say whether any sound was dealt with."""
        window = PASSAGE_SECONDS * SAMPLE_RATE
        held = self._sound.read(self._heard, window)
        passage, settled = finished_speech(held, self._heard / SAMPLE_RATE, last=paused and len(held) < window)
        if passage:
            renamed, names = names_to_hear(self._context, (), secret=False)
            correct, respell = corrections.corrector(renamed), Respeller(names).respell
            lines = [
                NewLine("", respell(correct(line.text)), line.start, line.end, line.doubtful)
                for line in transcriber_of(self._context.models).overhear(passage, names)
            ]
            self._context.file.extend_source(self.name, lines, {**self._origin, "heard": self._heard + settled})
        self._heard += settled
        return settled > 0

    def finish(self) -> bool:
        """Make it a session like any other. If nothing was said it is dropped, and this returns False."""
        while self.catch_up(paused=True):
            pass
        file = self._context.file
        if not file.lines(self.name, last=1):
            file.remove_source(self.name)
            shutil.rmtree(self._sound.path.parent, ignore_errors=True)
            return False
        file.extend_source(self.name, [], {"language": "en", "parts": [part_origin(open_part(self._sound.path), 0)]})
        return True
