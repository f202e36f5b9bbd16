import shutil
import zipfile

import numpy as np
import pytest

from assistant import CuecardError, Story
from assistant.recordings import sources
from assistant.recordings.adding import part_origin
from assistant.recordings.speech.parts import open_part
from assistant.recordings.speech.wav import as_wav
from memory.sources import NewLine


def tone(path, pitch):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(as_wav((np.sin(np.arange(32000) / pitch) * 9000).astype("<i2").tobytes()))
    return path


@pytest.fixture(params=["one microphone", "tracks"])
def sound(request, tmp_path):
    if request.param == "one microphone":
        return tone(tmp_path / "night.wav", 5)
    tone(tmp_path / "night" / "Ann.wav", 5)
    return tone(tmp_path / "night" / "Ben.wav", 7).parent


@pytest.fixture
def story(sound):
    with Story.open_or_start("tale") as story:
        origin = {"parts": [part_origin(open_part(sound), 0)]}
        story._file.add_source("the night", "session", "night", [NewLine("Ann", "Hello.", 0.5, 1)], origin=origin)
        yield story


def test_moved_sound_is_attached_again_and_other_sound_is_refused(story, sound, cuecard, tmp_path):
    heard = sources.sound_of_lines(story._context, "the night", 1, 1)
    moved = sound.rename(tmp_path / f"new name{sound.suffix}")
    with pytest.raises(CuecardError, match="Attach it again"):
        sources.sound_of_lines(story._context, "the night", 1, 1)
    assert "not the sound" in cuecard("do", "tale", "attach", "the night", tone(tmp_path / "other.wav", 9)).err
    assert cuecard("do", "tale", "attach", "the night", moved).status == 0
    assert sources.sound_of_lines(story._context, "the night", 1, 1) == heard


def test_an_export_with_sound_imports_as_a_story_that_plays_it(story, sound, cuecard, tmp_path):
    heard = sources.sound_of_lines(story._context, "the night", 1, 1)
    cuecard("export", "tale", "--format", "json", "--sound", "--output", tmp_path / "tale.zip")
    shutil.rmtree(sound) if sound.is_dir() else sound.unlink()
    with Story.restore(tmp_path / "tale.zip", "copy") as copy:
        assert sources.sound_of_lines(copy._context, "the night", 1, 1) == heard


def test_no_players_export_has_sound(story, tmp_path):
    for format in ("json", "obsidian"):
        with pytest.raises(CuecardError, match="secrets and all"):
            story.export(format, tmp_path / "tale.zip", players=True, sound=True)


def test_a_zip_with_damaged_sound_imports_nothing(story, tmp_path):
    path = story.export("json", tmp_path / "tale.zip", sound=True)
    with zipfile.ZipFile(path) as archive:
        at = archive.infolist()[-1].header_offset + 1000
    path.write_bytes(path.read_bytes()[:at] + b"spoilt" + path.read_bytes()[at + 6 :])
    with pytest.raises(CuecardError, match="damaged"):
        Story.restore(path, "copy")
    assert not Story.exists("copy") and not list(story._file.path.parent.glob("copy*/*"))
