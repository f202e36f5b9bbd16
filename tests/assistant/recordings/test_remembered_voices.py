from pathlib import Path

import pytest

from assistant import CuecardError, Story
from assistant.recordings.voices import enrol, known_voices, remember_voices
from memory.sources import NewLine

LOW, HIGH, MIDDLE = [1.0, 0.0], [0.0, 1.0], [0.6, 0.8]


@pytest.fixture
def story():
    with Story.open_or_start("demo") as story:
        yield story


def hear(story, session, prints):
    lines = [NewLine(name, f"Words of turn {turn}.") for turn in range(3) for name in prints]
    story._file.add_source(session, "session", session, lines)
    remember_voices(story._file, session, prints)


def test_voices_are_remembered_once_the_story_is_closed(story):
    hear(story, "one", {"Speaker 1": LOW, "Speaker 2": HIGH})
    with Story.open("demo") as again:
        assert known_voices(again._file) == {"Speaker 1": LOW, "Speaker 2": HIGH}


def test_a_voice_follows_relabelling_and_renaming(story):
    hear(story, "one", {"Speaker 1": LOW, "Speaker 2": HIGH})
    story.name_speakers({"Speaker 1": "Ann"})
    story.rename("Speaker 2", "Raj")
    assert known_voices(story._file) == {"Ann": LOW, "Raj": HIGH}


def test_one_corrected_or_struck_line_does_not_move_a_voice(story):
    hear(story, "one", {"Ann": LOW, "Raj": HIGH})
    story.set_speaker(1, 1, "Raj")
    story.strike_line(story.line(2, "one").id)
    assert known_voices(story._file) == {"Ann": LOW, "Raj": HIGH}


def test_merged_speakers_have_one_voice(story):
    hear(story, "one", {"Ann": LOW, "Speaker 1": HIGH})
    story.name_speakers({"Speaker 1": "ann"})
    assert known_voices(story._file) == {"Ann": pytest.approx([0.5**0.5] * 2)}


@pytest.mark.parametrize("session", ["one", "two"])
def test_naming_a_numbered_voice_in_either_session_names_it_for_the_next(story, session):
    hear(story, "one", {"Speaker 1": LOW})
    hear(story, "two", {"Speaker 1": LOW})
    story.name_speakers({"Speaker 1": "Ann"}, session)
    assert story.voices() == ["Ann"]


def test_a_number_that_was_freed_belongs_to_a_new_voice(story):
    hear(story, "one", {"Speaker 1": LOW})
    story.name_speakers({"Speaker 1": "Ann"})
    hear(story, "two", {"Speaker 1": HIGH})
    assert known_voices(story._file) == {"Ann": LOW, "Speaker 1": HIGH}


def test_correcting_a_guest_who_was_taken_for_a_regular_leaves_the_regular(story):
    hear(story, "one", {"Ann": LOW})
    hear(story, "two", {"Ann": MIDDLE})
    story.name_speakers({"Ann": "Bea"})
    assert known_voices(story._file) == {"Ann": LOW, "Bea": pytest.approx(MIDDLE)}


def test_a_voice_goes_with_its_session(story):
    hear(story, "one", {"Ann": LOW})
    story._file.remove_source("one")
    assert story.voices() == []


def test_a_sample_follows_a_rename_and_outlasts_a_strike(story):
    enrol(story._file, "Ann Lee", LOW)
    hear(story, "one", {"Raj": HIGH})
    story.rename("Ann", "Anne")
    story.strike_line(story.line(1, "one").id)
    assert known_voices(story._file) == {"Anne Lee": LOW, "Raj": HIGH}


def test_a_new_sample_replaces_the_last(story):
    enrol(story._file, "Ann", LOW)
    enrol(story._file, " ann ", HIGH)
    assert known_voices(story._file) == {"Ann": HIGH}


@pytest.mark.parametrize("name", ["", "12", "\x02@1\x03", "A" * 61])
def test_a_sample_needs_a_proper_name(story, name):
    with pytest.raises(CuecardError, match="name with a letter"):
        enrol(story._file, name, LOW)


def test_forgetting_leaves_no_print_in_the_file_and_changes_no_line(story):
    hear(story, "one", {"Ann": [0.123456789, 0.9], "Raj": HIGH})
    assert story.forget_voices("ann") == ["Ann"]
    assert story.voices() == ["Raj"]
    files = filter(Path.is_file, story._file.path.parent.rglob("*"))
    assert not any(b"0.123456789" in path.read_bytes() for path in files)
    assert story.forget_voices() == ["Raj"]
    assert [speaker.name for speaker in story.speakers()] == ["Ann", "Raj"]
