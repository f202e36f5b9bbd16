import pytest

from rules_core.errors import Refusal
from tests.rules_core.screenplay.ensemble import ANA, BEN, FOE, MOB


def complicate(table, who):
    table.do("describe", targets=[who], stakes="melee", faces=[8])
    table.until("complicate")
    table.do("complicate", kind="restriction")


@pytest.mark.parametrize(("potential", "most"), [("p1", 3), ("p2", 2), ("none", 1)])
def test_the_potential_caps_the_details_and_fewer_is_fine(table, potential, most):
    with pytest.raises(Refusal):
        table.do("describe", potential=potential, details=str(most + 1))
    for details in range(1, most + 1):
        table.pass_to(ANA)
        table.do("describe", potential=potential, details=str(details))
        assert table.state.turn.details == details


def test_colour_is_free(table):
    table.do("describe", potential="none", text="Rain drums, gulls wheel, a bell tolls and I cough, nod and wait.")
    assert table.pending.move == "outcome"


@pytest.mark.parametrize("move", ["ready", "take_cover", "go"])
def test_a_priced_act_takes_one_detail_from_the_description(table, move):
    table.do(move)
    table.until("describe")
    assert table.state.turn.spent == 1
    with pytest.raises(Refusal):
        table.do("describe", potential="none", targets=[FOE], stakes="wits")
    assert not any(table.offer(full) for full in ("aid", "dash", "prepare"))


@pytest.mark.parametrize(("moves", "potential"), [(["go"], "none"), (["ready", "go"], "p2")])
def test_priced_acts_may_fill_a_lesser_potential_exactly(table, moves, potential):
    for move in moves:
        table.do(move)
    table.do("describe", potential=potential)
    assert (table.pending.move, table.state.turn.details) == ("outcome", len(moves))


def test_with_every_detail_spent_there_is_no_key_detail_to_roll_for(table):
    for move in ("ready", "go", "take_cover", "judge_cover"):
        table.do(move)
    assert table.offer("advantage") is None
    with pytest.raises(Refusal):
        table.do("describe", targets=[FOE], stakes="ranged")


def test_stowing_a_prop_is_free_and_drawing_it_again_is_not(table):
    for move, spent in (("ready", 1), ("stow", 1), ("ready", 2)):
        table.do(move)
        assert table.state.turn.spent == spent


def test_handing_off_the_opening_turn_costs_a_detail_later_that_round(table):
    table.do("hand_off", who=BEN)
    assert table.pending.actor == BEN
    table.pass_to(ANA)
    assert (table.state.here.round, table.state.turn.spent) == (1, 1)
    table.do("pass")
    table.pass_to(ANA)
    assert table.state.turn.spent == 0


def test_a_denied_description_is_written_again_with_its_details_back(table):
    table.do("describe", targets=[FOE], stakes="melee", resource="r1")
    table.do("deny", seat="director")
    assert (table.pending.move, table.pending.actor) == ("describe", ANA)
    assert (table.state.turn.spent, table.state.stance(ANA).readied) == (0, ())


@pytest.mark.parametrize("keep", ["yes", "no"])
def test_a_held_complication_costs_a_detail_each_turn_or_ends(table, keep):
    table.do("describe", targets=[FOE], stakes="melee", faces=[8])
    table.until("complicate")
    table.do("complicate", kind="restriction", hold="yes")
    table.until("keep_up")
    table.do("keep_up", keep=keep)
    held = keep == "yes"
    assert (table.state.turn.spent, len(table.state.cast[FOE].complications)) == (held, held)
    assert (table.offer("aid") is None) == held


@pytest.mark.parametrize(("move", "stamina", "then"), [("remove", 7, "outcome"), ("shake_off", 6, "describe")])
def test_removal_takes_a_full_description_or_a_stamina_and_a_detail(table, move, stamina, then):
    complicate(table, FOE)
    table.pass_to(FOE)
    table.do(move)
    foe = table.state.cast[FOE]
    assert (foe.complications, foe.stamina, table.pending.move) == ((), stamina, then)
    assert move == "remove" or table.state.turn.spent == 1


@pytest.mark.parametrize("remover", [FOE, MOB], ids=["an ally", "an extra"])
def test_an_allys_complication_or_an_extras_own_always_takes_a_full_description(table, remover):
    complicate(table, MOB)
    table.pass_to(remover)
    assert table.offer("shake_off") is None
    table.do("remove")
    assert (table.state.cast[MOB].complications, table.pending.move) == ((), "outcome")


def test_damage_is_healed_by_a_full_description_and_cannot_be_removed(table):
    table.do("describe", targets=[FOE], stakes="melee", faces=[8])
    table.until("complicate")
    table.do("complicate", kind="damage")
    table.pass_to(FOE)
    assert (table.offer("remove"), table.offer("shake_off")) == (None, None)
    table.do("heal")
    assert table.pending.move == "outcome"


def test_passing_a_danger_takes_a_full_description(table):
    table.do("alter_set", name="Flames", who=[ANA])
    assert table.offer("go") is None
    table.do("overcome")
    assert table.pending.move == "outcome"
    table.pass_to(ANA)
    assert table.offer("go")
