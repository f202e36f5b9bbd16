import os
import subprocess
import sys
from pathlib import Path

import pytest

from assistant.folders import models_folder
from assistant.models.whisper import open_whisper
from assistant.progress import quietly

pytestmark = pytest.mark.real_models


def test_only_the_int8_model_is_kept():
    open_whisper("tiny", quietly)
    kept = [file for folder in models_folder().glob("whisper-tiny*") for file in folder.rglob("*")]
    assert 30e6 < sum(file.stat().st_size for file in kept) < 50e6


def test_once_converted_it_works_offline():
    open_whisper("tiny", quietly)
    code = (
        "import pathlib, sys; from assistant.recordings.speech.transcriber import Transcriber; "
        "print(Transcriber('tiny').say(pathlib.Path(sys.argv[1])))"
    )
    line = Path(__file__).parents[2] / "fixtures" / "spoken-line.ogg"
    offline = os.environ | {"HF_HUB_OFFLINE": "1"}
    assert "door" in subprocess.check_output([sys.executable, "-c", code, line], env=offline, text=True)
