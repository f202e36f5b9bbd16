"""Any local audio or video file, as a stream of 16 kHz mono blocks."""

from __future__ import annotations

import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
from numpy.typing import NDArray

from rules_core.errors import CuecardError

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream
    from av.container import InputContainer

SAMPLE_RATE = 16_000
Samples = NDArray[np.float32]

_CHOOSE_A_RECORDING = "Give the path of a recording, such as a WAV, MP3, M4A or MP4 file."


class Recording:
    """The main sound track of an open file. It can be read once."""

    def __init__(self, name: str, container: InputContainer, track: AudioStream) -> None:
        self.name = name
        self.damaged = False
        self.seconds_read = 0.0
        self._container = container
        self._track = track

    @property
    def stated_seconds(self) -> float | None:
        """The length that the file claims. Browsers' recordings claim none, and some MP3s only guess."""
        if self._track.duration and self._track.time_base:
            return float(self._track.duration * self._track.time_base)
        return self._container.duration / 1_000_000 if self._container.duration else None

    def blocks(self, seconds: float = 30) -> Iterator[Samples]:
        """Blocks of about this length, in order. Parts that cannot be decoded are skipped, and set `damaged`."""
        pieces: list[Samples] = []
        held = 0
        for piece in self._resampled():
            pieces.append(piece)
            held += len(piece)
            self.seconds_read += len(piece) / SAMPLE_RATE
            if held >= seconds * SAMPLE_RATE:
                yield np.concatenate(pieces)
                pieces, held = [], 0
        if pieces:
            yield np.concatenate(pieces)
        if not self.seconds_read:
            raise CuecardError(f"{self.name} holds no sound that can be read. Record or export it again.")

    def _resampled(self) -> Iterator[Samples]:
        import av

        # Joined files can change rate or channels midway, and a resampler takes only one kind of frame.
        for _, frames in groupby(self._frames(), lambda f: (f.sample_rate, f.layout.name, f.format.name)):
            resampler = av.AudioResampler(format="s16", layout="mono", rate=SAMPLE_RATE)
            for frame in chain(frames, [None]):
                for mono in resampler.resample(frame):
                    yield mono.to_ndarray()[0].astype(np.float32) / np.float32(32768)

    def _frames(self) -> Iterator[AudioFrame]:
        import av

        try:
            for packet in self._container.demux(self._track):
                try:
                    yield from packet.decode()
                except av.FFmpegError:
                    self.damaged = True
        except (av.FFmpegError, OSError):
            self.damaged = True


@contextmanager
def open_recording(path: Path) -> Iterator[Recording]:
    """Open this one file and nothing else: no address, and nothing that a playlist names."""
    import av

    name = repr(path.name or str(path))
    with ExitStack() as opened:
        file = opened.enter_context(_open_file(path, name))
        try:
            # FFmpeg is handed the bytes and allowed no protocol, so it cannot follow a reference.
            container = av.open(file, "r", container_options={"protocol_whitelist": "none"}, metadata_errors="ignore")
        except (av.FFmpegError, OSError) as error:
            raise CuecardError(f"{name} is not audio or video that can be read. {_CHOOSE_A_RECORDING}") from error
        opened.enter_context(container)
        track = container.streams.best("audio")
        if not isinstance(track, av.AudioStream):
            raise CuecardError(f"{name} has no sound track. {_CHOOSE_A_RECORDING}")
        yield Recording(name, container, track)


def _open_file(path: Path, name: str) -> BinaryIO:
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
        return file.open("rb")
    except PermissionError as error:
        raise CuecardError(f"You may not read {name}. Change its permissions, or use a copy.") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise CuecardError(f"There is no file at {str(path)[:200]!r}. Check the path and try again.") from error
