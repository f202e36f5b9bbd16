import io
import re
import wave
from pathlib import Path

import numpy as np

from assistant import Story
from assistant.folders import stories_folder
from assistant.recap.material import Material
from assistant.recordings.speech.audio import SAMPLE_RATE
from assistant.story_files import media_folder, story_path

MILL = Path(__file__).parents[2] / "fixtures" / "mill.txt"


def silence(seconds):
    return np.zeros(int(seconds * SAMPLE_RATE), np.float32)


def heard(table, count):
    return table.until(lambda held: len(held["story"]["transcript"]) >= count)["story"]


def kept_files():
    return [path.name for path in media_folder(story_path("demo")).rglob("*") if path.is_file()]


def test_a_transcript_is_recapped_and_no_copy_of_it_is_kept(table):
    table.create()
    table.add(MILL)
    assert table.finished()["sessions"] == ["mill"]
    about = table.get("/session", source="mill").json()
    assert "wolves" in str(about["recap"]) and about["cast"]["director"] == "Ann" and not about["sound"]
    assert kept_files() == []


def test_a_bad_file_says_what_to_do_and_adds_nothing(table, tmp_path):
    table.create()
    (tmp_path / "night.mp3").write_bytes(b"not sound" * 50)
    table.add(tmp_path / "night.mp3")
    assert "is not audio or video" in table.finished()["error"]
    assert table.story["sources"] == [] and kept_files() == []


def test_a_stop_only_delays_an_upload(table):
    table.create()
    table.add(MILL)
    table.stop()
    table.start()
    table.until(lambda held: held["story"]["sources"])
    assert [each["name"] for each in table.story["sources"]] == ["mill"]


def test_a_lines_sound_is_that_moment_of_its_recording(server, table, talk, speech):
    table.create()
    table.add(talk("night.wav", 40))
    table.finished()
    with wave.open(io.BytesIO(table.get("/session/sound", source="night", first=1, last=1).content)) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), "<i2") / 32768
    assert len(sound) < len(speech) + 3 * SAMPLE_RATE
    assert np.isclose((sound**2).sum(), (speech**2).sum(), rtol=0.02)
    assert table.http.delete("/api/stories/demo/session?source=night").is_success and kept_files() == []


def test_live_talk_brings_up_cards_warnings_and_who_is_left_out(server, table, speech):
    server.replies = ["Ida, Captain Orlov walks in."]
    table.begin("human", writers=["Ana", "Ben"])
    table.card("Captain Orlov", "Captain Orlov is dead.", secret="yes")
    table.sound("/listening/sound", np.concatenate([speech, silence(2)]), **table.post("/listening").json())
    story = heard(table, 1)
    assert [card["name"] for card in story["mentioned"]] == ["Captain Orlov"]
    assert "goes against the card Captain Orlov" in story["warnings"][0]
    assert [(each["player"], each["overlooked"]) for each in story["spotlight"]] == [("Ben", True), ("Ana", False)]
    assert b"Orlov" not in server.requests[0].get("prompt", b"")


def test_listening_survives_a_restart_and_sound_sent_twice_counts_once(server, table, speech):
    server.replies = ["We reach the mill.", "Wolves attack the mill."]
    table.create()
    place, piece = table.post("/listening").json(), np.concatenate([speech, silence(2)])
    for _ in range(2):
        table.sound("/listening/sound", piece, **place)
    heard(table, 1)
    table.stop()
    table.start()
    table.sound("/listening/sound", speech, take=place["take"], at=2 * len(piece)).raise_for_status()
    session = table.post("/listening/end").json()["session"]
    assert table.finished()["sessions"] == [session]
    with Story.open("demo") as story:
        first, second = story.lines(session)
    assert (first.text, second.text) == ("We reach the mill.", "Wolves attack the mill.")
    assert abs(second.start - first.start - len(piece) / SAMPLE_RATE) < 0.5


def test_only_the_latest_window_to_ask_has_the_microphone(server, table):
    table.create()
    first, second = (table.post("/listening").json() for _ in range(2))
    assert "Another window" in table.sound("/listening/sound", silence(1), **first).json()["error"]
    assert table.sound("/listening/sound", silence(1), **second).is_success


def test_a_session_of_silence_is_not_kept(server, table):
    table.create()
    table.sound("/listening/sound", silence(3), **table.post("/listening").json())
    assert "No speech was heard" in table.post("/listening/end").json()["error"]
    assert table.story["sources"] == [] and not list(stories_folder().rglob("*.wav"))


def test_a_bad_file_does_not_cost_the_others_their_turn_and_is_explained_in_the_pages_words(table, tmp_path):
    table.create()
    (tmp_path / "empty.txt").touch()
    (tmp_path / "lore.md").write_text("# The mill\n\nIt burned.\n")
    table.add(tmp_path / "empty.txt", MILL, tmp_path / "lore.md")
    job = table.finished()
    empty, lore = job["error"].splitlines()
    assert job["sessions"] == ["mill"] and "read empty.txt." in empty and "“Notes or lore”" in lore


def test_a_session_of_tracks_is_named_by_its_day(server, table, talk):
    table.create()
    table.add(talk("Zoë.wav", 1), talk("Ben.wav", 6), holds="tracks")
    [name] = table.finished()["sessions"]
    assert re.fullmatch(r"\d{4}-\d\d-\d\d tracks", name)
    assert {each["name"] for each in table.get("/session", source=name).json()["speakers"]} == {"Zoë", "Ben"}
    assert table.get("/session/sound", source=name, first=1, last=1).is_success


def test_a_stopped_job_is_cleared_away_before_its_story_can_be_renamed(table):
    table.create()
    table.add(MILL)
    [job] = table.until(lambda held: held["now"]["jobs"][0]["state"] != "waiting")["now"]["jobs"]
    table.http.delete(f"/api/stories/demo/jobs/{job['id']}")
    assert kept_files() == []
    assert table.post("/name", name="other").is_success
    table.create()
    table.add(MILL)
    assert table.finished()["state"] == "done"


def test_a_mark_is_kept_at_its_second_and_needs_a_session_that_is_being_listened_to(table, speech):
    table.create()
    assert "Nothing is being listened to" in table.post("/listening/mark").text
    table.sound("/listening/sound", silence(3), **table.post("/listening").json())
    for _ in range(2):
        table.post("/listening/mark").raise_for_status()
    with Story.open("demo") as story:
        assert Material(story._file, story.sessions()[0], "director").marks == [3]
