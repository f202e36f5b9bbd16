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


def test_a_correction_can_change_a_name_and_add_a_hindrance_and_a_role(sitting):
    table = skirmish(sitting)
    before = table.state
    (event,) = table.do("correct", actor=LEAD, why="A typo", name="Odile", hindrance="Limps", role="Scout")
    lead = table.state.cast[LEAD]
    assert (lead.name, lead.hindrances, lead.roles[0].name) == ("Odile", ("Limps",), "Scout")
    assert all(words in event.tell(before) for words in ("Character 1 to Odile", "hindrance Limps", "role Scout"))


@pytest.mark.parametrize("entry", ["p1", "r1", "role1", "motivation1", "hindrance1"])
def test_a_correction_can_reword_any_entry(sitting, entry):
    written = {"resources": [{"name": "Rope"}], "roles": [{"name": "Scout"}], "hindrances": ["Limps"]}
    table = skirmish(sitting, lead=written)
    before = [each.name for each in sheet(table, LEAD).traits]
    table.do("correct", actor=LEAD, why="A typo", reword=entry, wording="Right")
    after = [each.name for each in sheet(table, LEAD).traits]
    assert [new for old, new in zip(before, after, strict=True) if old != new] == ["Right"]


@pytest.mark.parametrize(
    ("change", "rewards"),
    [
        ({"reword": "hindrance1", "wording": "Lame"}, ["milestones", "hindrance"]),
        ({"drop": ["hindrance1"]}, ["milestones"]),
    ],
)
def test_a_motivation_follows_its_corrected_hindrance(sitting, change, rewards):
    table = sitting()
    table.enrol(motivations=["Home", "Debt"], hindrances=["Limps"])
    table.do("agree_motivation")
    table.do("correct", actor=LEAD, why="A slip", **change)
    assert options(table.offer("close_motivation"), "reward") == rewards
    table.do("close_motivation", motivation="1", reward=rewards[-1])
    table.do("agree_motivation")
    assert table.state.cast[LEAD].hindrances == ()


def test_a_resource_can_be_taken_off_a_sheet_and_a_new_one_replaces_no_other(sitting):
    table = sitting()
    table.enrol(resources=[{"name": "Rope"}, {"name": "Lamp"}])
    table.do("correct", actor=LEAD, why="Not hers", drop=["r1"])
    table.do("acquire", name="Map")
    assert [each.name for each in table.state.cast[LEAD].resources.values()] == ["Lamp", "Map"]


def test_a_groups_headcount_can_be_corrected(sitting):
    table = skirmish(sitting, foe={"type": "extra", "count": 2})
    table.do("correct", actor=FOE, why="There were four", count=4)
    assert (sheet(table, FOE).count, stamina(table, FOE)) == (4, 12)
