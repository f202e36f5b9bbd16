import pytest

from rules_core import pending, view
from rules_core.errors import Refusal


def place(story):
    notes = view(story.state, "w1").notes
    return notes["Series"], notes["Episode"]


def test_scenes_make_episodes_and_episodes_make_series(scene):
    story = scene()
    story.next_scene()
    assert place(story) == ("1", "1")
    story.end_episode()
    assert place(story) == ("1", "2")
    story.do("end_series")
    assert place(story) == ("2", "1")


def test_an_episode_or_series_ends_between_scenes_and_only_once(scene):
    story = scene()
    assert story.refuses("end_episode")
    story.end_episode()
    assert story.refuses("end_episode")
    story.do("end_series")
    assert story.refuses("end_series")


@pytest.mark.parametrize("endings", [["end_series"], ["end_episode", "end_series"]])
def test_the_end_of_a_series_brings_one_episodes_rest(scene, endings):
    story = scene()
    story.cut()
    story.give("c1", critical=2)
    for ending in endings:
        story.do(ending)
    assert story.wounds() == {"critical": 1}


def test_the_directors_minimum_is_at_least_the_number_of_players(sitting):
    assert sitting(writers=3).state.options.minimum == 3
    with pytest.raises(Refusal):
        sitting(writers=3, minimum=2)


@pytest.mark.parametrize("fixed", [1, 2])
def test_a_director_short_of_the_minimum_is_reminded(scene, fixed):
    story = scene(table={"minimum": 2})
    for _ in range(fixed):
        story.fix("director")
    story.cut()
    before = story.state
    assert ("fixed 1 of the 2 Keystones" in story.do("end_episode")[0].tell(before)) == (fixed == 1)
    assert story.state.directors_keystones == 0


def test_the_credits_end_the_story(scene):
    story = scene()
    story.cut()
    story.do("end_story")
    assert (story.state.ended, pending(story.state)) == (True, [])
