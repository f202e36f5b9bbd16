import pytest

from rules_core.errors import Refusal
from tests.rules_core.screenplay.skirmish import FOE, LEAD, options, staminas

AXE = {"name": "Axe", "bonus": "damage", "kind": "worn", "hands": 2}


@pytest.fixture
def duel(sitting):
    def start(foe="supporting", gear=(), **sheet):
        table = sitting()
        table.enrol(resources=gear)
        table.enrol(foe, **sheet)
        table.open_scene()
        return table

    return start


def attack(table, face, who=LEAD, guard="none", stakes="melee", **description):
    """Roll the best die against the best Difficulty, up to the choice of complication."""
    table.pass_to(who)
    table.do("describe", targets=[FOE if who == LEAD else LEAD], stakes=stakes, **description)
    table.until("defend")
    table.do("defend", potential="p1", resource=guard, faces=[face])
    table.until("complicate")
    return table


@pytest.mark.parametrize(("face", "bonus", "damage"), [(6, 0, 1), (8, 0, 3), (8, 2, 5), (7, 2, 4), (5, 2, 2)])
def test_damage_is_the_margin_plus_the_resource_whoever_chooses(duel, face, bonus, damage):
    table = attack(duel(gear=[AXE]), face, resource="r1" if bonus else "none")
    table.do("complicate", kind="damage")
    assert staminas(table) == (15, 7 - damage)


def test_damage_of_nothing_is_not_offered(duel):
    assert set(options(attack(duel(), 5).pending, "kind")) == {"penalty", "restriction", "inception"}


@pytest.mark.parametrize(("guard", "damage"), [("none", 4), ("r1", 6)])
def test_a_backfire_hurts_by_the_shortfall_plus_the_weapon_defended_with(duel, guard, damage):
    table = attack(duel(gear=[AXE], resources=[AXE]), 1, guard=guard, resource="r1")
    table.do("complicate", kind="damage")
    assert staminas(table) == (15 - damage, 7)


def test_blows_and_words_wear_down_the_same_stamina(duel):
    table = duel()
    for stakes in ("melee", "wits"):
        attack(table, 8, stakes=stakes).do("complicate", kind="damage")
    assert staminas(table) == (15, 1)


@pytest.mark.parametrize(("face", "left"), [(6, (14, 7)), (7, (15, 6)), (4, (14, 7)), (3, (15, 6))])
def test_whoever_chooses_a_penalty_pays_one_stamina(duel, face, left):
    table = attack(duel(), face)
    table.do("complicate", kind="penalty", on="p1")
    assert staminas(table) == left


def test_penalties_stack_on_one_potential_down_to_the_base_step(duel):
    table = duel()
    for difficulty in (5, 3):
        attack(table, 8)
        assert table.state.roll.marks[0].difficulty == difficulty
        table.do("complicate", kind="penalty", on="p1")
    attack(table, 8)
    assert table.state.roll.marks[0].difficulty == 1
    with pytest.raises(Refusal):
        table.do("complicate", kind="penalty", on="p1")
    assert "p2" in options(table.pending, "on")


def test_a_penalty_lowers_the_die_and_the_details(duel):
    table = attack(duel(), 3)
    table.do("complicate", kind="penalty", on="p1")
    table.pass_to(LEAD)
    with pytest.raises(Refusal):
        table.do("describe", potential="p1", details="3")
    assert attack(table, 2, potential="p1", details="2").state.roll.sides == 6


@pytest.mark.parametrize("spends", [False, True])
def test_an_extra_imposes_a_penalty_only_if_built_to_spend_stamina(duel, spends):
    table = attack(duel("extra", spends_stamina=spends), 1)
    assert ("penalty" in options(table.pending, "kind")) == spends


def test_a_restriction_denies_its_resource_for_rolls_and_defence(duel):
    table = attack(duel(resources=[AXE]), 6)
    table.do("complicate", kind="restriction", on="r1")
    table.pass_to(FOE)
    assert "r1" not in options(table.pending, "resource")
    with pytest.raises(Refusal):
        attack(table, 6, guard="r1")


@pytest.mark.parametrize("kind", ["restriction", "inception"])
def test_a_named_complication_is_free_and_lasts_until_the_scene_ends(duel, kind):
    table = attack(duel(), 6)
    table.do("complicate", kind=kind, name="Turned around")
    for who in (FOE, LEAD, FOE):
        table.pass_to(who)
    assert [(each.kind, each.name) for each in table.state.cast[FOE].complications] == [(kind, "Turned around")]
    assert staminas(table) == (15, 7)
    table.do("cut")
    table.until("set_scene")
    assert table.state.cast[FOE].complications == ()


def test_the_outcome_is_told_what_the_roll_settled(duel):
    table = attack(duel(), 6)
    table.do("complicate", kind="inception", name="Help is coming")
    (result,) = table.pending.results
    assert (result.grade, [(each.who, each.name) for each in result.effects]) == ("success", [(FOE, "Help is coming")])


def test_narration_alone_changes_no_sheet(duel):
    table = duel()
    table.pass_to(LEAD)
    before = table.state.cast[FOE]
    table.do("describe", text="I break his arm for 5 damage.", targets=[FOE], stakes="none")
    table.until("outcome")
    table.do("outcome", text="He drops dead.")
    assert table.state.cast[FOE] == before
