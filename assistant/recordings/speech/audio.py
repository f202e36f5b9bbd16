"""Any local audio or video file, as a stream of 16 kHz mono blocks."""

from __future__ import annotations

import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, groupby
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from assistant.recordings.speech.lines import Gap
from rules_core.errors import CuecardError

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream
    from av.container import InputContainer

SAMPLE_RATE = 16_000
LONGEST_HOURS = 12
LARGEST_GB = 50
Samples = NDArray[np.float32]

_JITTER_SECONDS = 0.5
_CHOOSE_A_RECORDING = "Give the path of a recording, such as a WAV, MP3, M4A or MP4 file."


class NotSound(CuecardError):
    """A file that is no kind of audio or video."""


class Recording:
    """The main sound track of an open file. It can be read once."""

    def __init__(self, name: str, container: InputContainer, track: AudioStream) -> None:
        self.name = name
        self.gaps: list[Gap] = []
        self.seconds_read = 0.0
        self._container = container
        self._track = track

    @property
    def stated_seconds(self) -> float | None:
        """The length that the file claims. Browsers' recordings claim none."""
        # For bare AAC, and MP3 without an encoder's header, FFmpeg guesses from the first frames' bit rate.
        form = self._container.format.name
        if form == "aac" or (form == "mp3" and not self._track.start_time):
            return None
        if self._track.duration and self._track.time_base:
            return float(self._track.duration * self._track.time_base)
        return self._container.duration / 1_000_000 if self._container.duration else None

    def measure(self) -> float:
        """The length, without decoding. Counting stops past the longest that is allowed."""
        import av

        if stated := self.stated_seconds:
            return stated
        first, seconds = None, 0.0
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._track):
                if packet.pts is not None and packet.time_base:
                    first = packet.pts if first is None else first
                    seconds = max(seconds, float((packet.pts + (packet.duration or 0) - first) * packet.time_base))
                if seconds > LONGEST_HOURS * 3600:
                    break
        return seconds

    def blocks(self, seconds: float = 30) -> Iterator[Samples]:
        """Blocks of about this length, in order. What is lost is silence, and is listed in `gaps`."""
        pieces: list[Samples] = []
        held = 0
        for piece in self._resampled(self._frames()):
            pieces.append(piece)
            held += len(piece)
            self.seconds_read += len(piece) / SAMPLE_RATE
            if held >= seconds * SAMPLE_RATE:
                check_length(self.name, self.seconds_read)
                yield np.concatenate(pieces)
                pieces, held = [], 0
        if pieces:
            yield np.concatenate(pieces)
        if not self.seconds_read:
            raise CuecardError(f"{self.name} holds no sound that can be read. Record or export it again.")
        # FFmpeg skips some damage without an error, which shows only as missing time.
        if (stated := self.stated_seconds or 0) - self.seconds_read > 2:
            self.gaps.append(Gap(round(self.seconds_read, 2), round(stated, 2), "cut short"))

    def excerpt(self, since: float, count: int) -> Samples:
        """Up to `count` samples from a second on. What comes before is skipped, if the file allows."""
        import av

        tick, first = self._track.time_base or 1, self._track.start_time or 0
        with suppress(av.FFmpegError):
            self._container.seek(first + int(max(since - 1, 0) / tick), stream=self._track)
        frames = self._frames()
        if (frame := next(frames, None)) is None:
            return np.zeros(0, np.float32)
        self.seconds_read = float(((frame.pts or first) - first) * tick)
        kept: list[Samples] = [np.zeros(0, np.float32)]
        for piece in self._resampled(chain([frame], frames)):
            kept.append(piece[max(round((since - self.seconds_read) * SAMPLE_RATE), 0) :])
            self.seconds_read += len(piece) / SAMPLE_RATE
            if self.seconds_read > since + count / SAMPLE_RATE:
                break
        return np.concatenate(kept)[:count]

    def _resampled(self, decoded: Iterator[AudioFrame]) -> Iterator[Samples]:
        import av

        # Joined files can change rate or channels midway, and a resampler takes only one kind of frame.
        for _, frames in groupby(decoded, lambda f: (f.sample_rate, f.layout.name, f.format.name)):
            resampler = av.AudioResampler(format="s16", layout="mono", rate=SAMPLE_RATE)
            for frame in chain(frames, [None]):
                if frame is not None:
                    yield from self._silence_before(frame)
                for mono in resampler.resample(frame):
                    yield mono.to_ndarray()[0].astype(np.float32) / np.float32(32768)

    def _silence_before(self, frame: AudioFrame) -> Iterator[Samples]:
        """Stand in for lost sound, so that what follows keeps its time, and its place beside other tracks."""
        if frame.pts is None or not frame.time_base:
            return
        due = float((frame.pts - (self._track.start_time or 0)) * frame.time_base)
        lost = due - self.seconds_read
        if lost > _JITTER_SECONDS and self.seconds_read and due <= (self.stated_seconds or LONGEST_HOURS * 3600):
            self._note_damage(lost)
            for start in range(0, count := int(lost * SAMPLE_RATE), SAMPLE_RATE):
                yield np.zeros(min(SAMPLE_RATE, count - start), np.float32)

    def _frames(self) -> Iterator[AudioFrame]:
        import av

        try:
            for packet in self._container.demux(self._track):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self._note_damage(0)
        except (av.FFmpegError, OSError):
            self._note_damage(0)

    def _note_damage(self, seconds: float) -> None:
        start = self.gaps.pop().start if self.gaps and self.seconds_read - self.gaps[-1].end < 2 else self.seconds_read
        self.gaps.append(Gap(round(start, 2), round(self.seconds_read + seconds, 2), "damaged"))


def check_length(name: str, seconds: float) -> None:
    if seconds > LONGEST_HOURS * 3600 + 1:
        raise CuecardError(f"{name} is over {LONGEST_HOURS} hours long. Split it into shorter sessions.")


@contextmanager
def open_recording(path: Path) -> Iterator[Recording]:
    """Open this one file and nothing else: no address, and nothing that a playlist names."""
    with open_file(path) as file, read_recording(file, quoted(path)) as recording:
        yield recording


@contextmanager
def read_recording(file: IO[bytes], name: str) -> Iterator[Recording]:
    import av

    try:
        # FFmpeg is handed the bytes and allowed no protocol, so it cannot follow a reference.
        container = av.open(file, "r", container_options={"protocol_whitelist": "none"}, metadata_errors="ignore")
    except (av.FFmpegError, OSError) as error:
        raise NotSound(
            f"{name} is not audio or video that can be read: it is damaged, or of another kind. {_CHOOSE_A_RECORDING}"
        ) from error
    with container:
        track = container.streams.best("audio")
        if not isinstance(track, av.AudioStream):
            raise CuecardError(f"{name} has no sound track. {_CHOOSE_A_RECORDING}")
        yield Recording(name, container, track)


def quoted(path: Path) -> str:
    return repr(path.name or str(path))


def open_file(path: Path) -> IO[bytes]:
    name = quoted(path)
    if str(path).lower().startswith(("http:", "https:")):
        raise CuecardError("Recordings are read from this machine only. Download the file, then give its path.")
    try:
        file = path.expanduser()
        found = file.stat()
        if stat.S_ISDIR(found.st_mode):
            raise CuecardError(f"{name} is a folder. {_CHOOSE_A_RECORDING}")
        if not stat.S_ISREG(found.st_mode):
            raise CuecardError(f"{name} is not a saved file. {_CHOOSE_A_RECORDING}")
        if not found.st_size:
            raise CuecardError(f"{name} is empty. Record or export it again.")
        if found.st_size > LARGEST_GB * 10**9:
            raise CuecardError(f"{name} is over {LARGEST_GB} GB. Export its sound alone, as M4A or MP3.")
        return file.open("rb")
    except PermissionError as error:
        raise CuecardError(f"You may not read {name}. Change its permissions, or use a copy.") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise CuecardError(f"There is no file at {str(path)[:200]!r}. Check the path and try again.") from error
