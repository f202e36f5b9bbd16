import pytest

from rules_core.errors import Refusal
from tests.rules_core.screenplay.ensemble import ANA, BEN, FOE, MOB


def attack(table, *targets, face=2, stakes="melee", **description):
    table.do("describe", targets=list(targets or [FOE]), stakes=stakes, faces=[face], **description)
    while table.pending.move in ("call_roll", "defend"):
        table.do(table.pending.move)
    return table.state.roll


def test_aid_takes_the_helpers_turn_and_adds_a_step_to_one_roll(table):
    table.do("aid", who=BEN)
    assert table.pending.move == "outcome"
    table.pass_to(BEN)
    with pytest.raises(Refusal):
        attack(table, potential="p2", details="3")
    assert attack(table).sides == 10
    table.pass_to(BEN)
    assert attack(table).sides == 8


@pytest.mark.parametrize(("targets", "sides"), [([MOB], 8), ([FOE, MOB], 6), ([FOE, MOB, BEN], 4)])
def test_each_target_after_the_first_costs_a_step_and_a_group_is_one(table, targets, sides):
    assert attack(table, *targets).sides == sides


def test_one_roll_is_compared_with_each_targets_difficulty(table):
    assert [mark.difficulty for mark in attack(table, FOE, MOB, face=6).marks] == [5, 3]
    for _ in range(2):
        table.until("complicate")
        table.do("complicate", kind="damage")
    assert (table.state.cast[FOE].stamina, table.state.cast[MOB].stamina) == (6, 9)


@pytest.mark.parametrize(("cover", "difficulty"), [("0", 5), ("1", 7), ("2", 9)])
def test_the_director_judges_cover_as_one_step_or_two(table, cover, difficulty):
    table.do("take_cover")
    table.do("judge_cover", seat="director", cover=cover)
    table.pass_to(FOE)
    assert attack(table, ANA, stakes="ranged").marks[0].difficulty == difficulty


@pytest.mark.parametrize(("turns", "sides"), [(1, 10), (2, 12)])
def test_each_description_spent_preparing_adds_a_step_to_one_roll(table, turns, sides):
    for _ in range(turns):
        table.do("prepare")
        table.pass_to(ANA)
    assert attack(table).sides == sides
    table.pass_to(ANA)
    assert attack(table).sides == 8


@pytest.mark.parametrize("distraction", ["take_cover", "ready", "describe", "aid"])
def test_a_detail_spent_elsewhere_loses_the_preparation(table, distraction):
    table.do("prepare")
    table.pass_to(ANA)
    table.do(distraction)
    table.pass_to(ANA)
    assert attack(table).sides == 8


@pytest.mark.parametrize(("steps", "die", "difficulty"), [(-3, (4, -1), 1), (1, (10, 0), 7), (3, (12, 1), 11)])
def test_the_director_may_improvise_steps(table, steps, die, difficulty):
    table.do("describe", targets=[FOE], stakes="melee")
    table.do("call_roll", steps=steps, guard=steps)
    table.do("defend", faces=[2])
    roll = table.state.roll
    assert ((roll.sides, roll.flat), roll.marks[0].difficulty) == (die, difficulty)


def test_a_step_advantage_costs_one_stamina_and_lifts_the_die_and_the_details(table):
    table.do("advantage", name="High ground", who=[BEN], kind="step")
    assert table.state.cast[ANA].stamina == 14
    table.pass_to(BEN)
    assert attack(table, potential="p1", details="4").sides == 10


def test_a_damage_advantage_adds_one(table):
    table.do("advantage", name="Covering fire", who=[BEN], kind="damage")
    table.pass_to(BEN)
    assert attack(table, face=6).sides == 8
    table.until("complicate")
    table.do("complicate", kind="damage")
    assert table.state.cast[FOE].stamina == 5


@pytest.mark.parametrize(("keep", "spent", "sides"), [("yes", 2, 10), ("no", 0, 8)])
def test_an_advantage_is_kept_up_for_its_details_again_and_no_stamina(table, keep, spent, sides):
    table.do("advantage", name="High ground", who=[BEN], details=2)
    table.until("keep_up")
    table.do("keep_up", keep=keep)
    assert (table.state.turn.spent, table.state.cast[ANA].stamina) == (spent, 14)
    table.pass_to(BEN)
    assert attack(table).sides == sides


def test_an_advantage_stacks_with_aid_and_a_resource(table):
    table.pass_to(BEN)
    table.do("aid", who=ANA)
    table.pass_to(BEN)
    table.do("advantage", name="High ground", who=[ANA])
    table.pass_to(ANA)
    roll = attack(table, resource="r1")
    assert (roll.sides, roll.flat) == (12, 1)


def test_an_advantage_cannot_be_given_to_oneself_or_by_a_plain_extra(table):
    with pytest.raises(Refusal):
        table.do("advantage", name="High ground", who=[ANA])
    table.pass_to(MOB)
    assert table.offer("advantage") is None


@pytest.mark.parametrize(("ruling", "difficulty"), [({}, 7), ({"cover": "no"}, 5)])
def test_concealment_counts_against_wits_unless_the_director_rules_that_it_is_no_help(table, ruling, difficulty):
    table.do("take_cover")
    table.do("judge_cover")
    table.do("pass")
    table.pass_to(FOE)
    table.do("describe", targets=[ANA], stakes="wits")
    table.do("call_roll", **ruling)
    table.do("defend", resource="none", faces=[2])
    assert table.state.roll.marks[0].difficulty == difficulty


def test_a_description_need_not_wait_for_its_cover_to_be_judged(table):
    assert table.offer("describe", seat="w1") == table.pending
    table.do("take_cover")
    table.do("describe", seat="w1")
    table.do("judge_cover", cover="2")
    assert (table.pending.move, table.state.stance(ANA).cover) == ("outcome", 2)


@pytest.mark.parametrize(("against", "ruling", "sides"), [(FOE, {}, 10), (BEN, {}, 8), (FOE, {"prepared": "no"}, 8)])
def test_preparing_helps_only_the_roll_that_was_announced(table, against, ruling, sides):
    table.do("prepare", purpose="A lunge", who=against)
    table.pass_to(ANA)
    table.do("describe", targets=[FOE], stakes="melee")
    assert any("A lunge" in field.label for field in table.pending.fields)
    table.do("call_roll", **ruling)
    table.do("defend", faces=[2])
    assert table.state.roll.sides == sides


@pytest.mark.parametrize(
    ("second", "count"), [({}, 2), ({"purpose": "a LUNGE"}, 2), ({"purpose": "A lie"}, 1), ({"who": BEN}, 1)]
)
def test_a_new_purpose_starts_the_preparation_again(table, second, count):
    table.do("prepare", purpose="A lunge", who=FOE)
    table.pass_to(ANA)
    table.do("prepare", **second)
    assert table.state.stance(ANA).prepared == count


def test_a_prop_that_is_readied_while_preparing_does_not_break_the_preparation(table):
    table.do("prepare", resource="r1")
    table.pass_to(ANA)
    assert attack(table, resource="r1").sides == 12
