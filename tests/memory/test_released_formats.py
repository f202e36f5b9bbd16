"""Stories as released versions saved them. Never regenerate one: add a folder for each new format."""

import json
import shutil
from pathlib import Path

import pytest

from assistant import Story
from assistant.story_files import story_path
from memory.schema import FORMAT

FIXTURES = Path(__file__).parent.parent / "fixtures"
SAVED = sorted(FIXTURES.glob("format-*/*.cuecard"))


def contents(story):
    view = story.view("director")
    return {
        "events": story.version,
        "script": [[each.type, each.text if each.line else None] for each in story.script(seat="director")],
        "meters": {each.name: {meter.label: meter.value for meter in each.meters} for each in view.characters},
        "traits": {each.name: [[trait.name, trait.rating] for trait in each.traits] for each in view.characters},
        "pools": {pool.label: pool.value for pool in view.pools},
        "cards": [
            [card.name, card.owner, card.secret, [fact.text for fact in card.facts]] for card in story.cards("director")
        ],
        "sessions": {name: story.line(source=name).text for name in story.sessions()},
        "pending": [each.move for each in story.pending()],
    }


@pytest.fixture(params=SAVED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def saved(request):
    shutil.copy(request.param, story_path("old"))
    with Story.open("old") as story:
        yield story, json.loads(request.param.with_suffix(".json").read_text(encoding="utf-8"))


def test_every_format_has_a_story_of_each_game():
    assert {(path.parent.name, path.stem) for path in SAVED} == {
        (f"format-{number}", game) for number in range(1, FORMAT + 1) for game in ("screenplay", "keystone")
    }


def test_a_released_story_opens_whole(saved):
    story, expected = saved
    assert contents(story) == expected
    assert "The miller owes us." in [each.text for scene in story.recap().scenes for each in scene.summary]
    assert "lantern" in story.recall("brass lantern")[0].text


def test_a_released_story_can_be_played_on_and_undone(saved):
    story, expected = saved
    assert list(story.delegate(story.pending()[0]))
    story.undo()
    assert contents(story)["meters"] == expected["meters"]
