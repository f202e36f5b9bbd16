import os
import sys
from uuid import uuid4

import pytest

from assistant import Models, Story, folders
from assistant.folders import stories_folder
from assistant.host import uploads
from assistant.models.config import config_path, read_config
from assistant.recordings.speech.options import TranscriptionOptions
from assistant.recordings.speech.session import Session
from assistant.recordings.speech.wav import GrowingWav
from assistant.story_files import delete_story, media_folder, rename_story, story_names, story_path
from rules_core.errors import CuecardError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="They check POSIX modes")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    assert os.umask(before) == 0o022


def write(*names):
    for name in names:
        (path := stories_folder() / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text("words")


def open_to_others():
    home = stories_folder()
    return {str(path.relative_to(home)) for path in home.rglob("*") if path.stat().st_mode & 0o077}


def unfinished():
    return {path.parts[-3] for path in stories_folder().glob("*unfinished/*/*")}


@pytest.fixture
def stop_halfway(server, talk):
    def stop(story):
        server.replies = ["One.", (500, {})]
        with pytest.raises(CuecardError, match="500"):
            Session([talk("a.wav", 1, 10)], story).transcribe(Models(), TranscriptionOptions(), {})

    return stop


@pytest.mark.parametrize("use", [story_names, lambda: Story.exists("another")])
def test_existing_stories_become_private_and_nothing_else_does(use):
    home = stories_folder()
    home.chmod(0o755)
    write("a.cuecard", "a.cuecard-journal", "a.cuecard.media/k/live.wav", "a.cuecard.backups/format-1.cuecard")
    write("b.cuecard", "b.cuecard.index/chroma/data", f"uploads/{uuid4()}/a.wav", f"unfinished/{uuid4().hex}/0.json")
    write("a.md", "a.cuecard.pdf", "uploads/2024-01-01/photo.jpg")
    (home / "a.cuecard.media/link").symlink_to(home / "a.md")
    (home / "b.cuecard").chmod(0o444)
    use()
    theirs = {"a.md", "a.cuecard.pdf", "uploads", "uploads/2024-01-01", "uploads/2024-01-01/photo.jpg"}
    assert open_to_others() == {*theirs, "a.cuecard.media/link"}
    assert (home.stat().st_mode & 0o777, (home / "b.cuecard").stat().st_mode & 0o777) == (0o755, 0o400)


@pytest.mark.parametrize("exists", [False, True])
def test_cuecards_own_folder_is_private(exists, tmp_path, monkeypatch):
    monkeypatch.delenv("CUECARD_HOME")
    monkeypatch.setattr(folders.platformdirs, "user_data_path", lambda *_, **__: tmp_path / "cuecard")
    if exists:
        stories_folder().mkdir()
    Story.create("demo").close()
    assert stories_folder().stat().st_mode & 0o777 == 0o700


def test_a_story_that_is_copied_in_becomes_private_and_its_export_does_not(start_story):
    start_story().close()
    story_path("demo").chmod(0o644)
    with Story.open("demo") as story:
        story.export("markdown", stories_folder() / "demo.md")
    assert open_to_others() == {"demo.md"}


def test_sound_and_unfinished_transcripts_are_private_from_the_start(start_story, stop_halfway):
    start_story()
    story = story_path("demo")
    GrowingWav(media_folder(story) / "take" / "live.wav")
    stop_halfway(story)
    stop_halfway(None)
    assert unfinished() == {"demo.cuecard.unfinished", "unfinished"} and not open_to_others()


def test_an_existing_config_file_becomes_private(configure):
    configure('model = "none"')
    config_path().chmod(0o644)
    read_config()
    assert config_path().stat().st_mode & 0o777 == 0o600


def test_only_cuecards_own_uploads_are_cleared():
    write(f"uploads/{uuid4()}/a.wav", "uploads/2024-01-01/photo.jpg")
    for folder in folders.uploads_folder().iterdir():
        os.utime(folder, (0, 0))
    uploads.clear_abandoned()
    assert [each.name for each in folders.uploads_folder().iterdir()] == ["2024-01-01"]


def test_unfinished_transcripts_follow_a_rename_and_go_with_their_story(start_story, stop_halfway):
    for name in ("one", "two"):
        start_story(name).close()
        stop_halfway(story_path(name))
    write("new.cuecard.unfinished/left/0.json", f"unfinished/{uuid4().hex}/0.json")
    rename_story("one", "new")
    assert unfinished() == {"new.cuecard.unfinished", "two.cuecard.unfinished", "unfinished"}
    delete_story("new")
    assert unfinished() == {"two.cuecard.unfinished"}


@pytest.mark.parametrize("prefix", ["", "transcribe-"])
def test_a_story_takes_over_progress_that_was_tied_to_none(prefix, start_story, stop_halfway, server, talk):
    start_story()
    stop_halfway(None)
    (begun,) = folders.unfinished_folder().iterdir()
    begun.rename(begun.with_name(prefix + begun.name.removeprefix("transcribe-")))
    server.replies = ["Two."]
    heard = Session([talk("a.wav", 1, 10)], story_path("demo")).transcribe(Models(), TranscriptionOptions(), {})
    assert [line.text for line in heard.lines] == ["One.", "Two."] and unfinished() == {"demo.cuecard.unfinished"}


def test_no_transcript_is_kept_for_a_story_that_has_gone(server, talk):
    with pytest.raises(CuecardError, match="deleted or renamed"):
        Session([talk("a.wav", 1)], story_path("gone")).transcribe(Models(), TranscriptionOptions(), {})
    assert not unfinished()
