import json
import subprocess
import sys
from pathlib import Path

import pytest

from assistant import Story
from assistant.recordings import sources

MILL = Path(__file__).parent.parent / "fixtures" / "mill.txt"
CUECARD = [sys.executable, "-c", "from assistant.cli.main import main; main()"]


def test_two_programs_playing_one_story_lose_nothing_that_either_was_shown(start_story):
    story = start_story()
    command = [*CUECARD, "play", "demo", "--auto", "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    programs = [subprocess.Popen(command, **pipes) for _ in range(2)]
    for program in programs:
        program.stdout.readline()
    for number, program in enumerate(programs):
        program.stdin.write("".join(f"I count to {number}{turn}.\n" for turn in range(5)))
        program.stdin.close()
    shown = [json.loads(line) for program in programs for line in program.stdout]
    for program in programs:
        with program:
            assert "Traceback" not in program.stderr.read()
        assert program.returncode == 0
    script = {each.event: each.text for each in story.script()}
    logged = [each for each in shown if "event" in each]
    assert logged and [each for each in logged if script.get(each["event"]) != each["text"]] == []


def test_cards_that_a_kill_kept_from_being_proposed_come_with_the_next_add(monkeypatch):
    def killed(*_, **__):
        raise KeyboardInterrupt

    with Story.open_or_start("demo") as story:
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
            patched.setattr(sources, "propose_cards", killed)
            story.add(MILL)
        assert (story.sessions(), story.cards()) == (["mill"], [])
        story.add(MILL)
        names, version = [card.name for card in story.cards()], story.version
        story.add(MILL)
        assert "Harrowmere" in names and story.version == version
