import wave
from pathlib import Path

import numpy as np
import pytest

from assistant.speech.audio import SAMPLE_RATE, open_recording


@pytest.fixture
def spoken_line():
    """The words "I kick the door open and grab the lantern", synthesised with espeak-ng."""
    return Path(__file__).parents[2] / "fixtures" / "spoken-line.ogg"


@pytest.fixture
def speech(spoken_line):
    with open_recording(spoken_line) as recording:
        return np.concatenate(list(recording.blocks()))


@pytest.fixture
def save_wav(tmp_path):
    def save(samples, name="line.wav"):
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            file.writeframes((samples * 32767).astype("<i2").tobytes())
        return tmp_path / name

    return save
