import pytest

from rules_core import view
from rules_core.errors import Refusal
from rules_core.table import DIRECTOR
from tests.rules_core.screenplay.skirmish import (
    FOE,
    LEAD,
    attack,
    cut,
    fell,
    land,
    options,
    sheet,
    skirmish,
    stamina,
    turn_of,
)


@pytest.mark.parametrize(
    ("foe", "left", "may"),
    [
        ({"type": "extra"}, 3, False),
        ({"type": "extra", "spends_stamina": True}, 3, True),
        ({}, 2, True),
        ({}, 1, False),
    ],
)
def test_spending_needs_the_option_and_never_takes_the_last_point(sitting, foe, left, may):
    table = skirmish(sitting, foe=foe)
    table.do("correct", actor=FOE, why="Set up", stamina=left)
    assert bool(table.offer("interrupt", FOE)) == may


def test_each_side_shifts_once_for_one_stamina(sitting):
    table = skirmish(sitting)
    attack(table, LEAD, FOE, 5)
    table.do("shift", actor=LEAD, answer="up")
    table.do("shift", actor=FOE, answer="down")
    assert (stamina(table, LEAD), stamina(table, FOE)) == (14, 6)
    assert table.offer("shift") is None
    assert (table.pending.move, table.pending.actor) == ("complicate", FOE)


def test_a_roller_who_passed_may_answer_the_targets_shift(sitting):
    table = skirmish(sitting)
    attack(table, LEAD, FOE, 5)
    table.do("answer_roll", actor=LEAD, answer="keep")
    table.do("answer_roll", actor=FOE, answer="down")
    assert (table.pending.move, table.pending.actor) == ("answer_roll", LEAD)


def test_an_interrupt_uses_the_turn_and_the_suspended_one_resumes(sitting):
    table = skirmish(sitting)
    turn_of(table, LEAD)
    table.do("describe", targets=[FOE], stakes="melee")
    table.do("interrupt", actor=FOE)
    table.do("pass", actor=FOE)
    assert stamina(table, FOE) == 6
    assert (table.pending.move, table.pending.actor) == ("call_roll", LEAD)
    assert table.offer("interrupt", FOE) is None


def test_retaliating_costs_one_keeps_the_turn_and_cannot_be_answered(sitting):
    table = skirmish(sitting)
    attack(table, LEAD, FOE, 2)
    land(table, "nothing")
    table.do("retaliate", actor=FOE)
    attack(table, FOE, LEAD, 2)
    land(table, "nothing")
    assert stamina(table, FOE) == 6
    assert table.offer("retaliate") is None
    table.do("outcome")
    assert (table.pending.move, table.pending.actor, view(table.state, "w1").scene.round) == ("describe", FOE, 1)


def test_whoever_dealt_the_last_damage_decides_the_fate(sitting):
    table = skirmish(sitting, foe={"type": "extra"})
    attack(table, LEAD, FOE, 6)
    land(table, "damage")
    assert (table.pending.move, table.pending.seat) == ("decide_fate", "w1")
    assert {"dead", "out", "helpless"} <= set(options(table.pending, "fate"))


def test_a_character_on_zero_has_one_detail_and_no_roll(sitting):
    table = skirmish(sitting)
    fell(table, FOE, LEAD, "helpless")
    turn_of(table, FOE)
    assert options(table.pending, "details") == ["1"]
    with pytest.raises(Refusal):
        table.do("describe", targets=[LEAD], stakes="melee")


@pytest.mark.parametrize(("before", "after"), [(0, 3), (1, 1), (6, 9), (7, 10), (11, 15)])
def test_a_scenes_end_restores_half_of_current_stamina_or_three_from_zero(sitting, before, after):
    table = skirmish(sitting)
    table.do("correct", actor=LEAD, why="Set up", stamina=before)
    cut(table)
    assert stamina(table, LEAD) == after


def test_the_director_may_grant_another_rest(sitting):
    table = skirmish(sitting)
    table.do("correct", actor=LEAD, why="Set up", stamina=4)
    cut(table)
    table.do("rest", seat=DIRECTOR)
    assert stamina(table, LEAD) == 9


@pytest.mark.parametrize(("who", "before", "after"), [(LEAD, 5, 8), (LEAD, 14, 15), (FOE, 2, 6), (FOE, 0, 4)])
def test_healing_takes_the_turn_and_restores_three_to_oneself_or_four_to_another(sitting, who, before, after):
    table = skirmish(sitting)
    table.do("correct", actor=who, why="Set up", stamina=before)
    turn_of(table, LEAD)
    table.do("heal", who=who)
    assert (stamina(table, who), sheet(table, who).status, table.pending.move) == (after, "active", "outcome")


def test_renamed_stamina_works_the_same(sitting):
    table = skirmish(sitting, stamina_name="Nerve")
    assert table.offer("interrupt", FOE).price == {"Nerve": 1}
    table.do("interrupt", actor=FOE)
    assert (sheet(table, FOE).meters[0].label, stamina(table, FOE)) == ("Nerve", 6)


def test_a_character_who_sat_the_scene_out_recovers_too(ensemble):
    ensemble.do("correct", actor="c2", why="Set up", stamina=6)
    ensemble.open_scene(cast=["c1"])
    ensemble.do("cut")
    ensemble.do("wrap")
    assert ensemble.state.cast["c2"].stamina == 9
