import shutil
import wave
import zipfile

import pytest

from assistant.recordings.speech.session import Session
from assistant.recordings.speech.tracks import find_tracks
from rules_core.errors import CuecardError


@pytest.fixture(params=["folder", "zip"])
def holding(request, talk, tmp_path):
    def make(*names):
        for name in names:
            talk(f"night/{name}", seconds=1)
        folder = tmp_path / "night"
        return folder if request.param == "folder" else tmp_path / shutil.make_archive(folder, "zip", folder)

    return make


@pytest.mark.parametrize(
    ("names", "speakers"),
    [
        (["10-cy_0.flac", "2-bob_1234.flac", "3.flac", "info.txt", "raw.dat"], {"cy", "bob", "Track 3"}),
        (["1-bob_1234.oga", "2-bob_5678.oga"], {"bob_1234", "bob_5678"}),
        (["1-ann.aac", "3-ann.aac"], {"ann"}),
        (["x_data/1-ann.flac", "x_data/2-bo.flac", "x.aup"], {"ann", "bo"}),
        (["Zoë K.WAV", "Bo.mp3", "._Bo.mp3", "__MACOSX/Bo.mp3"], {"Zoë K", "Bo"}),
        (["audioAnnLee11234567890.m4a", "audioBo21234567890.m4a"], {"AnnLee", "Bo"}),
        (["mic 1.wav", "mic 2.wav"], {"mic 1", "mic 2"}),
        (["session.m4a"], {None}),
    ],
)
def test_a_track_is_named_after_its_speaker(holding, names, speakers):
    assert {track.speaker for track in find_tracks(holding(*names))} == speakers


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["part1.mp3", "part2.mp3"], "parts of one session"),
        (["2026-01-05.mp3", "2026-01-12.mp3"], "parts of one session"),
        (["ann.wav", "ann.mp3"], "several formats"),
        (["all.m4a", "Audio Record/ann.m4a"], "several folders"),
        (["notes.txt"], "holds no recordings"),
        ([f"{number}-p{number}.wav" for number in range(41)], "over 40"),
    ],
)
def test_what_may_not_be_one_track_for_each_speaker_is_refused(holding, names, message):
    with pytest.raises(CuecardError, match=message):
        find_tracks(holding(*names))


def test_a_damaged_zip_is_named(talk, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "craig.zip", "w") as archive:
        archive.write(talk("ann.wav", 1), "1-ann.wav")
    whole = path.read_bytes()
    for damaged in (whole[:5000], whole[:50_000] + b"damage" + whole[50_006:]):
        path.write_bytes(damaged)
        with pytest.raises(CuecardError, match="zip' is damaged"):
            _ = Session([path]).parts


def test_a_zip_is_refused_by_its_unpacked_size_before_any_is_read(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "craig.zip", "w") as archive:
        archive.writestr("1-ann.wav", "")
        archive.infolist()[0].file_size = 21 * 10**9
    with pytest.raises(CuecardError, match="unpacks to over 20 GB"):
        find_tracks(path)


def test_a_recording_or_a_session_over_twelve_hours_is_refused(tmp_path):
    def hours(count):
        with wave.open(str(tmp_path / f"{count}.wav"), "wb") as file:
            file.setparams((1, 1, 10, 0, "NONE", ""))
            file.writeframes(bytes(count * 36_000))
        return tmp_path / f"{count}.wav"

    Session([hours(12)])
    for paths in ([hours(13)], [hours(6), hours(7)]):
        with pytest.raises(CuecardError, match="over 12 hours"):
            Session(paths)
