import pytest

from rules_core import evolve
from rules_core.events import read_event

TWO = {"writers": 2}


def purses(story):
    """The Fiction Dice and Stress of c1 and c2."""
    return [(story.actor(who).fiction_dice, story.actor(who).stress) for who in ("c1", "c2")]


def with_a_friend(scene, **counts):
    story = scene(table=TWO, **counts)
    story.give("c2", fiction_dice=1)
    return story


def test_the_end_of_a_scene_heals_every_scratch_and_one_crippling_wound(scene):
    story = scene(crippling=3, critical=1)
    story.wound(0)
    story.wound(0)
    story.cut()
    assert story.wounds() == {"crippling": 2, "critical": 1}


@pytest.mark.parametrize(
    ("pay", "left", "twists"),
    [("stress", [(1, 1), (1, 0)], 0), ("c1", [(0, 0), (1, 0)], 1), ("c2", [(1, 0), (0, 0)], 1)],
)
def test_stress_or_anyones_keystone_heals_every_crippling_wound(scene, pay, left, twists):
    story = with_a_friend(scene, crippling=3, fiction_dice=1)
    assert story.refuses("heal_crippling", "c1", "w1", pay=pay)
    story.cut()
    story.agreed("heal_crippling", pay=pay)
    assert (story.wounds(), purses(story), story.state.twists) == ({}, left, twists)


def test_healing_between_scenes_is_outside_the_cap_on_keystones(scene):
    story = scene(crippling=3, fiction_dice=2)
    story.fix()
    story.cut()
    story.do("heal_crippling", pay="c1")
    assert (story.wounds(), story.state.twists) == ({}, 2)


def test_a_rescued_actor_can_heal_their_critical_wounds_before_the_next_scene(scene):
    story = scene()
    story.fell()
    story.cut()
    story.do("last_hope", seat="director", pay="director", helper="stranger")
    story.do("heal_critical", pay="stress")
    story.open_scene()
    story.cut()
    assert (story.wounds(), story.actor().stress, story.pending.move) == ({}, 5, "frame_scene")


def felled_foe(scene):
    story = scene("extra_die", others=["opponent"])
    story.play(9, 9, 9, at="c2")
    return story


def test_a_foes_mortal_wound_lasts_until_the_director_fixes_a_keystone(scene):
    story = felled_foe(scene)
    story.end_episode()
    assert (story.wounds("c2"), story.choices("cast")) == ({"mortal": 1}, ["c1"])
    assert story.refuses("rescue_foe", "c2", "w1")
    story.do("rescue_foe", fact="His men carried him off.")
    assert (story.wounds("c2"), story.state.directors_keystones) == ({}, 1)


def test_a_cut_that_was_saved_before_that_rule_still_stands_a_foe_up(scene):
    assert evolve(felled_foe(scene).state, read_event("scene_struck", {})).actors["c2"].status == "active"


def test_a_critical_wound_that_is_not_paid_for_waits_for_the_end_of_the_episode(scene):
    story = scene(critical=1)
    story.cut()
    assert story.wounds() == {"critical": 1}
    story.end_episode()
    assert story.wounds() == {}


def still_critical(scene):
    story = with_a_friend(scene, fiction_dice=1)
    story.cut()
    story.give("c1", critical=2)
    story.end_episode()
    assert story.wounds() == {"critical": 1}
    return story


@pytest.mark.parametrize(
    ("pay", "bearer", "left"),
    [("stress", "c1", [(1, 2), (1, 0)]), ("c1", "c1", [(0, 1), (1, 0)]), ("stress", "c2", [(1, 0), (1, 2)])],
)
def test_two_stress_or_one_and_a_keystone_heal_every_critical_wound(scene, pay, bearer, left):
    story = still_critical(scene)
    story.agreed("heal_critical", pay=pay, bearer=bearer)
    assert (story.wounds(), purses(story)) == ({}, left)


@pytest.mark.parametrize(
    ("cost", "told"), [({"pay": "c2"}, "Actor 2 pays a Fiction Die"), ({"bearer": "c2"}, "Actor 2 takes the Stress")]
)
def test_a_player_is_asked_before_paying_for_anothers_recovery(scene, cost, told):
    story = still_critical(scene)
    story.do("heal_critical", **cost)
    assert (story.pending.move, story.pending.seat) == ("consent", "w2")
    assert told in story.pending.prompt
    story.do("consent", agree="no")
    assert (story.wounds(), purses(story)) == ({"critical": 1}, [(1, 0), (1, 0)])


def test_a_rescue_takes_a_keystone_two_stress_and_a_helpers_one_and_clears_only_the_mortal_wound(scene):
    story = with_a_friend(scene)
    story.fell(by="c3")
    story.cut()
    assert story.refuses("rescue", seat="w1", pay="c2", helper="c1")
    story.agreed("rescue", pay="c2", helper="c2")
    assert (story.wounds(), purses(story)) == ({"critical": 2}, [(0, 2), (0, 1)])


def test_a_helper_may_refuse_a_rescue(scene):
    story = with_a_friend(scene, fiction_dice=1)
    story.fell(by="c3")
    story.cut()
    story.do("rescue", seat="w1", pay="c1", helper="c2")
    story.do("consent", seat="w2", agree="no")
    assert (story.actor().status, purses(story)) == ("down", [(1, 0), (1, 0)])


def test_nobody_rescues_themselves(scene):
    story = scene(fiction_dice=3)
    story.fell()
    story.cut()
    assert story.refuses("rescue", seat="w1", pay="c1")
    assert story.refuses("downgrade", "c1", "w1")


def test_with_everyone_down_a_stranger_helps_for_one_more_stress(scene):
    story = scene()
    story.fell()
    story.cut()
    story.do("last_hope", seat="director", pay="director", helper="stranger")
    assert (story.actor().status, story.actor().stress, story.pending.move) == ("active", 3, "frame_scene")


def first_aid(story, *faces):
    story.do("first_aid", "c1", aptitude="a1", who="c2", faces=faces)
    story.do("choose_threshold")
    story.hold_back()
    story.finish()


def test_first_aid_heals_one_crippling_wound_once_a_scene_if_it_succeeds(scene):
    story = scene("extra_die", table=TWO)
    story.give("c2", crippling=3)
    first_aid(story, 2, 2, 2)
    assert story.wounds("c2") == {"crippling": 3}
    first_aid(story, 9, 9)
    assert story.wounds("c2") == {"crippling": 2}
    assert story.offer("first_aid") is None
    story.next_scene()
    assert story.offer("first_aid", "c1")


def test_first_aid_takes_a_helper_with_an_aptitude_or_item(scene):
    assert scene("extra_die", table=TWO, crippling=1).offer("first_aid") is None


def test_a_keystone_clears_an_aggravating(scene):
    story = scene(critical=1, fiction_dice=2)
    story.do("downgrade")
    story.cut()
    story.do("clear_aggravating", pay="c1")
    assert (story.actor().aggravatings, story.actor().fiction_dice) == ((), 0)


def test_all_stress_is_traded_for_a_cognitive_wound_at_the_end_of_an_episode(scene):
    story = scene(stress=7)
    story.cut()
    assert story.refuses("take_cognitive_wound", "c1", "w1", name="Vertigo")
    story.end_episode()
    assert story.actor().stress == 7
    story.do("take_cognitive_wound", name="Vertigo")
    assert (story.actor().stress, story.actor().cognitive_wounds) == (0, ("Vertigo",))


@pytest.mark.parametrize(("stress", "left"), [(1, 0), (2, 1), (5, 3), (8, 4)])
def test_giving_in_sheds_half_the_stress_and_at_least_one_in_each_action(scene, stress, left):
    story = scene(stress=1)
    assert story.offer("give_in") is None
    story.end_episode()
    story.do("take_cognitive_wound", name="Vertigo")
    story.give("c1", stress=stress)
    story.open_scene()
    story.do("give_in")
    assert story.actor().stress == left
    assert story.offer("give_in") is None
    story.hold_back()
    assert bool(story.offer("give_in")) == bool(left)
