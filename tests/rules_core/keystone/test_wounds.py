import pytest

DIE = "extra_die"


@pytest.mark.parametrize(
    ("role", "ladder"),
    [
        ("protagonist", ["scratch", "crippling", "critical"]),
        ("antagonist", ["scratch", "crippling", "critical"]),
        ("co-protagonist", ["crippling", "critical", "mortal"]),
        ("opponent", ["crippling", "critical", "mortal"]),
        ("minor-role", ["mortal"] * 3),
    ],
)
@pytest.mark.parametrize("steps", range(3))
def test_the_victims_role_sets_the_lightest_wound_and_the_result_raises_it(scene, role, ladder, steps):
    story = scene(others=["antagonist", role])
    story.wound(steps, at="c3")
    assert story.wounds("c3") == {ladder[steps]: 1}


def test_an_attacker_may_hold_back_and_still_earns_the_fiction_dice(scene):
    story = scene(DIE)
    story.attempt(9, 9, 9, at="c2")
    story.do("escalate", steps="0")
    assert (story.wounds("c2"), story.actor().fiction_dice) == ({"scratch": 1}, 2)


def test_an_attack_that_falls_short_does_not_wound(scene):
    story = scene(DIE)
    (told,) = story.play(9, 2, 2, at="c2", threshold=2)
    assert (story.wounds("c2"), told.grade, len(story.actor().setbacks)) == ({}, "stalemate", 1)


def test_a_scratch_costs_a_die_through_the_next_ciak(scene):
    story = scene(DIE)
    story.wound(0)
    for dice in (2, 3):
        story.play(*[9] * dice)
        assert story.trial.dice == dice


def test_repeated_scratches_last_longer_but_cost_no_more(scene):
    story = scene(DIE, others=["antagonist"] * 2)
    story.do("pass", "c1")
    for foe in ("c2", "c3"):
        story.do("declare", foe, stakes="melee", target=["c1"], faces=[9, 2, 2, 2])
    story.finish()
    for dice in (2, 2, 3):
        story.play(*[9] * dice)
        assert story.trial.dice == dice


def test_an_empty_pool_rolls_one_die_at_a_higher_difficulty(scene):
    story = scene()
    story.wound(0)
    story.play(9)
    assert (story.trial.dice, story.trial.difficulty) == (1, 9)


@pytest.mark.parametrize("wounds", [1, 2, 3])
def test_each_crippling_wound_raises_the_lowest_threshold(scene, wounds):
    story = scene(crippling=wounds)
    story.play(9)
    assert story.trial.threshold == 1 + wounds


@pytest.mark.parametrize("wounds", [1, 2])
def test_each_critical_wound_raises_the_difficulty(scene, wounds):
    story = scene(critical=wounds)
    story.play(10)
    assert story.trial.difficulty == 8 + wounds


@pytest.mark.parametrize(
    ("held", "steps", "gained"),
    [({"crippling": 3}, 1, "critical"), ({"critical": 2}, 2, "mortal"), ({"crippling": 3, "critical": 2}, 1, "mortal")],
)
def test_a_wound_with_no_box_left_becomes_the_next_one_up(scene, held, steps, gained):
    story = scene(**held)
    story.wound(steps)
    assert story.wounds() == held | {gained: 1}


def test_two_critical_wounds_turn_mortal_at_the_end_of_the_scene(scene):
    story = scene(critical=2)
    story.cut()
    story.do("untreated", downgrade="no")
    story.do("decide_death", seat="w1", fate="down")
    assert story.wounds() == {"mortal": 1}


def test_two_stress_heals_two_critical_wounds_in_time_and_is_the_default(scene):
    story = scene(critical=2)
    story.cut()
    story.do("untreated")
    assert (story.wounds(), story.actor().stress) == ({}, 2)


def test_a_fiction_die_treats_one_of_two_critical_wounds_in_time(scene):
    story = scene(critical=2, fiction_dice=1)
    story.cut()
    story.do("untreated", downgrade="yes")
    assert (story.wounds(), len(story.actor().aggravatings)) == ({"critical": 1}, 1)


def test_a_felled_actors_trial_still_counts(scene):
    story = scene(others=["minor-role"])
    story.do("declare", "c1", stakes="melee", target=["c2"], faces=[9])
    story.do("choose_threshold")
    story.do("declare", "c2", stakes="melee", target=["c1"], faces=[9])
    story.finish()
    assert (story.wounds(), story.wounds("c2")) == ({"scratch": 1}, {"mortal": 1})


def test_a_fiction_die_makes_each_critical_wound_a_scratch_with_an_aggravating(scene):
    story = scene(fiction_dice=3)
    for _ in range(3):
        story.strike(2)
        story.do("take_wound", downgrade="yes", kind="difficulty", name="A bad knee")
        story.finish()
    assert (story.wounds(), story.actor().fiction_dice, len(story.actor().aggravatings)) == ({"scratch": 3}, 0, 3)


def test_only_a_fiction_die_downgrades_a_wound(scene):
    assert scene(critical=1).refuses("downgrade", "c1", "w1")


def test_an_aggravating_bites_whenever_there_is_a_scratch(scene):
    story = scene(DIE, critical=1, fiction_dice=1)
    story.do("downgrade", kind="difficulty")
    story.hold_back()
    story.hold_back()
    for _ in range(2):
        story.play(9, 2, 2)
        assert story.trial.difficulty == 9
    story.next_scene()
    story.play(9, 2, 2)
    assert story.trial.difficulty == 8
    story.wound(0)
    story.play(9, 2)
    assert story.trial.difficulty == 9
