"""Growth by maximum Stamina, and the promotion of extras."""

import pytest

from rules_core.errors import Refusal
from tests.rules_core.screenplay.skirmish import ratings


@pytest.fixture
def villain(sitting):
    def grown(over, *gains):
        story = sitting()
        story.enrol()
        story.enrol("supporting", stamina=7 + over)
        for gain in gains:
            story.do("grow", seat="director", gain=gain)
        return story

    return grown


@pytest.mark.parametrize(
    ("over", "picks", "rating"),
    [
        (4, 0, "d6/3/2"),
        (5, 1, "d8/5/3"),
        (9, 1, "d8/5/3"),
        (10, 2, "d8+1/5/3"),
        (15, 3, "d10+1/7/4"),
        (20, 4, "d10+2/7/4"),
        (25, 5, "d12+2/9/5"),
        (30, 6, "d12+3/9/5"),
        (35, 7, "d12+4/11/5"),
        (60, 7, "d12+4/11/5"),
    ],
)
def test_the_tiers_add_up_and_alternate_steps_with_flat_bonuses(villain, over, picks, rating):
    story = villain(over, *["p2"] * picks)
    assert (story.pending.move, ratings(story, "c2")) == ("set_scene", ["d8/5/3", rating])


@pytest.mark.parametrize(("over", "rating"), [(15, "d6/3/2"), (25, "d8/5/3")])
def test_a_new_potential_may_be_taken_at_fifteen_and_twenty_five(villain, over, rating):
    assert ratings(villain(over, *["p1"] * (over // 5 - 1), "new"), "c2")[2] == rating


@pytest.mark.parametrize("over", [5, 10, 20, 30, 35])
def test_no_other_tier_gives_a_new_potential(villain, over):
    story = villain(over, *["p1"] * (over // 5 - 1))
    with pytest.raises(Refusal):
        story.do("grow", gain="new")


def test_a_flat_bonus_does_not_raise_the_difficulty(villain):
    story = villain(10, "p2", "p1")
    story.open_scene()
    story.do("name_next", who="c1")
    story.do("describe", targets=["c2"], stakes="melee")
    story.do("call_roll")
    story.do("defend", potential="p1", faces=[4])
    assert story.state.roll.marks[0].difficulty == 5


def test_a_lead_grows_at_twenty_stamina(sitting):
    story = sitting()
    story.enrol()
    for _ in range(8):
        story.open_scene()
        story.do("cut")
        story.do("wrap", c1="motivated")
    for _ in range(5):
        assert story.pending.move == "set_scene"
        story.do("buy_stamina")
    story.do("grow", seat="w1", gain="p1")
    assert ratings(story, "c1") == ["d10/7/4", "d6/3/2", "d6/3/2"]


def test_a_group_gains_nothing_from_its_stamina(sitting):
    story = sitting()
    story.enrol(), story.enrol("extra", count=10)
    assert (story.pending.move, ratings(story, "c2")) == ("set_scene", ["d6/3/2"])


@pytest.mark.parametrize(("how", "ladder"), [("add", ["d6/3/2", "d8/5/3"]), ("raise", ["d8/5/3", "d6/3/2"])])
def test_a_promoted_extra_has_seven_stamina_two_slots_a_d8_and_a_d6(sitting, how, ladder):
    story = sitting()
    story.enrol(), story.enrol("extra")
    story.do("promote", potential="Haggler", how=how)
    risen = story.state.cast["c2"]
    assert (risen.type, risen.stamina, risen.most, risen.slots, ratings(story, "c2")) == ("supporting", 7, 7, 2, ladder)


@pytest.mark.parametrize(("count", "seat"), [(1, "w1"), (3, "director")])
def test_only_the_director_promotes_and_only_a_single_extra(sitting, count, seat):
    story = sitting()
    story.enrol(), story.enrol("extra", count=count)
    with pytest.raises(Refusal):
        story.do("promote", seat=seat, potential="Haggler")
