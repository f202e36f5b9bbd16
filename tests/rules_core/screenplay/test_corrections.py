import pytest

from rules_core.errors import Refusal
from tests.rules_core.screenplay.skirmish import (
    FOE,
    LEAD,
    attack,
    challenges,
    fell,
    land,
    milestones,
    options,
    sheet,
    skirmish,
    stamina,
)


def test_a_correction_changes_only_what_it_names_and_is_logged_as_one(sitting):
    table = skirmish(sitting)
    before = table.state
    (event,) = table.do("correct", actor=LEAD, why="Missed a hit", stamina=11)
    assert all(words in event.tell(before) for words in ("Correction", "Missed a hit", "15 to 11"))
    assert table.state.cast[LEAD] == before.cast[LEAD].but(stamina=11)


@pytest.mark.parametrize(
    "values", [{"stamina": 16}, {"stamina": -1}, {"most": 14}, {"slots": 2}, {"p1": "d7"}, {"why": ""}]
)
def test_a_correction_needs_a_reason_and_a_valid_sheet(sitting, values):
    with pytest.raises(Refusal):
        skirmish(sitting).do("correct", actor=LEAD, **{"why": "A slip", **values})


@pytest.mark.parametrize("move", ["correct", "correct_pools"])
def test_a_writer_cannot_correct_a_human_directors_table(sitting, move):
    with pytest.raises(Refusal, match="house rule"):
        skirmish(sitting).do(move, seat="w1", why="A slip")


def test_pools_can_be_corrected_but_not_below_zero(sitting):
    table = skirmish(sitting)
    table.do("correct_pools", why="Miscounted", challenges=4, w1=2)
    with pytest.raises(Refusal):
        table.do("correct_pools", why="Miscounted", w1=-1)
    assert (challenges(table), milestones(table)) == (4, 2)


def test_a_correction_can_lift_a_complication(sitting):
    table = skirmish(sitting)
    attack(table, FOE, LEAD, 8)
    land(table, "restriction")
    table.do("correct", actor=LEAD, why="Wrong target", lift=options(table.offer("correct", LEAD), "lift"))
    assert sheet(table, LEAD).conditions == ()


def test_a_correction_can_take_back_a_death(sitting):
    table = skirmish(sitting)
    fell(table, FOE, LEAD, "dead")
    table.do("correct", actor=FOE, why="Forgot the cover", dead="no", stamina=2)
    assert (sheet(table, FOE).status, stamina(table, FOE)) == ("active", 2)
