"""What format 1 saved wrongly, or by its wording, is right once it is upgraded, from a file or from a JSON export."""

import shutil
from pathlib import Path

import pytest

from assistant import Models, Story
from assistant.narrator.plot import Plot
from assistant.story_files import story_path

SAVED = Path(__file__).parent.parent / "fixtures" / "format-1" / "upgraded"


@pytest.fixture(params=["cuecard", "json"])
def upgraded(request, monkeypatch):
    monkeypatch.setattr(Models, "embedder", None)

    def open_story(name):
        if request.param == "json":
            return Story.restore(SAVED / f"{name}.json", name)
        shutil.copy(SAVED / f"{name}.cuecard", story_path(name))
        return Story.open(name)

    return open_story


def untold(story):
    return [each.fact for each in Plot(story._context).untold(story.view("director"))]


def test_what_was_told_stays_told_whether_it_was_renamed_before_or_after(upgraded):
    """In format 1, a clue and an admission were told and then renamed, and then one more of each was told."""
    with upgraded("solo") as story:
        scene, crew = story.treatment.scenes[0], story.treatment.cast[0]
        told = [*(clue.fact for clue in scene.finds), *crew.says[:2]]
        assert "Primrose" in told[0] and "driftwood" in told[2]
        before = untold(story)
        assert not set(told) & set(before) and crew.says[2] in before
        assert story.rename("Primrose", "Petrel") and story.rename("driftwood", "flotsam")
        assert len(untold(story)) == len(before)


def test_an_outcome_is_the_directors_and_is_searched_as_theirs(upgraded):
    with upgraded("solo") as story:
        speakers = {line.id: line.speaker for line in story.lines()}
        script = story.script()
        assert {speakers[each.line] for each in script if each.type == "outcome" and each.seat == "director"} == {
            "Director"
        }
        assert speakers[next(each.line for each in script if each.type == "description")] == "Ida Marsh"
        outcome = next(each.line for each in script if each.type == "outcome")
        with story._file.database.read_transaction() as sql:
            query = "SELECT line FROM passages WHERE id IN (SELECT rowid FROM line_keywords WHERE name MATCH ?)"
            assert (outcome,) in sql.execute(query, ("Director",)).fetchall()
            assert (outcome,) not in sql.execute(query, ("Ida",)).fetchall()
        assert any("never been wet" in hit.text for hit in story.recall("What did the Director say was wet?"))


@pytest.mark.parametrize("secret", ["fleet", "forges", "poisoned", "reliquary", "turncoat"])
def test_secret_cards_and_notes_marked_notes_and_a_live_session_are_the_directors(upgraded, tmp_path, secret):
    with upgraded("directed") as story:
        assert secret in str(story.recall(secret, seat="director"))
        exported = story.export("markdown", tmp_path / "story.md").read_text(encoding="utf-8")
        sent = str([story.recall(secret, seat="w1"), story.cards("w1"), story.script(seat="w1"), exported])
        assert secret not in sent and "feeds the orphans" in sent


def test_a_writers_hidden_card_stays_theirs_and_a_live_session_can_be_shared(upgraded):
    with upgraded("directed") as story:
        assert next(card for card in story.cards("w1") if card.name == "The locket").secret
        assert "Orlov" not in str(story.cards("w1"))
        story.share("heard")
        assert "Orlov" in str(story.cards("w1"))
