import pytest

from rules_core import view
from rules_core.errors import Refusal
from tests.rules_core.screenplay.ensemble import ANA, FOE


def lie_in_wait(table, potential="p1"):
    table.do("set_trigger", when="The door opens", potential=potential)


@pytest.mark.parametrize(("potential", "banked", "sides"), [("p1", 2, 8), ("p2", 1, 6)])
def test_a_trigger_banks_all_but_one_detail_and_fires_free_on_the_same_die(table, potential, banked, sides):
    lie_in_wait(table, potential)
    table.pass_to(FOE)
    table.do("fire_trigger", ANA)
    for wrong in ({"details": str(banked + 1)}, {"potential": "p3"}):
        with pytest.raises(Refusal):
            table.do("describe", **wrong)
    table.do("describe", ANA, details=str(banked), targets=[FOE], stakes="melee", faces=[2])
    table.until("answer_roll", "complicate")
    assert (table.state.roll.sides, table.state.cast[ANA].stamina) == (sides, 15)
    table.until("describe")
    assert (table.pending.actor, table.offer("fire_trigger")) == (FOE, None)


def test_holding_a_trigger_costs_a_detail_a_turn_and_earns_nothing(table):
    table.do("ready")
    lie_in_wait(table)
    table.until("keep_up")
    table.do("keep_up", keep="yes")
    assert table.state.turn.spent == 1
    table.do("describe", details="3")
    table.pass_to(FOE)
    table.do("fire_trigger")
    with pytest.raises(Refusal):
        table.do("describe", details="2")
    table.do("describe", targets=[FOE], stakes="melee", faces=[2])
    table.until("answer_roll", "complicate")
    assert table.state.roll.sides == 8


@pytest.mark.parametrize("lapse", ["let go", "walk away", "ruled unready"])
def test_a_trigger_lapses_when_readiness_is_broken(table, lapse):
    lie_in_wait(table)
    table.until("keep_up")
    table.do("keep_up", keep="no" if lapse == "let go" else "yes")
    if lapse != "let go":
        table.do("go" if lapse == "walk away" else "break_trigger")
    table.pass_to(FOE)
    assert table.offer("fire_trigger") is None


def test_a_potential_of_one_detail_has_nothing_to_bank(table):
    with pytest.raises(Refusal):
        lie_in_wait(table, "none")


def test_the_directors_trigger_is_hidden_and_may_be_altered_or_avoided(table):
    table.do("plant_trigger", when="Tripwire")
    assert "Tripwire" in repr(view(table.state, "director"))
    assert "Tripwire" not in repr(view(table.state, "w1"))
    table.do("alter_trigger", when="Loose tile")
    assert [option.label for option in table.offer("spring_trigger").fields[1].options] == ["Loose tile"]
    table.do("alter_trigger")
    assert (table.offer("spring_trigger"), table.state.challenges) == (None, 1)
