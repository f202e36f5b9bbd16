import pytest

from rules_core.errors import Refusal
from tests.rules_core.screenplay.skirmish import FOE, LEAD

MELEE, CLOSE, FAR, IMPOSSIBLE = "0123"
CLUB = {"name": "Club", "bonus": "damage"}
PISTOL = {"name": "Pistol", "bonus": "damage", "ranged": True}
RIFLE = {"name": "Rifle", "bonus": "damage", "ranged": True, "hands": 2}


@pytest.fixture
def apart(sitting):
    def start(band, *gear):
        table = sitting()
        table.enrol(resources=gear)
        table.enrol("supporting")
        table.open_scene(range=band)
        table.until("describe")
        return table

    return start


def die_for(table, stakes, **description):
    table.do("describe", targets=[FOE], stakes=stakes, **description)
    table.do("call_roll")
    table.do("defend", faces=[2])
    return table.state.roll.sides, table.state.roll.flat


@pytest.mark.parametrize(
    ("band", "stakes"),
    [(CLOSE, "melee"), (FAR, "melee"), *((IMPOSSIBLE, each) for each in ("melee", "ranged", "wits"))],
)
def test_striking_needs_melee_and_impossible_bars_every_roll(apart, band, stakes):
    with pytest.raises(Refusal) as refused:
        die_for(apart(band, RIFLE), stakes)
    assert refused.value.rule == "range"


def test_the_director_cannot_call_a_blow_from_out_of_reach(apart):
    table = apart(CLOSE)
    table.do("describe", targets=[FOE])
    with pytest.raises(Refusal):
        table.do("call_roll", roll="melee")


@pytest.mark.parametrize(
    ("weapon", "band", "sides"),
    [(CLUB, MELEE, 8), (CLUB, CLOSE, 6), (CLUB, FAR, 4), (PISTOL, CLOSE, 8), (PISTOL, FAR, 6), (RIFLE, FAR, 8)],
)
def test_each_band_past_a_resources_reach_costs_a_step(apart, weapon, band, sides):
    assert die_for(apart(band, weapon), "ranged", resource="r1") == (sides, 0)


def test_something_thrown_that_fills_no_slot_reaches_close_without_penalty(apart):
    assert die_for(apart(CLOSE), "ranged") == (8, 0)


def test_words_carry_to_far_without_penalty(apart):
    assert die_for(apart(FAR), "wits") == (8, 0)


def test_long_range_goes_below_d4_as_a_flat_modifier(apart):
    assert die_for(apart(FAR, CLUB), "ranged", potential="p2", resource="r1") == (4, -1)


def in_melee(table):
    return "melee" in {option.value for option in table.pending.field("stakes").options}


def next_turn(table):
    table.until("outcome")
    table.until("describe")
    table.do("pass", FOE)


def test_a_detail_moves_one_band_and_more_details_move_no_further(apart):
    table = apart(FAR)
    table.do("go", way="toward")
    assert (in_melee(table), table.offer("go")) == (False, None)
    next_turn(table)
    table.do("go", way="toward")
    assert die_for(table, "melee") == (8, 0)


def test_a_full_description_moves_two_bands(apart):
    table = apart(FAR)
    table.do("dash", way="toward")
    assert table.pending.move == "outcome"
    next_turn(table)
    assert in_melee(table)


def test_the_director_sets_how_many_descriptions_it_takes_to_leave_impossible(apart):
    table = apart(IMPOSSIBLE, RIFLE)
    table.do("set_approach", LEAD, descriptions=2)
    table.do("dash", way="toward")
    next_turn(table)
    with pytest.raises(Refusal):
        die_for(table, "wits")
    table.do("go", way="toward")
    assert die_for(table, "ranged", resource="r1") == (8, 0)
