import pytest

DIE = "extra_die"


def carrying(*benefits):
    return {"items": [{"name": "An item", "conditions": [{"name": "Fine", "benefit": each} for each in benefits]}]}


def test_an_aptitude_adds_a_die_and_so_does_each_extra_die_that_fits(scene):
    story = scene(DIE, DIE)
    for fitting, dice in [([], 2), (["a1.2"], 3), (["a1.1", "a1.2"], 4)]:
        story.play(*[9] * dice, conditions=fitting)
        assert story.trial.dice == dice


def test_a_condition_needs_its_aptitude(scene):
    assert scene(DIE).refuses("declare", "c1", stakes="feat", aptitude="none", conditions=["a1.1"])


@pytest.mark.parametrize(
    ("owned", "critical", "difficulty"),
    [(2, 0, 8), (3, 0, 7), (5, 0, 7), (6, 0, 6), (9, 0, 5), (12, 0, 5), (12, 1, 5), (12, 2, 6)],
)
def test_every_three_conditions_owned_ease_the_difficulty_and_the_sum_stops_at_five(
    sitting, owned, critical, difficulty
):
    story = sitting()
    story.give(story.enrol(benefits=[DIE]), fiction_dice=owned, critical=critical)
    for _ in range(owned - 1):
        story.agreed("learn", fact="Years of practice.", aptitude="a1", name="A knack", benefit=DIE)
    story.open_scene()
    story.play(9, 9, conditions=[])
    assert story.trial.difficulty == difficulty


def test_an_items_conditions_give_their_benefit_but_do_not_ease_the_difficulty(scene):
    story = scene(DIE, DIE, sheet=carrying(DIE))
    story.play(*[9] * 5, item="i1")
    assert (story.trial.dice, story.trial.difficulty) == (5, 8)


def test_a_plain_weapon_adds_nothing(scene):
    story = scene(sheet=carrying())
    story.play(9, at="c2", item="i1")
    assert story.wounds("c2") == {"scratch": 1}


@pytest.mark.parametrize(("steps", "wound"), [(1, "crippling"), (2, "critical"), (3, "mortal"), (4, "mortal")])
def test_each_wound_category_raises_the_lightest_wound_a_step(scene, steps, wound):
    story = scene(*["wound_category"] * steps)
    story.play(9, 2, at="c2")
    assert story.wounds("c2") == {wound: 1}


def test_a_special_effect_goes_into_the_outcome(scene):
    story = scene("special_effect")
    story.attempt(9, 2)
    story.do("use_special_effect", seat="w1", effect="The lights go out.")
    (told,) = story.finish()
    assert [effect.name for effect in told.effects] == ["The lights go out."]
    assert story.actor().effects == ()


def test_a_special_effect_needs_a_met_threshold(scene):
    story = scene("special_effect")
    story.attempt(2, 2)
    assert story.refuses("use_special_effect", effect="The lights go out.")


def test_the_director_counters_one_special_effect_a_ciak_with_a_keystone(scene):
    story = scene("special_effect", others=[])
    story.do("bring_in", story.enrol("co-protagonist", ["special_effect"]))
    for ciak in (1, 2):
        for who in ("c1", "c2"):
            story.do("declare", who, aptitude="a1", stakes="feat", faces=[9, 2])
            story.do("choose_threshold", threshold="1")
        story.do("use_special_effect", "c1", effect="Smoke.")
        story.do("counter_effect", fact="The fans are on.")
        story.do("use_special_effect", "c2", effect="Sparks.")
        assert story.refuses("counter_effect", fact="It is raining.")
        assert [[effect.name for effect in each.effects] for each in story.finish()] == [[], ["Sparks."]]
        assert story.state.directors_keystones == ciak


@pytest.mark.parametrize(("conditions", "lasts"), [(0, [0, 0]), (1, [1, 0]), (2, [1, 1]), (3, [1, 1])])
def test_one_duration_holds_an_effect_for_the_scene_and_two_beyond_it(scene, conditions, lasts):
    story = scene("special_effect", *["duration"] * conditions)
    story.attempt(9, 2)
    story.do("use_special_effect", effect="Fog.")
    story.finish()
    in_the_scene = len(story.actor().effects)
    story.cut()
    assert [in_the_scene, len(story.actor().effects)] == lasts


def test_a_lasting_effect_can_be_ended(scene):
    story = scene("special_effect", "duration")
    story.attempt(9, 2)
    story.do("use_special_effect", effect="Fog.")
    story.finish()
    story.do("end_effect", seat="w1")
    assert story.actor().effects == ()


def test_without_an_area_an_attack_has_one_target(scene):
    assert scene(others=["opponent"] * 2).refuses("declare", "c1", stakes="melee", target=["c2", "c3"])


@pytest.mark.parametrize(("conditions", "area"), [(1, "Sensorial"), (2, "Extrasensorial"), (3, "Extrasensorial")])
def test_conditions_widen_the_area(scene, conditions, area):
    story = scene(*["area"] * conditions, others=["opponent"] * 2)
    story.do("declare", "c1", aptitude="a1", stakes="ranged", target=["c2"])
    assert f"the {area} area" in story.pending.prompt


def test_an_area_catches_every_foe_and_spares_friends(scene):
    story = scene("area", others=["opponent", "antagonist", "co-protagonist"])
    story.play(9, 2, at="c2")
    assert [story.wounds(who) for who in ("c2", "c3", "c4")] == [{"crippling": 1}, {"scratch": 1}, {}]
