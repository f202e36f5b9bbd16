"""Cut a line into its sentences, each with its own stretch of sound, because any of them may be somebody else's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from assistant.models.voice_encoder import FRAMES_A_SECOND, Floats, spectrum
from assistant.speech.audio import SAMPLE_RATE, Samples
from assistant.speech.lines import SpokenLine

_SENTENCE_END = re.compile(r"(?<=[.!?…])(?<!\b[A-Z]\.)(?<!\b[DM][rs]\.)(?<!\bMrs\.)\s+|(?<=[。！？])(?=\w)")
# Whisper's lines are far shorter. This bounds the memory if a server's are not.
_LONGEST_LINE_SECONDS = 120
_QUIET = 0.02
_SNAP_FRAMES = 40


@dataclass(frozen=True)
class Piece:
    line: int  # its place among the lines
    characters: slice  # of that line's text
    start: float
    end: float


def hear_pieces(blocks: Iterable[Samples], lines: Sequence[SpokenLine]) -> Iterator[tuple[Piece, Floats]]:
    """Each piece of each timed line with the spectrum of its speech, in order of time."""
    timed = [(line.start, line.end, row) for row, line in enumerate(lines) if line.start is not None and line.end]
    stream = iter(blocks)
    held: Samples = np.zeros(0, np.float32)
    offset = 0
    for start, end, row in sorted(timed):
        first = max(int(start * SAMPLE_RATE), 0)
        last = int(min(end, start + _LONGEST_LINE_SECONDS) * SAMPLE_RATE)
        while offset + len(held) < last and (block := next(stream, None)) is not None:
            passed = min(first - offset, len(held))
            held, offset = np.concatenate([held[passed:], block]), offset + passed
        if last > first and (samples := held[first - offset : last - offset]).any():
            yield from _pieces(row, lines[row].text, start, end, spectrum(samples))


def voiced(frames: Floats) -> NDArray[np.bool_]:
    """Which frames are speech, in a stretch that is known to hold some."""
    power = _smoothed(frames[:, 1:].sum(axis=1), 5)
    floor, loud = np.percentile(power, [5, 90])
    return _smoothed(power >= min(max(_QUIET * loud, 2 * floor), loud), 11) > 0


def _pieces(row: int, text: str, start: float, end: float, frames: Floats) -> Iterator[tuple[Piece, Floats]]:
    """Whisper times no words, so a sentence is taken to last in proportion to its letters, and to end at a lull."""
    speech = voiced(frames)
    spoken = np.cumsum(speech) / speech.sum()
    loudness = np.log(_smoothed(frames[:, 1:].sum(axis=1), 15) + 1e-12)
    cuts = [(0, 0)]
    for found in _SENTENCE_END.finditer(text.rstrip()):
        astray = np.abs(spoken - found.end() / len(text)) * speech.sum()
        frame = int(np.argmin(loudness + (astray / _SNAP_FRAMES) ** 2))
        if speech[cuts[-1][1] : frame].any() and speech[frame:].any():
            cuts.append((found.end(), frame))
    for (first, opens), (last, closes) in pairwise([*cuts, (len(text), len(frames))]):
        until = end if closes == len(frames) else round(start + closes / FRAMES_A_SECOND, 2)
        since = round(start + opens / FRAMES_A_SECOND, 2) if opens else start
        yield Piece(row, slice(first, last), since, until), frames[opens:closes][speech[opens:closes]]


def _smoothed(values: NDArray[np.generic], width: int) -> NDArray[np.float64]:
    return np.convolve(np.pad(values.astype(float), width // 2, "edge"), np.ones(width) / width, "valid")
