import re
import subprocess
import sys

import numpy as np
import pytest

from assistant import Models
from assistant.progress import quietly
from assistant.recordings.speech.audio import SAMPLE_RATE
from assistant.recordings.speech.options import TranscriptionOptions
from assistant.recordings.speech.session import Session
from assistant.recordings.speech.transcriber import Transcriber
from rules_core.errors import CuecardError

SAID = {"i", "kick", "the", "door", "open", "and", "grab", "lantern"}


def mostly_right(text):
    words = re.findall(r"\w+", text.lower())
    return len(SAID & set(words)) >= 6 and len(words) <= 12


def transcribe(path, progress=quietly, **listening):
    return Session([path]).transcribe(Models(progress=progress), TranscriptionOptions(**listening), {})


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(
        "assistant.recordings.speech.transcriber.open_whisper", lambda *_, **__: pytest.fail("Whisper was loaded")
    )


def test_an_unknown_size_names_the_known_ones():
    with pytest.raises(CuecardError, match="tiny, base, small"):
        Transcriber("huge")


@pytest.mark.parametrize("loudness", [0, 0.01, 0.2])
def test_silence_and_noise_give_no_words_and_load_no_model(no_model, save_wav, loudness):
    path = save_wav(np.random.default_rng(1).normal(0, loudness, 10 * SAMPLE_RATE))
    assert transcribe(path).lines == []
    with pytest.raises(CuecardError, match="No speech was heard"):
        Transcriber().say(path)


def test_a_spoken_line_is_at_most_two_minutes(no_model, save_wav, speech):
    with pytest.raises(CuecardError, match="over 2 minutes"):
        Transcriber().say(save_wav(np.resize(speech, 122 * SAMPLE_RATE)))


@pytest.mark.parametrize("module", ["assistant.recordings.speech.transcriber", "assistant.models.embedder"])
def test_importing_loads_no_model_library_and_turns_telemetry_off(module):
    code = (
        f"import os, sys; os.environ.pop('ORT_DISABLE_TELEMETRY', None); import {module}; "
        "heavy = {'av', 'faster_whisper', 'ctranslate2', 'onnxruntime', 'huggingface_hub'}; "
        "print(sorted(heavy & set(sys.modules)), os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[] 1"


@pytest.mark.real_models
def test_a_spoken_line_is_heard(spoken_line):
    assert mostly_right(Transcriber("tiny").say(spoken_line))


@pytest.mark.real_models
def test_any_number_of_names_leaves_room_for_the_line(spoken_line):
    names = ["", "x" * 5000, "Mara\nVoss", "bad\udcff", *(f"Guard {number}" for number in range(500))]
    assert "door" in Transcriber("tiny").say(spoken_line, names).lower()


@pytest.mark.real_models
def test_lines_keep_their_place_in_a_long_recording(save_wav, speech):
    gap = np.zeros(59 * SAMPLE_RATE, np.float32)
    steps = []
    lines = transcribe(save_wav(np.concatenate([gap, speech, gap])), steps.append).lines
    assert mostly_right(" ".join(line.text for line in lines))
    assert (lines[0].start, lines[-1].end) == pytest.approx((59, 61.5), abs=1)
    assert (steps[-1].unit, steps[-1].done) == ("seconds", pytest.approx(121, abs=1))
