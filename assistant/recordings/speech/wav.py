"""16 kHz mono WAV: in memory, and as a file that grows while a microphone is on."""

import io
import wave
from pathlib import Path

import numpy as np

from assistant.private_files import make_private_folder, write_private
from assistant.recordings.speech.audio import SAMPLE_RATE, Samples

BYTES_A_SECOND = 2 * SAMPLE_RATE
_HEADER = 44


def as_wav(sound: bytes) -> bytes:
    """`sound` is 16-bit samples, little-endian."""
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(sound)
    return buffer.getvalue()


class GrowingWav:
    """It can be played at any moment, so a kill loses only the sound that had not arrived."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.exists():
            make_private_folder(path.parent)
            write_private(path, as_wav(b""))

    @property
    def size(self) -> int:
        """Bytes of sound."""
        return max(self.path.stat().st_size - _HEADER, 0) // 2 * 2

    def write(self, at: int, sound: bytes) -> None:
        with self.path.open("r+b") as file:
            file.seek(_HEADER + at)
            file.write(sound)
            size = file.seek(0, io.SEEK_END)
            for place, length in ((4, size - 8), (_HEADER - 4, size - _HEADER)):
                file.seek(place)
                file.write(length.to_bytes(4, "little"))

    def read(self, first: int, most: int) -> Samples:
        """Both count samples."""
        count = max(min(most, self.size // 2 - first), 0)
        return np.fromfile(self.path, "<i2", count, offset=_HEADER + 2 * first).astype(np.float32) / np.float32(32768)
