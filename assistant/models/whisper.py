"""Whisper on CTranslate2, and the voice detector that keeps silence and noise away from it."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assistant.models.fetch import ensure_model
from assistant.models.whisper_conversion import FILES, convert_whisper
from assistant.progress import Progress

# onnxruntime reads this once, when it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

SIZES = ("tiny", "base", "small")

_SAMPLE_RATE = 16_000
# Encoding half of Whisper's 30 s window takes well under half the time. A third of it costs accuracy.
_SHORT_WINDOW_SECONDS = 15
_SHORT_CLIP_SECONDS = 13
# Faster than anyone speaks: a reading that gets this long is looping.
_MAX_TOKENS_A_SECOND = 8
# Whisper's own marks of a failed reading.
_MIN_LOG_PROBABILITY = -1.0
_MAX_COMPRESSION = 2.4
# The names share Whisper's 448 tokens with what it writes.
_MAX_NAME_TOKENS = 150


class Whisper:
    """Reads up to 30 s of English speech, given as 16 kHz mono samples."""

    def __init__(self, folder: Path) -> None:
        from faster_whisper import WhisperModel
        from faster_whisper.tokenizer import Tokenizer

        self._model = WhisperModel(str(folder), device="cpu", compute_type="int8")
        self._tokenizer = Tokenizer(self._model.hf_tokenizer, multilingual=True, task="transcribe", language="en")

    def timed_lines(self, samples: NDArray[np.float32], names: Sequence[str]) -> Iterator[tuple[str, float, float]]:
        """Each line's text, start and end."""
        segments, _ = self._model.transcribe(
            samples,
            language="en",
            beam_size=1,
            best_of=1,
            # Greedy. The warmer tries are made only when a reading loops or fails.
            temperature=(0.0, 0.2, 0.4),
            condition_on_previous_text=False,
            hotwords=self._hotwords(names),
        )
        for segment in segments:
            if _has_words(segment.text):
                yield segment.text.strip(), float(segment.start), float(segment.end)

    def words(self, samples: NDArray[np.float32], names: Sequence[str]) -> str:
        """The text alone, which for a short clip is much quicker."""
        quick = self._read_short(samples, names) if len(samples) <= _SHORT_CLIP_SECONDS * _SAMPLE_RATE else None
        return quick or " ".join(text for text, _, _ in self.timed_lines(samples, names))

    def _read_short(self, samples: NDArray[np.float32], names: Sequence[str]) -> str | None:
        """Read from half a window; None if the reading is doubtful."""
        from faster_whisper.transcribe import get_compression_ratio

        window = np.pad(samples, (0, _SHORT_WINDOW_SECONDS * _SAMPLE_RATE - len(samples)))
        encoded = self._model.encode(self._model.feature_extractor(window, padding=0))
        prompt = self._model.get_prompt(self._tokenizer, [], without_timestamps=True, hotwords=self._hotwords(names))
        limit = 12 + _MAX_TOKENS_A_SECOND * len(samples) // _SAMPLE_RATE
        # CTranslate2 writes at most half of max_length.
        max_length = min(2 * (len(prompt) + limit), self._model.max_length)
        (result,) = self._model.model.generate(
            encoded, [prompt], beam_size=1, max_length=max_length, return_scores=True
        )
        tokens = result.sequences_ids[0]
        text: str = self._tokenizer.decode(tokens).strip()
        looped = len(tokens) >= limit or get_compression_ratio(text) > _MAX_COMPRESSION
        return text if _has_words(text) and not looped and result.scores[0] >= _MIN_LOG_PROBABILITY else None

    def _hotwords(self, names: Sequence[str]) -> str | None:
        """A comma list of as many whole names as fit."""
        kept: list[str] = []
        room = _MAX_NAME_TOKENS
        for name in dict.fromkeys(" ".join(name.split()) for name in names):
            if name and name.isprintable() and (cost := len(self._tokenizer.encode(f" {name},"))) <= room:
                kept.append(name)
                room -= cost
        return ", ".join(kept) or None


def open_whisper(size: str, progress: Progress) -> Whisper:
    """One of `SIZES`, downloaded and converted on first use."""
    return Whisper(ensure_model(f"whisper-{size}", f"openai/whisper-{size}", FILES, convert_whisper, progress))


def speech_spans(samples: NDArray[np.float32], longest_seconds: float) -> list[tuple[int, int]]:
    """The first and last sample of each stretch of speech. The detector ships with faster-whisper: no download."""
    from faster_whisper.vad import VadOptions, get_speech_timestamps

    options = VadOptions(
        min_speech_duration_ms=100,
        max_speech_duration_s=longest_seconds,
        min_silence_duration_ms=600,
        speech_pad_ms=400,
    )
    return [(span["start"], span["end"]) for span in get_speech_timestamps(samples, options)]


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
