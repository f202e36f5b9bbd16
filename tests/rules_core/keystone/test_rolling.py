import pytest

DIE = "extra_die"


def test_without_an_aptitude_the_pool_is_one_die_that_succeeds_on_eight(scene):
    story = scene(DIE)
    story.play(8, aptitude="none")
    assert story.result == "minimum"
    story.play(7, aptitude="none")
    assert story.result == "unsatisfactory"


@pytest.mark.parametrize(
    ("faces", "threshold", "result", "grade", "fiction_dice", "stress", "setbacks"),
    [
        ((9, 2, 2, 2), 1, "minimum", "success", 0, 0, 0),
        ((9, 9, 2, 2), 1, "optimal", "success", 1, 0, 0),
        ((9, 9, 9, 9), 1, "exceptional", "success", 2, 0, 0),
        ((9, 9, 9, 2), 3, "minimum", "success", 2, 0, 0),
        ((9, 9, 9, 9), 2, "exceptional", "success", 3, 0, 0),
        ((2, 2, 2, 2), 1, "unsatisfactory", "mixed", 0, 0, 1),
        ((9, 9, 2, 2), 3, "unsatisfactory", "mixed", 0, 0, 1),
        ((9, 2, 2, 2), 3, "debilitating", "mixed", 0, 1, 1),
        ((2, 2, 2, 2), 3, "failure", "failure", 0, 2, 1),
        ((2, 2, 2, 2), 4, "failure", "failure", 0, 2, 1),
    ],
)
def test_each_result_pays_and_costs(scene, faces, threshold, result, grade, fiction_dice, stress, setbacks):
    story = scene(DIE, DIE)
    (told,) = story.play(*faces, threshold=threshold)
    lead = story.actor()
    assert (story.result, told.grade) == (result, grade)
    assert (lead.fiction_dice, lead.stress, len(lead.setbacks)) == (fiction_dice, stress, setbacks)


def test_the_player_sets_a_threshold_of_at_least_one_and_sees_its_odds(scene):
    story = scene()
    story.do("declare", "c1", stakes="feat")
    assert story.pending.fields[0].options[0].note == "Minimum 30%, Unsatisfactory 70%"
    assert story.refuses("choose_threshold", threshold="0")
    assert story.refuses("choose_threshold", seat="director", threshold="1")


def test_only_a_threshold_raised_by_choice_pays(scene):
    story = scene(DIE, crippling=1)
    story.play(9, 9, 2, threshold=2)
    assert (story.result, story.actor().fiction_dice) == ("minimum", 0)
    story.play(9, 9, 9, threshold=3)
    assert story.actor().fiction_dice == 1


@pytest.mark.parametrize(("role", "dice"), [("minor-role", 1), ("opponent", 2), ("antagonist", 4)])
def test_foes_roll_a_fixed_pool_at_threshold_one_and_earn_nothing(scene, role, dice):
    story = scene(others=[role])
    story.play(*[9] * dice, by="c2")
    assert (story.trial.dice, story.trial.threshold, story.actor("c2").fiction_dice) == (dice, 1, 0)


def test_foes_take_no_stress(scene):
    story = scene()
    story.give("c2", crippling=2)
    story.play(2, 2, 2, 2, by="c2")
    assert (story.result, story.actor("c2").stress) == ("failure", 0)


def test_an_antagonists_sheet_may_set_its_pool(scene):
    story = scene(others=[])
    story.do("bring_in", story.enrol("antagonist", dice=6))
    story.play(*[2] * 6, by="c2")
    assert story.trial.dice == 6


def test_real_dice_are_typed_in_and_must_be_d10s(scene):
    story = scene(DIE, table={"dice": "table"})
    story.attempt()
    assert story.refuses("roll_trial", die1=11, die2=8, die3=1)
    story.do("roll_trial", die1=10, die2=8, die3=1)
    assert story.result == "optimal"


def test_a_result_is_bought_before_the_roll_and_earns_nothing(scene):
    story = scene(fiction_dice=2)
    story.play(threshold="buy")
    assert (story.result, story.actor().fiction_dice) == ("exceptional", 1)
    assert (story.state.twists, story.state.fixed) == (0, ())


def test_a_bad_roll_can_be_bought_off_with_its_stress_and_setback(scene):
    story = scene(fiction_dice=1)
    story.attempt(2, threshold=3)
    story.do("second_chance", answer="buy")
    story.finish()
    lead = story.actor()
    assert (story.result, lead.fiction_dice, lead.stress, lead.setbacks) == ("exceptional", 0, 0, ())


def test_a_met_threshold_is_not_for_sale(scene):
    story = scene(fiction_dice=1)
    story.attempt(8)
    assert story.refuses("second_chance", answer="buy")


def test_buying_takes_a_fiction_die(scene):
    story = scene()
    story.do("declare", "c1", stakes="feat")
    assert story.refuses("choose_threshold", threshold="buy")


def test_a_bought_result_fells_an_opponent(scene):
    story = scene(others=["opponent"], fiction_dice=1)
    story.play(at="c2", threshold="buy")
    assert story.wounds("c2") == {"mortal": 1}


def test_a_bought_result_that_fixes_a_fact_is_the_scenes_keystone(scene):
    story = scene(fiction_dice=2)
    story.do("declare", "c1", stakes="feat")
    story.do("choose_threshold", threshold="buy", fact="She built this lock.")
    assert (story.actor().fiction_dice, story.state.twists) == (1, 1)
    assert story.offer("fix_keystone", seat="w1") is None


def test_the_director_spends_the_rollers_stress_point_for_point(scene):
    story = scene(stress=5)
    story.attempt(9)
    assert story.pending.seat == "director"
    story.do("spend_stress", stress="2")
    assert (story.trial.difficulty, story.result, story.actor().stress) == (10, "unsatisfactory", 3)


@pytest.mark.parametrize(
    ("counts", "too_much"), [({"stress": 5}, "3"), ({"stress": 5, "critical": 1}, "2"), ({"stress": 1}, "2")]
)
def test_stress_that_is_lacking_or_would_be_wasted_is_refused(scene, counts, too_much):
    story = scene(**counts)
    story.attempt(9)
    assert story.choices("stress") == [str(points) for points in range(int(too_much))]
    assert story.refuses("spend_stress", stress=too_much)


def test_stress_has_no_maximum(scene):
    story = scene(stress=99)
    story.play(2, threshold=3)
    assert story.actor().stress == 101


def test_the_variant_swings_only_a_threshold_raised_by_choice(scene):
    story = scene(DIE, table={"variant": "yes"})
    story.play(9, 8, 1)
    assert story.trial.successes == 2
    story.play(10, 5, 5, threshold=2)
    assert story.trial.successes == 2
    story.give("c1", crippling=1)
    story.play(9, 8, 1, threshold=2)
    assert story.trial.successes == 2


def test_without_the_variant_ones_and_tens_are_plain_faces(scene):
    story = scene(DIE)
    story.play(9, 8, 1, threshold=2)
    assert story.result == "minimum"


@pytest.mark.parametrize("threshold", [1, 2])
def test_in_the_variant_every_shortfall_fails(scene, threshold):
    (told,) = scene(table={"variant": "yes"}).play(5, threshold=threshold)
    assert told.grade == "failure"
