import pytest

from rules_core import draft
from rules_core.screenplay.sheets import CharacterSheet
from rules_core.views import Outline

MELEE, CLOSE, FAR = range(3)


def resources(sitting, *gear, rank="lead"):
    return CharacterSheet.model_validate(draft(sitting().state, Outline(name="Odile", rank=rank, gear=gear))).resources


@pytest.mark.parametrize(
    ("name", "damage", "reach"),
    [
        ("Sniper's rifle", 3, FAR),
        ("Hunting rifle (scoped)", 3, FAR),
        ("Tommy guns", 3, FAR),
        ("AK-47", 3, FAR),
        ("Service revolver", 2, CLOSE),
        ("Brace of pistols", 2, CLOSE),
        ("Longbow", 2, FAR),
        ("Throwing knives", 1, CLOSE),
        ("Boat hook", 2, MELEE),
        ("Two-handed sword", 2, MELEE),
        ("Staff of black glass", 2, MELEE),
        ("Shock baton", 2, MELEE),
        ("Sword cane", 1, MELEE),
    ],
)
def test_a_drafted_weapon_follows_the_weapon_table(sitting, name, damage, reach):
    weapon, _ = resources(sitting, "Lantern", name)
    assert (weapon.name, weapon.bonus, weapon.damage, weapon.reach) == (name, "damage", damage, reach)


def test_a_drafted_grenade_explodes(sitting):
    assert resources(sitting, "Grenades")[0].explosive


@pytest.mark.parametrize("name", ["Rifle scope", "Gun oil", "Grappling hook", "Pilot's lantern", "47"])
def test_other_gear_gives_a_step(sitting, name):
    assert resources(sitting, "Knife", name)[1].bonus == "step"


def test_a_weapon_takes_an_extras_one_slot(sitting):
    assert [each.name for each in resources(sitting, "Lantern", "Musket", rank="extra")] == ["Musket"]


def test_acquiring_a_resource_again_in_another_case_replaces_it(sitting):
    table = sitting()
    table.enrol(resources=[{"name": "Boat Hook"}])
    table.do("acquire", name="boat  hook", kind="two_handed")
    assert [each.damage for each in table.state.cast["c1"].resources.values()] == [2]
