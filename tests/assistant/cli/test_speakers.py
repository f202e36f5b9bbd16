import pytest

from assistant import Story
from assistant.recordings.voices import remember_voices
from memory.sources import NewLine

SAID = [
    NewLine("Speaker 1", "You reach the gate of Harrowmere, which is a town on stilts.", 3725.0, 3729.0),
    NewLine("Speaker 2", "I knock."),
    NewLine("Speaker 1", "Nobody comes."),
    NewLine("Speaker 3", "I climb the [bold]wall."),
]


@pytest.fixture(autouse=True)
def two_sessions():
    with Story.open_or_start("demo") as story:
        for session in ("night one", "night two"):
            story._file.add_source(session, "session", session, SAID)
        remember_voices(story._file, "night two", {"Speaker 1": [1.0, 0.0], "Speaker 2": [0.0, 1.0]})


def labels(session="night two"):
    with Story.open("demo") as story:
        return [story.line(number, session).speaker for number in range(1, 5)]


def test_each_speaker_is_listed_with_a_line_to_know_them_by(cuecard):
    out = cuecard("do", "demo", "speakers").out
    assert "Speaker 1: 2 lines" in out
    assert "on stilts.  [night two, line 1, at 1:02:05]" in out
    assert "[bold]wall" in out
    (listed,) = cuecard("do", "demo", "speakers", "Night One", "--json").json
    assert [(each["lines"], each["sample"]["number"]) for each in listed["speakers"]] == [(2, 1), (1, 2), (1, 4)]


def test_naming_changes_the_latest_session_only_and_search_follows(cuecard):
    assert "Changed 3 lines." in cuecard("do", "demo", "speakers speaker 1 = Ann, Speaker 2=Raj").out
    assert labels() == ["Ann", "Raj", "Ann", "Speaker 3"]
    assert labels("night one") == [line.speaker for line in SAID]
    assert "Raj: I knock." in cuecard("recall", "demo", "Raj").out


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("Speaker 3 = speaker 2", [1, 2, 1, 2]),
        ("Speaker 1 = Speaker 2, Speaker 2 = Speaker 1", [2, 1, 2, 3]),
        ("3 = Speaker 3", [1, 2, 3, 3]),
        ("lines 2-4 = Speaker 4", [1, 4, 4, 4]),
    ],
)
def test_speakers_merge_and_swap_and_lines_move(cuecard, typed, numbers):
    cuecard("do", "demo", "speakers", "night one", typed)
    assert labels("night one") == [f"Speaker {number}" for number in numbers]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("speakers night three", "no such session"),
        ("speakers Speaker 1 = Ann, Speaker 9 = Raj", "Nobody in that session"),
        ("speakers Speaker 1 =", "Say who is who"),
        ("speakers Speaker 1 = Ann Speaker 2 = Raj", "Say who is who"),
        ("speakers Speaker 1 = Ann, speaker 1 = Raj", "two names"),
        ("speakers Speaker 1 = 7", "name with a letter"),
        ("speakers 3-9 = Ann", "last line is 4"),
        ("speakers 3-2 = Ann", "last line is 4"),
        ("speakers 1 = Ann, 2 = Raj", "at a time"),
        ("voices forget Ann", "Speaker 1, Speaker 2"),
        ("voices erase", "/voices forget"),
    ],
)
def test_a_mistake_changes_nothing(cuecard, typed, message):
    run = cuecard("do", "demo", typed)
    assert (run.status, message in run.err) == (2, True)
    assert labels() == [line.speaker for line in SAID]


def test_voices_are_listed_and_forgotten(cuecard):
    assert "Forgotten: Speaker 2." in cuecard("do", "demo", "voices forget speaker 2").out
    assert cuecard("do", "demo", "voices", "--json").json == [{"type": "voices", "voices": ["Speaker 1"]}]
    cuecard("do", "demo", "voices forget")
    assert "none" in cuecard("do", "demo", "voices").out


def test_a_proposed_card_survives_relabelling_and_quotes_the_new_name(cuecard, tmp_path):
    path = tmp_path / "night.txt"
    path.write_text("Speaker 1: We sail for Harrowmere at dawn.\nSpeaker 2: Is it far to Harrowmere?\n" * 3)
    cuecard("add", "fresh", path)
    assert "Speaker 1" in cuecard("do", "fresh", "cards").out
    cuecard("do", "fresh", "speakers Speaker 1 = Ann")
    cards = cuecard("do", "fresh", "cards").out
    assert "Ann: We sail for Harrowmere" in cards
    assert "Speaker 1" not in cards


def test_a_writer_is_not_shown_a_secret_session(start_story):
    story = start_story("solo")
    story._file.add_source("open", "session", "a", SAID[:1])
    story._file.add_source("hidden", "session", "b", SAID, secret=True)
    assert story.sessions() == ["open"]
    assert [speaker.sample.source for speaker in story.speakers()] == ["open"]
