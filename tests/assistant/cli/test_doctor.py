from assistant.folders import models_folder
from assistant.story_files import story_path


def problems(run):
    return {each["check"]: each["text"] for each in run.json[0]["checks"] if each["status"] == "problem"}


def test_a_new_machine_is_sound_and_nothing_is_downloaded(cuecard):
    run = cuecard("doctor", "--model", "builtin")
    assert run.status == 0 and "builtin is downloaded at first use" in run.out
    assert list(models_folder().iterdir()) == []


def test_each_fault_is_named_with_its_remedy_and_hides_no_other(cuecard, start_story, configure, monkeypatch, tmp_path):
    start_story("sound")
    story_path("torn").write_bytes(torn := story_path("sound").read_bytes()[:-4096] + b"\xff" * 4096)
    configure("modle = 'none'")
    for model in ("whisper-tiny", "all-MiniLM-L6-v2"):
        (models_folder() / model).mkdir()
    run = cuecard("doctor", "--json")
    found = problems(run)
    assert run.status == 1 and list(found) == ["config", "story torn", "search models", "speech model"]
    assert "Correct modle" in found["config"] and "Restore it from a backup" in found["story torn"]
    assert "Delete its folder" in found["speech model"] and story_path("torn").read_bytes() == torn
    (tmp_path / "file").touch()
    monkeypatch.setenv("CUECARD_HOME", str(tmp_path / "file" / "stories"))
    assert "set CUECARD_HOME" in problems(cuecard("doctor", "--json"))["stories folder"]


def test_a_chosen_server_is_tried(cuecard, wire):
    assert "toy answered in" in cuecard("doctor", "--model", f"ollama:toy@{wire.url}").out
    wire.replies = [wire.fails(404, "model not found")]
    assert "ollama pull" in problems(cuecard("doctor", "--json", "--model", f"ollama:toy@{wire.url}"))["chat model"]


def test_help_gives_a_flag_no_type(cuecard):
    shown = cuecard("play", "--help").out
    assert "--auto" in shown and "<bool>" not in shown
