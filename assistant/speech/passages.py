"""Find the speech in a stream of sound, and pack it into passages that Whisper hears in one go."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from assistant.models.whisper import speech_spans
from assistant.speech.audio import SAMPLE_RATE, Samples

# Whisper hears 30 s at a time, and drops last words that touch the edge.
PASSAGE_SECONDS = 28


@dataclass(frozen=True)
class Utterance:
    """Speech between two pauses, and the second of the recording at which it starts."""

    start: float
    samples: Samples

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE


@dataclass(frozen=True)
class Passage:
    """Utterances that follow each other, with the silence between them taken out."""

    utterances: tuple[Utterance, ...]

    @property
    def samples(self) -> Samples:
        return np.concatenate([utterance.samples for utterance in self.utterances])

    def in_recording(self, start: float, end: float) -> tuple[float, float]:
        """Where a stretch of this passage lies in the recording."""
        # Whisper's times are loose: a line that barely crosses a join must not take in the silence cut there.
        slack = min(0.5, (end - start) / 2)
        return self._moment(start, start + slack), self._moment(end, end - slack)

    def _moment(self, second: float, inside: float) -> float:
        before = 0.0
        for utterance in self.utterances:
            if inside < before + utterance.seconds or utterance is self.utterances[-1]:
                break
            before += utterance.seconds
        return round(utterance.start + min(max(second - before, 0), utterance.seconds), 2)


def find_utterances(blocks: Iterable[Samples]) -> Iterator[Utterance]:
    """The speech in these blocks. It is cut at pauses, never at the edge of a block."""
    held: Samples = np.zeros(0, np.float32)
    offset = 0
    for block in chain(blocks, [None]):
        if block is not None:
            held = np.concatenate([held, block])
            if len(held) < 2 * PASSAGE_SECONDS * SAMPLE_RATE:
                continue
        # Speech in the last second may go on in the next block, so it waits for that.
        settled = len(held) if block is None else len(held) - SAMPLE_RATE
        for start, end in speech_spans(held, PASSAGE_SECONDS):
            if end > settled:
                settled = min(start, settled)
                break
            yield Utterance((offset + start) / SAMPLE_RATE, held[start:end].copy())
        held = held[settled:]
        offset += settled


def pack_passages(utterances: Iterable[Utterance]) -> Iterator[Passage]:
    """Fill each passage, because Whisper takes nearly as long over a short one."""
    packed: list[Utterance] = []
    for utterance in utterances:
        if packed and sum(earlier.seconds for earlier in packed) + utterance.seconds > PASSAGE_SECONDS:
            yield Passage(tuple(packed))
            packed = []
        packed.append(utterance)
    if packed:
        yield Passage(tuple(packed))
