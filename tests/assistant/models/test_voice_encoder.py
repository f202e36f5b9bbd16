import subprocess
from pathlib import Path

import numpy as np
import pytest

from assistant import CuecardError
from assistant.folders import models_folder
from assistant.models.voice_encoder import open_voice_encoder, spectrum
from assistant.progress import quietly


def test_a_download_that_is_not_the_makers_file_is_thrown_away(monkeypatch):
    def pip(command, **options):
        (Path(command[command.index("--dest") + 1]) / "Resemblyzer-0.1.4-py3-none-any.whl").write_bytes(b"other")
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", pip)
    with pytest.raises(CuecardError, match="not the file that its maker published"):
        open_voice_encoder(quietly)
    assert not [*models_folder().rglob("*.whl"), *models_folder().rglob("*.npz")]


def test_a_failed_download_says_what_to_check(monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda command, **options: subprocess.CompletedProcess(command, 1))
    with pytest.raises(CuecardError, match="check your internet connection"):
        open_voice_encoder(quietly)


@pytest.mark.real_models
def test_a_clips_vector_does_not_depend_on_the_others_in_its_batch():
    encoder = open_voice_encoder(quietly)
    clips = [spectrum(np.sin(np.arange(length, dtype=np.float32) * 900 / length)) for length in (4000, 16000, 9000)]
    together = encoder.embed(clips)
    assert np.allclose(together, [encoder.embed([clip])[0] for clip in clips], atol=1e-4)
    assert np.allclose(np.linalg.norm(together, axis=1), 1)
    assert together[0] @ together[1] < 0.99
