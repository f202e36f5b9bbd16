import pytest

from assistant import CuecardError
from evals.turns import to_description


def at_an_outcome(story, seat):
    """Play until a person in this seat has a rolled outcome to write."""
    for _ in range(200):
        decision = story.pending()[0]
        if decision.purpose == "outcome" and decision.seat == seat and decision.results[0].grade != "unopposed":
            return story
        if decision.purpose == "describe" and decision.seat != "director":
            list(story.describe(decision, "I punch the nearest one"))
        else:
            list(story.delegate(decision))
    raise AssertionError("No outcome came up.")


def directed(start_story, game):
    return at_an_outcome(start_story(game=game, director="human"), "director")


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_three_different_suggestions_fit_the_open_roll_and_record_nothing(start_story, game):
    story = directed(start_story, game)
    version, grade = story.version, story.pending()[0].results[0].grade
    suggestions = story.suggest()
    assert len({each.text for each in suggestions}) == 3
    assert {each.result for each in suggestions} == {grade}
    assert story.version == version


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_a_suggestion_is_one_move_that_costs_its_price(start_story, game):
    story = directed(start_story, game)
    before = story.view()
    for number in range(3):
        suggestion = story.suggest()[number]
        happenings = list(story.take(suggestion))
        written = " ".join(each.text for each in happenings if each.line)
        assert set(suggestion.text.split()) <= set(written.split())
        assert {line.casefold() for line in suggestion.mechanics} <= {each.text.casefold() for each in happenings}
        story.undo()
        assert story.view() == before


def test_a_suggestion_for_an_older_story_is_refused(start_story):
    story = directed(start_story, "screenplay")
    first, second, _ = story.suggest()
    list(story.take(first))
    version = story.version
    with pytest.raises(CuecardError):
        list(story.take(second))
    assert story.version == version


def test_a_solo_writer_can_pick_the_outcome_of_an_attack(start_story):
    story = start_story()
    at_an_outcome(story, story.seat)
    chosen = story.suggest()[2]
    assert chosen.text in [each.text for each in story.take(chosen) if each.type == "outcome"]


def test_the_command_fits_a_given_result(start_story, cuecard):
    list(to_description(start_story()))
    (shown,) = cuecard("suggest", "demo", "Ida shoves the smugglers", "--result", "failure", "--json").json
    assert [(each["result"], each["cost"]) for each in shown["suggestions"]] == [("failure", {})] * 3
    assert len({each["text"] for each in shown["suggestions"]}) == 3
    refused = cuecard("suggest", "demo", "Ida shoves the smugglers", "--result", "great")
    assert refused.status == 2 and "Choose from" in refused.err
