"""The recordings that the speech evals hear, and how what was heard is scored."""

import csv
import os
import re
import tempfile
import wave
from collections.abc import Iterable, Sequence
from pathlib import Path
from unittest.mock import patch

import numpy as np
from rapidfuzz.distance import Levenshtein

from assistant import Models
from assistant.recordings.speech.audio import SAMPLE_RATE, Samples, open_recording
from assistant.recordings.speech.options import TranscriptionOptions
from assistant.recordings.speech.session import Session
from evals import RUNS

FOLDER = RUNS / "speech"
PAUSE_SECONDS = 0.7


def librispeech(data: Path) -> tuple[Samples, str]:
    """The clips as one recording, and its text."""
    with (data / "librispeech" / "transcripts.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return joined(data / "librispeech" / row["file"] for row in rows), " ".join(row["text"] for row in rows)


def joined(clips: Iterable[Path]) -> Samples:
    pieces: list[Samples] = []
    for clip in clips:
        with open_recording(clip) as recording:
            pieces += [*recording.blocks(), np.zeros(int(PAUSE_SECONDS * SAMPLE_RATE), np.float32)]
    return np.concatenate(pieces)


def save(samples: Samples, path: Path, seconds: float | None = None) -> Path:
    """Given `seconds`, the sound is repeated to that length."""
    path.parent.mkdir(parents=True, exist_ok=True)
    total = int(seconds * SAMPLE_RATE) if seconds else len(samples)
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        for start in range(0, total, len(samples)):
            file.writeframes((samples[: total - start] * 32767).astype("<i2").tobytes())
    return path


def transcribed(path: Path, names: Sequence[str] = ()) -> str:
    """By the product's own path, from loading the model on, with nothing to resume from."""
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CUECARD_HOME=home):
        heard = Session([path]).transcribe(Models(whisper="small"), TranscriptionOptions(names), {})
    return "\n".join(line.text for line in heard.lines)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub("['’]", "", text.casefold()))


def word_error_rate(said: str, heard: str) -> float:
    return Levenshtein.distance(words_of(said), words_of(heard)) / len(words_of(said))
