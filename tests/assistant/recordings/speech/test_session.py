import shutil
from dataclasses import replace

import pytest

from assistant import Story
from assistant.folders import stories_folder
from assistant.story_files import story_path
from memory.story_file import StoryFile


def kept(name):
    with StoryFile.open(story_path("tale")) as file:
        return next(source for source in file.sources() if source.name == name), file.lines(name)


def test_tracks_are_interleaved_by_time(cuecard, server, talk):
    talk("craig/1-ann.wav", 1, 20)
    folder = talk("craig/2-bo_1234.wav", 10).parent
    server.replies = ["One.", "Three.", "Two."]
    run = cuecard("transcribe", shutil.make_archive(folder, "zip", folder))
    assert [line.split(" ", 1)[1] for line in run.out.splitlines()] == ["ann: One.", "bo: Two.", "ann: Three."]


def test_parts_run_on_and_keep_what_is_needed_to_play_a_line(cuecard, server, talk):
    parts = talk("b.wav", 2, seconds=30), talk("a.wav", 5)
    (added,) = cuecard("add", "tale", *parts, parts[0], "--parts", "--json").json
    source, lines = kept(added["source"])
    assert [line.start for line in lines] == pytest.approx([2, 35], abs=0.6)
    where = [(part["offset"], part["tracks"][0]["path"]) for part in source.origin["parts"]]
    assert where == [(0, str(parts[0])), (30, str(parts[1]))]


def test_without_parts_each_file_is_a_session(cuecard, server, talk, tmp_path):
    (tmp_path / "chat.txt").write_text("Ann: Hello.\n")
    files = talk("a.wav", 5), tmp_path / "chat.txt"
    assert [each["source"] for each in cuecard("add", "tale", *files, "--json").json] == ["a", "chat"]
    heard, typed = cuecard("transcribe", *files, "--json").json[0]["lines"]
    assert (heard["session"], typed["session"], typed["speaker"], typed["text"]) == (1, 2, "Ann", "Hello.")


def test_the_same_sound_is_neither_added_nor_transcribed_again(cuecard, server, talk, tmp_path):
    talk("night/ann.wav", 1)
    folder, extra = talk("night/bo.wav", 5).parent, talk("extra.wav", 2)
    cuecard("add", "tale", folder, extra, "--parts")
    asked = len(server.requests)
    again = shutil.make_archive(tmp_path / "copy", "zip", folder), shutil.copy(extra, tmp_path / "other.wav")
    assert [(each["source"], each["new"]) for each in cuecard("add", "tale", *again, "--json").json] == [
        ("night", False)
    ] * 2
    assert "Leave that part out" in cuecard("add", "tale", extra, talk("new.wav", 3), "--parts").err
    assert len(server.requests) == asked


@pytest.mark.parametrize("torn", [False, True])
def test_a_stopped_transcription_carries_on_and_leaves_nothing_behind(cuecard, server, talk, torn):
    path = talk("a.wav", 1, 10, 20)
    server.replies = ["One.", "Two.", (500, {})]
    assert cuecard("add", "tale", path).status == 2
    if torn:
        latest = max(stories_folder().glob("*unfinished/*/*"), key=lambda entry: float(entry.stem))
        latest.write_bytes(latest.read_bytes()[:20])
    server.replies = ["Two.", "Three."] if torn else ["Three."]
    assert "Carrying on" in cuecard("add", "tale", path).err
    _, lines = kept("a")
    assert [line.text for line in lines] == ["One.", "Two.", "Three."]
    assert lines[2].start == pytest.approx(20, abs=0.6)
    assert not list(stories_folder().glob("*unfinished"))


def test_gaps_and_doubts_are_listed_and_kept(cuecard, server, talk):
    unsure = {"text": "Hm so.", "segments": [{"text": "Hm so.", "start": 0, "end": 2, "avg_logprob": -1.5}]}
    server.replies = [(200, unsure), ""]
    talk("night/ann.wav", 1, 10).with_name("bo.wav").write_bytes(b"")
    folder = talk("night/cy.wav", seconds=3).parent
    run = cuecard("add", "tale", folder)
    assert "(damaged, 'bo.wav')" in run.err and "(not understood, 'ann.wav')" in run.err
    assert "Doubtful lines: 1 at 0:00:0" in run.err
    (again,) = cuecard("add", "tale", folder, "--json").json
    assert ([gap["why"] for gap in again["gaps"]], again["doubtful"]) == (["damaged", "not understood"], [1])


def test_silence_is_sent_nowhere_and_adds_nothing(cuecard, server, talk):
    run = cuecard("add", "tale", talk("quiet.wav", seconds=20))
    assert run.status == 2 and "No speech was heard in 'quiet.wav'" in run.err
    assert server.requests == [] and not Story.exists("tale")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--language", "Klingon"], "one of these codes"),
        (["--speakers", "0"], "number of speakers"),
        (["--voice", "ann.wav"], "NAME=FILE"),
        (["--voice", "Ann=missing.wav"], "no file at"),
        (["missing.mp3"], "no file at"),
        (["--whisper", "huge"], "tiny, base, small"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_transcribed(cuecard, server, talk, flags, message):
    for command in (["transcribe"], ["add", "tale"]):
        run = cuecard(*command, talk("a.wav", 1), *flags)
        assert run.status == 2 and message in run.err
    assert server.requests == [] and not Story.exists("tale")


def test_public_cards_and_given_names_steer_and_secret_ones_do_not(cuecard, server, talk, tmp_path):
    for name, flags in (("Kaelith", []), ("Malgorath", ["--secret"])):
        (tmp_path / f"{name}.md").write_text(f"# {name}\n\nKeeps the ferry.")
        cuecard("add", "tale", tmp_path / f"{name}.md", "--notes", *flags)
    server.replies = ["I ask Kaylith about Drum Gar."]
    cuecard("add", "tale", talk("a.wav", 1), "--names", "Drumgar")
    assert server.requests[0]["prompt"] == b"Drumgar, Kaelith"
    assert kept("a")[1][0].text == "I ask Kaelith about Drumgar."


def test_the_next_session_follows_a_rename_until_the_name_is_struck(cuecard, server, talk):
    server.replies = ["We find Sheila."]
    cuecard("add", "tale", talk("one/1-xx_ann.wav", 1).parent)
    for change in ("Sheila = Shyla", "Shyla = Xiala", "xx_ann = Ann"):
        cuecard("do", "tale", "rename", change)
    cuecard("add", "tale", talk("two/1-xx_ann.wav", 2).parent)
    assert b"Xiala" in server.requests[-1]["prompt"] and b"Sh" not in server.requests[-1]["prompt"]
    assert [(line.speaker, line.text) for line in kept("two")[1]] == [("Ann", "We find Xiala.")]
    with Story.open("tale") as story:
        for name in ("one", "two"):
            story.strike_line(story.line(1, name).id)
    held = b"".join(file.read_bytes() for file in stories_folder().iterdir() if file.is_file()).lower()
    assert not any(name in held for name in (b"sheila", b"shyla", b"xiala"))


def test_naming_a_numbered_speaker_is_not_repeated_next_time(cuecard, tmp_path):
    for name in ("one", "two"):
        (tmp_path / f"{name}.txt").write_text(f"Speaker 1: Night {name}.\n")
    cuecard("add", "tale", tmp_path / "one.txt")
    cuecard("do", "tale", "rename", "Speaker 1 = Ann")
    cuecard("add", "tale", tmp_path / "two.txt")
    assert [kept(name)[1][0].speaker for name in ("one", "two")] == ["Ann", "Speaker 1"]


def test_voices_are_remembered_and_used_without_a_flag(cuecard, server, talk, monkeypatch):
    asked = []

    def label(path, lines, *, count, known, progress):
        asked.append((count, sorted(known)))
        return [replace(line, speaker="Speaker 1") for line in lines], {"Speaker 1": [0.0, 1.0]}

    monkeypatch.setattr("assistant.recordings.speech.session.label_speakers", label)
    monkeypatch.setattr("assistant.recordings.adding.voiceprint_of", lambda *_: [1.0, 0.0])
    cuecard("add", "tale", talk("a.wav", 1), "--speakers", "2", "--voice", f"Bo={talk('bo.wav', 3)}")
    cuecard("do", "tale", "rename", "Speaker 1 = Ann")
    cuecard("add", "tale", talk("b.wav", 2))
    assert asked == [(2, ["Bo"]), (None, ["Ann", "Bo"])]


def test_speakers_can_be_asked_for_afterwards_without_transcribing_again(cuecard, server, talk, monkeypatch):
    def label(path, lines, **_):
        return [replace(line, speaker=f"{path.stem} at {line.start // 10:.0f}") for line in lines], {}

    monkeypatch.setattr("assistant.recordings.adding.label_speakers", label)
    parts = talk("a.wav", 2, 15), talk("b.wav", 5)
    cuecard("add", "tale", *parts, "--parts")
    cuecard("do", "tale", "speakers", "1 = Ann")
    cuecard("add", "tale", *parts, "--parts", "--speakers", "2")
    assert [line.speaker for line in kept("a")[1]] == ["Ann", "a at 1", "b at 0"] and len(server.requests) == 3


def test_a_file_with_no_suffix_may_be_sound_or_text(cuecard, server, talk, tmp_path):
    (tmp_path / "chat").write_text("Ann: Hello.\n")
    lines = cuecard("transcribe", talk("blob", 1), tmp_path / "chat", "--json").json[0]["lines"]
    assert [line["text"] for line in lines] == ["I kick the door open.", "Hello."]
