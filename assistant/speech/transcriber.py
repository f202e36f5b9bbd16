"""Recordings to words: a whole session line by line, or one spoken line of play."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from assistant.models.whisper import SIZES, Whisper, open_whisper
from assistant.progress import Progress, Step, quietly
from assistant.speech.audio import Recording, Samples, open_recording
from assistant.speech.lines import SpokenLine
from assistant.speech.passages import find_utterances, pack_passages
from rules_core.errors import CuecardError

LONGEST_SAY_MINUTES = 2
_TRANSCRIBING = "Transcribing"


class Transcriber:
    """English speech to text. Whisper is fetched and loaded only once a file is found to hold speech."""

    def __init__(self, size: str = "small", progress: Progress = quietly) -> None:
        if size not in SIZES:
            raise CuecardError(f"There is no Whisper size {size[:40]!r}. Choose one of: {', '.join(SIZES)}.")
        self._size = size
        self._progress = progress

    def lines(self, path: Path, names: Sequence[str] = ()) -> Iterator[SpokenLine]:
        """Each line as it is heard; none for silence or noise. `names` guide spelling, the most important first."""
        with open_recording(path) as recording:
            stated = recording.stated_seconds
            for passage in pack_passages(find_utterances(recording.blocks())):
                whisper = self._whisper
                self._report(passage.utterances[0].start, stated)
                for text, start, end in whisper.timed_lines(passage.samples, names):
                    yield SpokenLine(None, text, *passage.in_recording(start, end))
            total = stated or recording.seconds_read
            self._progress(Step(_TRANSCRIBING, total, total, "seconds"))
            self._mention_damage(recording)

    def say(self, path: Path, names: Sequence[str] = ()) -> str:
        """The words of one line of play, never empty. `names` guide spelling, the most important first."""
        blocks: list[Samples] = []
        with open_recording(path) as recording:
            # The sound is counted, because the length in a file's header can be missing or wrong.
            for block in recording.blocks(seconds=5):
                if recording.seconds_read > LONGEST_SAY_MINUTES * 60 + 1:
                    raise CuecardError(
                        f"{recording.name} is over {LONGEST_SAY_MINUTES} minutes long. "
                        "Record a shorter line, or use `cuecard transcribe` for a whole recording."
                    )
                blocks.append(block)
            self._mention_damage(recording)
        passages = pack_passages(find_utterances(blocks))
        words = " ".join(self._whisper.words(passage.samples, names) for passage in passages).split()
        if not words:
            raise CuecardError(
                f"No speech was heard in {recording.name}. Record it again nearer the microphone, or type the line."
            )
        return " ".join(words)

    @cached_property
    def _whisper(self) -> Whisper:
        return open_whisper(self._size, self._progress)

    def _report(self, done: float, stated: float | None) -> None:
        if stated:
            self._progress(Step(_TRANSCRIBING, min(done, stated), stated, "seconds"))

    def _mention_damage(self, recording: Recording) -> None:
        # FFmpeg skips some damage without an error, which shows only as missing time.
        missing = (recording.stated_seconds or 0) - recording.seconds_read
        if recording.damaged or missing > 2:
            self._progress(
                Step(
                    f"{recording.name} may be damaged or cut short: {recording.seconds_read:.0f} seconds could be "
                    "read. If words are missing, export it again."
                )
            )
