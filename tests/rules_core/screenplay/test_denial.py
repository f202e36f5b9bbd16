import pytest

from tests.rules_core.screenplay.ensemble import ANA, BEN, FOE

FULL = [
    ("heal", {}),
    ("aid", {"who": BEN}),
    ("prepare", {"resource": "r1"}),
    ("dash", {"who": FOE, "way": "away"}),
    ("remove", {}),
    ("overcome", {}),
    ("sprint", {}),
    ("set_trigger", {"when": "They turn"}),
]


@pytest.mark.parametrize(("move", "values"), FULL, ids=[move for move, _ in FULL])
def test_denying_a_full_description_takes_back_its_effect(table, move, values):
    table.do("correct", actor=ANA, why="Set up", stamina=9)
    table.do("describe")
    table.do("place_complication", actor=ANA)
    table.pass_to(ANA)
    table.do("prepare")
    table.pass_to(ANA)
    if move == "overcome":
        table.do("alter_set", name="A wall")
    if move == "sprint":
        table.do("start_chase", quarry=[ANA], head_start="none")
    before = table.state
    table.do(move, text="The denied line.", **values)
    table.do("deny")
    after = table.state
    assert (after.cast, after.here.present, after.here.turns) == (before.cast, before.here.present, before.here.turns)
    assert "The denied line." not in [each.text for each in after.recent]


def test_a_full_description_cannot_be_denied_once_something_else_has_followed_from_it(table):
    table.do("aid", who=BEN)
    table.do("place_complication", actor=ANA)
    assert table.offer("deny") is None
