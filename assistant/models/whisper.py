"""Whisper on CTranslate2, and the voice detector that keeps silence and noise away from it."""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.models.fetch import ensure_model
from assistant.models.whisper_conversion import FILES, convert_whisper
from assistant.progress import Progress

# onnxruntime reads this once, when it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

SIZES = ("tiny", "base", "small")

_SAMPLE_RATE = 16_000
_WINDOW_SECONDS = 30
_FEWEST_FRAMES = 20  # that words can be aligned with
# A worker to a core is quicker than one worker on all cores, but each has its own working memory.
_MOST_WORKERS = 4
_MOST_CLIPS = 4  # in hand at once, at about 200 MB each
# Encoding half of Whisper's 30 s window takes well under half the time. A third of it costs accuracy.
_SHORT_WINDOW_SECONDS = 15
_SHORT_CLIP_SECONDS = 13
# Faster than anyone speaks: a reading that gets this long is looping.
_MAX_TOKENS_A_SECOND = 8
# Whisper's own marks of a failed reading.
_MIN_LOG_PROBABILITY = -1.0
_MAX_COMPRESSION = 2.4
_MAX_NO_SPEECH = 0.6
# The names share Whisper's 448 tokens with what it writes.
_MAX_NAME_TOKENS = 150


class Word(NamedTuple):
    text: str  # with the space before it and the punctuation after it
    start: float
    end: float
    confidence: float


class Whisper:
    """Reads up to 30 s of speech, given as 16 kHz mono samples. `workers` threads may read at once."""

    # Words are timed one by one, so speech from any distance apart can be read together.
    longest_pause = math.inf

    def __init__(self, folder: Path, workers: int = 1, *, hurried: bool = False) -> None:
        from faster_whisper import WhisperModel

        self.workers = workers
        self._hurried = hurried  # somebody is waiting for each clip
        self.batch = min(3, _MOST_CLIPS // workers)
        threads = math.ceil(cores() / workers)
        self._model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=threads, num_workers=workers)
        self._tokenizer = self._tokenizer_for("en")

    def read(self, clips: Sequence[NDArray[np.float32]], names: Sequence[str], language: str) -> list[list[Word]]:
        """Each clip's words with their times. Whisper can skip or stop early, which shows as time without words."""
        short = self._hurried and max(map(len, clips)) <= _SHORT_CLIP_SECONDS * _SAMPLE_RATE
        return self._read(clips, names, language, _SHORT_WINDOW_SECONDS if short else _WINDOW_SECONDS)

    def _read(
        self, clips: Sequence[NDArray[np.float32]], names: Sequence[str], language: str, window: int
    ) -> list[list[Word]]:
        tokenizer = self._tokenizer_for(language)
        lengths = [len(clip) / _SAMPLE_RATE for clip in clips]
        # Encoding gains nothing from a batch, and would take memory for each clip. Writing gains much.
        encodings = [self._encode(clip, window) for clip in clips]
        written = self._write(encodings, tokenizer, self._hotwords(names), max(lengths), beam_size=1)
        readings = []
        for clip, encoded, seconds, (tokens, sound) in zip(clips, encodings, lengths, written, strict=True):
            if not sound:
                encoded = encoded if window == _WINDOW_SECONDS else self._encode(clip, _WINDOW_SECONDS)
                [(tokens, sound)] = self._write([encoded], tokenizer, None, seconds, beam_size=2)
            readings.append(self._timed(encoded, tokenizer, tokens, seconds, sound))
        return readings

    def _encode(self, samples: NDArray[np.float32], seconds: int) -> Any:
        window = np.pad(samples, (0, max(0, seconds * _SAMPLE_RATE - len(samples))))[: seconds * _SAMPLE_RATE]
        return self._model.encode(self._model.feature_extractor(window, padding=0))

    def _timed(self, encoded: Any, tokenizer: Any, tokens: list[int], seconds: float, sound: bool) -> list[Word]:
        if not _has_words(tokenizer.decode(tokens)):
            return []
        frames = max(int(seconds * self._model.frames_per_second), _FEWEST_FRAMES)
        (pieces,) = self._model.find_alignment(tokenizer, [tokens], encoded, frames)
        words: list[Word] = []
        opening = ""
        for piece in pieces:
            text, start, end = opening + piece["word"], float(piece["start"]), float(piece["end"])
            opening = ""
            # A pause goes to the punctuation beside it, so that has no say in a word's time.
            if _has_words(text):
                words.append(Word(text, start, end, float(piece["probability"]) if sound else 0))
            elif words and not text.startswith(" "):
                words[-1] = words[-1]._replace(text=words[-1].text + text)
            else:
                opening = text
        return words

    def _write(
        self, encodings: Sequence[Any], tokenizer: Any, hotwords: str | None, seconds: float, beam_size: int
    ) -> Iterator[tuple[list[int], bool]]:
        """Each text's tokens, and whether the reading passes Whisper's own tests."""
        from faster_whisper.transcribe import get_compression_ratio, get_ctranslate2_storage

        # The timestamps are thrown away, but without them Whisper leaves out whole sentences.
        prompt = self._model.get_prompt(tokenizer, [], hotwords=hotwords)
        limit = 24 + int(2 * _MAX_TOKENS_A_SECOND * seconds)
        for result in self._model.model.generate(
            get_ctranslate2_storage(np.concatenate([np.asarray(encoded) for encoded in encodings])),
            [prompt] * len(encodings),
            beam_size=beam_size,
            max_length=min(2 * (len(prompt) + limit), self._model.max_length),
            return_scores=True,
            return_no_speech_prob=True,
        ):
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            unlikely = result.scores[0] < _MIN_LOG_PROBABILITY
            if unlikely and result.no_speech_prob > _MAX_NO_SPEECH:
                yield [], True
            else:
                yield tokens, not unlikely and get_compression_ratio(tokenizer.decode(tokens)) <= _MAX_COMPRESSION

    def _tokenizer_for(self, language: str) -> Any:
        from faster_whisper.tokenizer import Tokenizer

        return Tokenizer(self._model.hf_tokenizer, multilingual=True, task="transcribe", language=language)

    def words(self, samples: NDArray[np.float32], names: Sequence[str]) -> str:
        """The text alone, which for a short clip is much quicker."""
        quick = self._read_short(samples, names) if len(samples) <= _SHORT_CLIP_SECONDS * _SAMPLE_RATE else None
        return quick or "".join(word.text for word in self._read([samples], names, "en", _WINDOW_SECONDS)[0])

    def _read_short(self, samples: NDArray[np.float32], names: Sequence[str]) -> str | None:
        """Read from half a window; None if the reading is doubtful."""
        from faster_whisper.transcribe import get_compression_ratio

        encoded = self._encode(samples, _SHORT_WINDOW_SECONDS)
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


def open_whisper(size: str, progress: Progress, *, long: bool = False) -> Whisper:
    """One of `SIZES`, downloaded and converted on first use. For a `long` recording, it reads in parallel."""
    return Whisper(whisper_folder(size, progress), min(cores(), _MOST_WORKERS) if long else 1, hurried=not long)


def whisper_folder(size: str, progress: Progress) -> Path:
    return ensure_model(f"whisper-{size}", f"openai/whisper-{size}", FILES, convert_whisper, progress)


def languages() -> list[str]:
    from faster_whisper.tokenizer import _LANGUAGE_CODES

    # Cantonese came with a later Whisper than these.
    return [code for code in _LANGUAGE_CODES if code != "yue"]


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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
