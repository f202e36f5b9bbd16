import subprocess
import sys
from pathlib import Path

import pytest

from assistant import Story
from assistant.story_files import story_names

ATTACK = "I punch the smugglers."
SPOKEN = Path(__file__).parents[2] / "fixtures" / "spoken-line.ogg"


def version():
    with Story.open("demo") as story:
        return story.version


def auto(cuecard, *lines, name="demo", flags=()):
    return cuecard("play", name, "--auto", "--json", "--seed", 1, *flags, lines=lines)


def test_play_starts_after_one_question(cuecard):
    run = cuecard("play", "demo", lines=[""])
    assert run.status == 0
    assert "What does Ida Marsh do?" in run.out


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_a_description_gets_a_reading_and_an_outcome(cuecard, game):
    run = auto(cuecard, ATTACK, flags=["--game", game, "--treatment", "low-water"])
    types = [line["type"] for line in run.json]
    assert types.index("opening") < types.index("description") < types.index("reading") < types.index("outcome")
    assert "the smugglers" in run.texts("reading")[0]


def test_a_fight_runs_to_the_end_of_the_scene_and_on_to_the_next(cuecard):
    run = auto(cuecard, *[ATTACK] * 8)
    assert run.texts("scene_ended")
    assert run.texts("scene_set")[1].startswith("Scene 2")


def test_quitting_at_any_prompt_resumes_at_the_same_decision(cuecard):
    answers = ["", ATTACK, "1", "1", "1", "1", ATTACK, "1", "1", "1"]
    for answer in answers:
        left = cuecard("play", "demo", "--json", "--seed", 3, lines=[answer]).json[-1]
        assert left["type"] == "decision"
        assert cuecard("play", "demo", "--json").json == [left]


def test_undo_and_repeat_gives_the_same_roll(cuecard):
    run = auto(cuecard, ATTACK, "/undo", ATTACK)
    mine = [text for text in run.texts("rolled") if "Roll for Ida" in text]
    assert run.texts("undone") == [f"Taken back: {ATTACK}"]
    assert len(mine) == 2 and mine[0] == mine[1]


def test_a_corrected_reading_replaces_the_first(cuecard):
    auto(cuecard, ATTACK, "/fix stakes=none")
    with Story.open("demo") as story:
        script = [each.text for each in story.script()]
    assert script.count(ATTACK) == 1
    assert not any(text.startswith("Roll for Ida") for text in script)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("", "Type what your character does"),
        ("x" * 1_000_000, "Cut it to 4,000"),
        ("/reroll", "1 milestone"),
        ("/dance", "no such move"),
        ("/describe potential=flying I soar.", "choose from"),
        ("/fix stakes=none", "no reading to correct"),
        ("/say", "Give one"),
        ("/say nowhere.wav", "nowhere.wav"),
        (f"/say {__file__}", "test_play.py"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_one_line_and_changes_nothing(cuecard, line, advice):
    auto(cuecard)
    before = version()
    run = auto(cuecard, line)
    assert advice in run.err
    assert run.err.count("\n") == 1
    assert version() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ["play", "../escape"],
        ["play", "a\\b"],
        ["play", ""],
        ["play", "x" * 300],
        ["play", "demo", "--game", "chess"],
        ["play", "demo", "--treatment", "missing.toml"],
        ["play", "demo", "--model", "missing.gguf"],
        ["play", "demo", "--dice", "loaded"],
        ["show", "missing"],
        ["transcribe", "missing.wav"],
        ["odds", "screenplay", "d7", "--difficulty", "5"],
        ["odds", "screenplay", "d8", "--difficulty", "4"],
    ],
    ids=lambda arguments: " ".join(arguments)[:40],
)
def test_a_bad_command_is_one_line_with_status_2_and_no_story(cuecard, arguments):
    run = cuecard(*arguments)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert story_names() == []


def test_markup_in_a_description_stays_text(cuecard):
    line = "I paint [bold]{foe}[/red] on the wall."
    auto(cuecard, line)
    assert line in cuecard("play", "demo").out


def test_what_a_player_introduces_is_owned_recalled_and_found(cuecard):
    auto(cuecard, "I mutter that my brother Tomas drowned here.", "/cut")
    run = auto(cuecard, "I ask the keeper about Tomas.")
    assert "drowned" in run.texts("recalled")[0]
    hits = cuecard("recall", "demo", "who drowned?", "--json").json[0]["hits"]
    assert any(hit["card"] == "Tomas" and hit["owner"] == "You" and hit["first_line"] == 2 for hit in hits)


def test_show_gives_the_sheets_the_decision_and_the_length_of_the_log(cuecard):
    auto(cuecard)
    (shown,) = cuecard("show", "demo", "--json").json
    assert shown["characters"][0]["meters"] == [{"label": "Stamina", "value": 15, "most": 15}]
    assert shown["pending"][0]["move"] == "describe"
    assert shown["events"] == version()


def test_odds_are_exact(cuecard):
    assert cuecard("odds", "screenplay", "d8+1", "--difficulty", 5, "--json").json == [
        {"effective_even": 0.25, "effective_odd": 0.375, "ineffective_even": 0.25, "ineffective_odd": 0.125}
    ]


@pytest.mark.parametrize("arguments", [["--help"], ["show", "demo"]], ids=" ".join)
def test_quick_commands_import_no_model_library(cuecard, arguments):
    auto(cuecard)
    program = [sys.executable, "-X", "importtime", "-c", "from assistant.cli.main import main; main()", *arguments]
    imports = subprocess.run(program, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip().partition(".")[0] for line in imports.splitlines()}
    heavy = {"chromadb", "langchain_openai", "openai", "faster_whisper", "ctranslate2", "onnxruntime", "xllamacpp"}
    assert "typer" in imported
    assert not imported & {*heavy, "huggingface_hub", "av", "numpy"}


@pytest.mark.real_models
def test_a_spoken_line_is_played_and_recalled_on_real_models(cuecard):
    run = auto(cuecard, f"/say {SPOKEN}", "I tell them that my brother Tomas drowned here.")
    assert "door" in run.texts("description")[0]
    assert len(run.texts("outcome")) >= 2
    hits = cuecard("recall", "demo", "a sibling who died in the water", "--json").json[0]["hits"]
    assert "Tomas" in hits[0]["text"]
    assert "door" in cuecard("transcribe", SPOKEN, "--json").json[0]["lines"][0]["text"]
