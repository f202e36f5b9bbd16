import pytest

from rules_core import view
from tests.rules_core.screenplay.skirmish import (
    FOE,
    LEAD,
    attack,
    challenges,
    land,
    options,
    sheet,
    skirmish,
    stamina,
    turn_of,
)


@pytest.mark.parametrize(("details", "sides"), [("1", 4), ("2", 6), ("3", 8)])
def test_building_potentials_limits_the_die_by_the_details_used(sitting, details, sides):
    table = skirmish(sitting, building="yes", dice="table")
    turn_of(table, LEAD)
    table.do("describe", details=details, targets=[FOE], stakes="melee")
    table.until("roll_die")
    assert table.pending.fields[0].high == sides


def test_dialogue_is_free_and_actions_share_the_best_potentials_details(sitting):
    table = skirmish(sitting, kind="dialogue")
    turn_of(table, LEAD)
    table.do("speak", actor=FOE)
    table.do("speak", actor=LEAD)
    table.do("describe", potential="p2", details="2")
    turn_of(table, LEAD)
    assert (options(table.pending, "details"), view(table.state, "w1").scene.round) == (["3"], 1)
    table.do("describe")
    turn_of(table, LEAD)
    assert (options(table.pending, "details"), view(table.state, "w1").scene.round) == (["3", "2", "1"], 2)


@pytest.mark.parametrize(
    ("trigger", "kind", "fires"),
    [
        ([], "damage", False),
        (["damage"], "damage", True),
        (["damage"], "inception", False),
        (["inception"], "inception", True),
    ],
)
def test_a_damage_trigger_is_a_free_retaliation_for_what_the_sheet_names(sitting, trigger, kind, fires):
    table = skirmish(sitting, foe={"damage_trigger": trigger})
    attack(table, LEAD, FOE, 8)
    land(table, kind)
    table.do("outcome")
    assert table.state.turn.kind == ("retaliation" if fires else "turn")
    assert stamina(table, FOE) == (4 if kind == "damage" else 7)


def test_cutaways_give_each_writer_an_equal_run_while_everyone_else_waits(sitting):
    table = sitting(writers=2)
    first, foe, second = table.enrol(), table.enrol("supporting"), table.enrol(seat="w2")
    table.open_scene()
    table.do("start_cutaways", writer="w1", run=3, **{"with": [foe]})
    order = []
    for _ in range(9):
        table.until("describe")
        order.append(table.pending.actor)
        table.do("describe")
    table.do("outcome")
    assert order == [first, foe] * 3 + [second] * 3
    assert table.pending.move == "next_cutaway"


@pytest.mark.parametrize(
    ("quarry", "start", "left"), [(LEAD, "free", (1, 7)), (FOE, "challenge", (0, 7)), (FOE, "stamina", (1, 6))]
)
def test_a_head_start_costs_a_challenge_or_stamina_and_is_free_for_leads(sitting, quarry, start, left):
    table = skirmish(sitting)
    table.do("start_chase", quarry=[quarry], head_start=start)
    assert (table.pending.actor, (challenges(table), stamina(table, FOE))) == (quarry, left)


@pytest.mark.parametrize(
    ("faster", "move", "values", "band"),
    [
        ("nobody", "run", {"details": 2}, None),
        ("nobody", "run", {"details": 3}, "Close"),
        ("nobody", "sprint", {}, "Close"),
        ("quarry", "run", {"details": 2}, "Close"),
        ("quarry", "sprint", {}, "Far"),
    ],
)
def test_three_details_of_lead_are_a_band_and_a_faster_vehicle_doubles_them(sitting, faster, move, values, band):
    table = skirmish(sitting)
    table.do("start_chase", quarry=[LEAD], faster=faster)
    assert table.offer("go") is None
    table.do(move, **values)
    assert [each.split()[0] for each in sheet(table, FOE).conditions] == ([band] if band else [])


def test_the_quarry_escapes_after_a_whole_round_at_impossible_range(sitting):
    table = skirmish(sitting)
    table.do("start_chase", quarry=[FOE], range="2", head_start="challenge")
    table.do("sprint")
    for _ in range(3):
        table.until("describe")
        assert sheet(table, FOE).status == "active"
        table.do("pass")
    assert sheet(table, FOE).status == "out"


def test_an_interrogated_character_on_zero_gives_only_what_was_demanded(sitting):
    table = skirmish(sitting, kind="interrogation", foe={"type": "extra"})
    attack(table, LEAD, FOE, 6)
    land(table, "damage")
    table.do("decide_fate", seat="w1", demand="Where the key is")
    assert table.pending.results[0].effects[-1].name == "Where the key is"
    assert sheet(table, FOE).status == "helpless"


def test_a_trigger_may_launch_a_new_scene(sitting):
    table = skirmish(sitting)
    table.do("plant_trigger", when="The door opens")
    table.do("spring_trigger", cut="yes")
    table.do("wrap")
    assert table.pending.move == "set_scene"
