"""The ladder of dice, Difficulties and details, and the modifiers that move along it."""

import pytest

from rules_core.errors import Refusal

TOOL = [{"name": "Tool", "kind": "worn", "bonus": "step"}]


@pytest.fixture
def duel(sitting):
    def begin(**sheet):
        story = sitting()
        story.enrol(**sheet)
        story.enrol("supporting", **sheet)
        story.open_scene()
        story.do("name_next", who="c1")
        return story

    return begin


def roll(story, face=1, steps=0, guard=0, defence="p1", **description):
    story.do("describe", targets=["c2"], stakes="melee", **description)
    story.do("call_roll", steps=steps, guard=guard)
    story.do("defend", potential=defence, faces=[face])
    return story.state.roll


def most_details(story, potential):
    field = next(field for field in story.pending.fields if field.name == "details")
    return max(int(option.value) for option in field.fitting({"potential": potential}))


@pytest.mark.parametrize(("steps", "sides", "difficulty"), [(-2, 4, 1), (-1, 6, 3), (0, 8, 5), (1, 10, 7), (2, 12, 9)])
def test_each_step_is_one_die_size_and_two_difficulty(duel, steps, sides, difficulty):
    rolled = roll(duel(), steps=steps, guard=steps)
    assert (rolled.sides, rolled.flat, rolled.marks[0].difficulty) == (sides, 0, difficulty)


@pytest.mark.parametrize(("potential", "details"), [("none", 1), ("p2", 2), ("p1", 3)])
def test_the_die_sets_the_details(duel, potential, details):
    story = duel()
    with pytest.raises(Refusal):
        story.do("describe", potential=potential, details=str(details + 1))
    story.do("describe", potential=potential, details=str(details))
    assert story.pending.move == "outcome"


@pytest.mark.parametrize(("potential", "steps", "flat"), [("none", -1, -1), ("p2", -3, -2), ("none", -3, -3)])
def test_each_step_under_d4_is_a_flat_minus_one(duel, potential, steps, flat):
    rolled = roll(duel(), face=3, potential=potential, steps=steps)
    assert (rolled.sides, rolled.total) == (4, 3 + flat)


@pytest.mark.parametrize(("resource", "flat"), [("none", 1), ("r1", 2)])
def test_each_step_over_d12_is_a_flat_plus_one(duel, resource, flat):
    rolled = roll(duel(resources=TOOL), face=3, steps=3, resource=resource)
    assert (rolled.sides, rolled.total) == (12, 3 + flat)


def test_no_fitting_potential_rolls_d4_and_defends_at_one(duel):
    rolled = roll(duel(), potential="none", defence="none")
    assert (rolled.sides, rolled.flat, rolled.marks[0].difficulty) == (4, 0, 1)


@pytest.mark.parametrize(("sheet", "guard", "difficulty"), [({}, -3, 1), ({}, 3, 11), ({"resources": TOOL}, 3, 11)])
def test_difficulty_stays_from_one_to_eleven(duel, sheet, guard, difficulty):
    assert roll(duel(**sheet), guard=guard).marks[0].difficulty == difficulty


def test_parity_is_read_from_the_total_and_not_the_face(duel):
    story = duel()
    roll(story, face=5, steps=3)
    story.until("complicate")
    assert story.pending.seat == "w1"


@pytest.mark.parametrize(("face", "absolute"), [(12, True), (11, False)])
def test_only_the_natural_top_face_is_an_absolute_under_a_flat_modifier(duel, face, absolute):
    story = duel()
    roll(story, face=face, steps=3)
    assert (story.offer("shift", actor="c2") is None) == absolute
    story.until("outcome")
    assert story.state.challenges == 1 + absolute


def test_only_the_director_grants_step_modifiers(duel):
    story = duel()
    with pytest.raises(Refusal):
        story.do("describe", targets=["c2"], stakes="melee", steps=1)
    story.do("describe", targets=["c2"], stakes="melee")
    with pytest.raises(Refusal):
        story.do("call_roll", seat="w1", steps=1)


def test_a_step_resource_adds_no_detail(duel):
    with pytest.raises(Refusal):
        duel(resources=TOOL).do("describe", resource="r1", details="4")


def test_an_improvised_modifier_lasts_one_roll(duel):
    story = duel()
    roll(story, face=2, steps=2)
    story.until("describe")
    story.do("pass")
    story.until("describe")
    assert (most_details(story, "p1"), roll(story).sides) == (3, 8)


def test_penalties_lower_one_potential_and_its_details_as_far_as_d4(duel):
    story = duel()
    for details in (2, 1):
        roll(story, face=6)
        story.until("complicate")
        story.do("complicate", kind="penalty", on="p1")
        story.until("describe")
        assert (most_details(story, "p1"), most_details(story, "p2")) == (details, 2)
        story.do("pass")
        story.until("describe")
    roll(story, face=6)
    story.until("complicate")
    with pytest.raises(Refusal):
        story.do("complicate", kind="penalty", on="p1")


@pytest.mark.parametrize(("kind", "details"), [("step", 4), ("damage", 3)])
def test_an_ongoing_step_advantage_adds_a_detail(duel, kind, details):
    story = duel()
    story.do("advantage", name="A boost", who=["c2"], kind=kind)
    story.do("describe")
    story.do("outcome")
    assert most_details(story, "p1") == details


def test_aid_adds_no_detail(duel):
    story = duel()
    story.do("aid", who="c2")
    story.do("outcome")
    assert most_details(story, "p1") == 3
