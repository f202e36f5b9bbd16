import pytest

from rules_core.errors import Refusal
from rules_core.table import DIRECTOR
from tests.rules_core.screenplay.skirmish import (
    FOE,
    LEAD,
    attack,
    challenges,
    cut,
    land,
    sheet,
    skirmish,
    stamina,
    turn_of,
)


def described(sitting, pool, **more):
    table = skirmish(sitting, challenges=pool, **more)
    turn_of(table, LEAD)
    table.do("describe")
    return table


@pytest.mark.parametrize("writers", [1, 4])
def test_the_director_starts_with_one_for_each_writer(sitting, writers):
    assert challenges(sitting(writers=writers)) == writers


@pytest.mark.parametrize(("who", "target", "face", "gained"), [(LEAD, FOE, 8, 1), (LEAD, FOE, 7, 0), (FOE, LEAD, 8, 0)])
def test_only_a_writers_natural_absolute_earns_one(sitting, who, target, face, gained):
    table = skirmish(sitting, challenges=0)
    attack(table, who, target, face)
    if face == 7:
        table.do("shift", actor=who, answer="up")
    land(table, "damage")
    assert challenges(table) == gained


@pytest.mark.parametrize(("second", "gained"), [("met", 1), ("missed", 0)])
def test_a_scene_earns_one_if_every_lead_meets_the_goal(sitting, second, gained):
    table = skirmish(sitting, foe={"type": "lead"}, challenges=0)
    cut(table, c1="motivated", c2=second)
    assert challenges(table) == gained


@pytest.mark.parametrize("move", ["place_complication", "use_hindrance"])
@pytest.mark.parametrize(("kind", "price"), [("restriction", 1), ("inception", 1), ("penalty", 2)])
def test_a_complication_costs_one_or_two_for_a_penalty_and_is_never_damage(sitting, move, kind, price):
    table = described(sitting, 2, lead={"hindrances": ["Rash"]})
    with pytest.raises(Refusal):
        table.do(move, kind="damage")
    table.do(move, kind=kind, name="Trouble")
    assert challenges(table) == 2 - price
    assert sheet(table, LEAD).conditions[0].startswith(f"Trouble ({kind}")


def test_only_a_hindrance_can_strike_before_the_description(sitting):
    table = skirmish(sitting, lead={"hindrances": ["Rash"]})
    turn_of(table, LEAD)
    assert table.offer("use_hindrance") and not table.offer("place_complication")


def test_a_complication_placed_after_a_failed_attempt_has_to_be_named(sitting):
    table = skirmish(sitting)
    attack(table, FOE, LEAD, 2)
    land(table, "nothing")
    with pytest.raises(Refusal, match="not what the roll failed to do"):
        table.do("place_complication", actor=LEAD)


@pytest.mark.parametrize(("lock", "price"), [("scene", 1), ("session", 2), ("story", 3)])
def test_a_lock_costs_extra_and_lasts_for_the_scene_the_session_or_the_story(sitting, lock, price):
    table = described(sitting, 4)
    table.do("place_complication", name="Limp")
    table.do("lock", lock=lock)
    assert challenges(table) == 4 - 1 - price
    turn_of(table, LEAD)
    assert not table.offer("remove") and not table.offer("shake_off")
    cut(table)
    assert bool(sheet(table, LEAD).conditions) == (lock == "session")
    table.do("end_session")
    assert not sheet(table, LEAD).conditions
    assert ("Limp" in [trait.name for trait in sheet(table, LEAD).traits]) == (lock == "story")


@pytest.mark.parametrize(("kind", "lockable"), [("restriction", True), ("damage", False)])
def test_a_complication_is_locked_only_as_it_lands_and_damage_never(sitting, kind, lockable):
    table = skirmish(sitting)
    attack(table, FOE, LEAD, 8)
    land(table, kind)
    assert bool(table.offer("lock")) == lockable
    table.do("outcome")
    assert table.offer("lock") is None


@pytest.mark.parametrize(("price", "guard", "difficulty"), [(1, 0, 5), (2, 0, 7), (3, 0, 9), (1, -1, 3)])
def test_a_forced_roll_is_priced_by_its_difficulty_and_never_buys_damage(sitting, price, guard, difficulty):
    table = described(sitting, 3)
    table.do("force_roll", level=str(price), guard=guard, faces=[1])
    table.until("complicate")
    assert table.pending.seat == DIRECTOR
    with pytest.raises(Refusal):
        land(table, "damage")
    assert (challenges(table), table.state.roll.marks[0].difficulty) == (3 - price, difficulty)


@pytest.mark.parametrize("move", ["dash", "overcome", "heal"])
def test_a_roll_may_be_forced_on_a_full_description_which_keeps_its_effect(sitting, move):
    table = skirmish(sitting, challenges=2, building="yes")
    turn_of(table, LEAD)
    table.do("correct", actor=LEAD, why="Set up", stamina=10)
    if move == "overcome":
        table.do("alter_set", name="The gap")
    table.do(move)
    done = sheet(table, LEAD), sheet(table, FOE)
    table.do("force_roll", level="1")
    table.do("declare_potential", seat="w1", potential="p2", faces=[5])
    assert (table.state.roll.sides, table.pending.results[0].grade) == (6, "success")
    assert (sheet(table, LEAD), sheet(table, FOE)) == done


def test_steps_can_bring_a_forced_roll_down_to_difficulty_one(sitting):
    table = described(sitting, 1)
    table.do("force_roll", guard=-3, faces=[1])
    assert table.pending.results[0].grade == "success"


def test_a_penalty_from_a_forced_roll_costs_one_more(sitting):
    table = described(sitting, 2)
    table.do("force_roll", level="1", faces=[3])
    land(table, "penalty")
    assert challenges(table) == 0


def test_a_set_piece_costs_one_does_no_harm_and_takes_a_full_description_to_pass(sitting):
    table = skirmish(sitting)
    turn_of(table, LEAD)
    table.do("alter_set", name="A fallen beam")
    assert (challenges(table), stamina(table, LEAD), table.offer("go")) == (0, 15, None)
    table.do("overcome")
    assert (table.pending.move, sheet(table, LEAD).conditions) == ("outcome", ())


@pytest.mark.parametrize(("why", "left"), [("foe", 0), ("free", 1)])
def test_new_foes_cost_one_unless_a_writer_brought_them_up(sitting, why, left):
    table = skirmish(sitting)
    guard = table.enrol("extra")
    table.do("bring_in", actor=guard, why=why)
    assert (challenges(table), sheet(table, guard).present) == (left, True)


def test_a_supporting_character_opens_the_scene_for_one(sitting):
    table = skirmish(sitting)
    table.do("name_next", who=FOE)
    assert (challenges(table), table.pending.actor) == (0, FOE)


def test_a_spontaneous_trigger_costs_one(sitting):
    table = skirmish(sitting)
    table.do("plant_trigger", when="The door opens")
    assert (challenges(table), table.offer("plant_trigger")) == (0, None)
