import pytest

from rules_core.errors import Refusal
from tests.rules_core.screenplay.skirmish import FOE, LEAD

SWORD = {"name": "Sword"}
ARMOUR = {"name": "Armour", "kind": "worn"}
SKILL = {"name": "Anatomy", "kind": "skill", "potential": "Potential 1"}
BOMB = {"name": "Bomb", "bonus": "damage", "explosive": True}


@pytest.fixture
def armed(sitting):
    def start(*gear, **options):
        table = sitting(**options)
        table.enrol(resources=gear)
        table.enrol("supporting")
        table.open_scene()
        table.pass_to(LEAD)
        return table

    return start


def attack(table, *faces, **description):
    table.do("describe", targets=[FOE], stakes="melee", **description)
    table.do("call_roll")
    table.do("defend", potential="p1", faces=faces)
    return table.state.roll


def resources(table):
    return {option.value for option in table.pending.field("gear").options}


def test_a_step_resource_lifts_the_die_but_not_the_details(armed):
    table = armed(ARMOUR)
    with pytest.raises(Refusal):
        table.do("describe", potential="p2", resource="r1", details="3")
    assert attack(table, 4, potential="p2", resource="r1").sides == 8


def test_different_resources_may_serve_a_roll_and_a_difficulty_in_one_round(armed):
    table = armed(SWORD, ARMOUR)
    assert attack(table, 4, resource="r1").sides == 10
    table.pass_to(FOE)
    table.do("describe", targets=[LEAD], stakes="melee")
    table.do("call_roll")
    table.do("defend", potential="p1", resource="r2", faces=[4])
    assert table.state.roll.marks[0].difficulty == 7


def test_a_roll_takes_one_resource_at_most(armed):
    with pytest.raises(Refusal):
        attack(armed(ARMOUR, SKILL), 4, resource=["r1", "r2"])


@pytest.mark.parametrize(
    ("traits", "bonus"),
    [({}, 1), ({"hands": 2}, 2), ({"advanced": True}, 2), ({"hands": 2, "advanced": True}, 3), (SKILL, 1)],
)
def test_a_damage_resource_adds_by_its_traits_and_leaves_the_die_alone(armed, traits, bonus):
    table = armed(SWORD | traits | {"bonus": "damage"})
    assert attack(table, 6, resource="r1").sides == 8
    table.until("complicate")
    table.do("complicate", kind="damage")
    assert table.state.cast[FOE].stamina == 7 - 1 - bonus


def test_an_explosive_adds_a_d4_more(armed):
    table = armed(BOMB)
    attack(table, 6, 3, resource="r1")
    table.until("complicate")
    table.do("complicate", kind="damage")
    assert table.state.cast[FOE].stamina == 7 - 1 - 1 - 3


@pytest.fixture
def real_explosion(armed):
    table = armed(BOMB, dice="table")
    attack(table, resource="r1")
    table.do("roll_die", face=6)
    table.until("complicate")
    return table


def test_an_explosions_real_d4_is_typed_in(real_explosion):
    real_explosion.do("complicate", kind="damage", burst=4)
    assert real_explosion.state.cast[FOE].stamina == 1


def test_an_explosions_real_d4_is_not_demanded_when_it_does_no_damage(real_explosion):
    real_explosion.do("complicate", kind="restriction")
    assert real_explosion.pending.move == "outcome"


def test_a_prop_takes_a_detail_to_ready_once(armed):
    table = armed(SWORD)
    with pytest.raises(Refusal):
        attack(table, potential="none", resource="r1")
    attack(table, 4, potential="p2", resource="r1")
    table.pass_to(LEAD)
    assert attack(table, 4, potential="none", resource="r1").sides == 6


def test_a_prop_that_is_not_in_hand_cannot_defend(armed):
    table = armed(SWORD, ARMOUR, SKILL)
    table.pass_to(FOE)
    table.do("describe", targets=[LEAD], stakes="melee")
    table.do("call_roll")
    assert resources(table) == {"r2", "r3", "none"}


def test_each_of_a_counted_prop_takes_a_detail_until_they_run_out(armed):
    table = armed({"name": "Knives", "count": 2})
    for _ in range(2):
        with pytest.raises(Refusal):
            attack(table, resource="r1", details="1")
        attack(table, 4, resource="r1", details="2")
        table.pass_to(LEAD)
    assert resources(table) == {"none"}


def test_gear_outside_a_slot_gives_nothing(armed):
    assert resources(armed(ARMOUR | {"bonus": "unslotted"})) == {"none"}


@pytest.mark.parametrize(
    "gear",
    [
        [SWORD, SWORD | {"bonus": "damage"}],
        [SWORD, {"name": "sword", "bonus": "damage"}],
        [SWORD, ARMOUR, SKILL, BOMB],
        [SWORD | {"bonus": "both"}],
        [SKILL | {"potential": "Somebody else's"}],
    ],
    ids=["twice", "twice in another case", "too many", "both bonuses", "untied skill"],
)
def test_slots_that_break_the_rules_are_refused(armed, gear):
    with pytest.raises(Refusal):
        armed(*gear)


def test_a_slot_changes_its_bonus_between_scenes_only(armed):
    table = armed(ARMOUR)
    table.do("describe")
    table.until("describe")
    assert (table.offer("slot"), table.offer("acquire")) == (None, None)
    table.do("cut")
    table.until("set_scene")
    table.do("slot", LEAD, resource="r1", bonus="damage")
    table.open_scene()
    table.pass_to(LEAD)
    roll = attack(table, 4, resource="r1")
    assert (roll.sides, roll.bonus) == (8, 1)


def test_a_full_set_of_slots_takes_no_more(armed):
    table = armed(SWORD, ARMOUR, SKILL, BOMB | {"bonus": "unslotted"})
    table.do("cut")
    table.until("set_scene")
    with pytest.raises(Refusal):
        table.do("slot", LEAD, resource="r4", bonus="step")
