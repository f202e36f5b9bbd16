"""The book's weapon table, applied to gear that a drafted character has only by name."""

import re
from typing import Any

_RANGED_ADVANCED = {"ranged": True, "advanced": True}
# Each row of the table, with the things that belong to it.
_ROWS: tuple[tuple[dict[str, Any], str], ...] = (
    (
        {},
        "knife knives dagger dirk stiletto razor shiv blade sword sabre saber rapier cutlass scimitar katana machete "
        "cleaver hatchet axe tomahawk mace club cudgel cosh blackjack baton truncheon nightstick cane hammer mallet "
        "flail morningstar whip crowbar poker sickle hook knuckles knuckleduster bayonet longsword shortsword "
        "broadsword swordstick bullwhip switchblade",
    ),
    (
        {"hands": 2},
        "greatsword claymore zweihander greataxe battleaxe poleaxe pickaxe warhammer sledgehammer maul halberd glaive "
        "pike pikestaff spear lance trident staff quarterstaff scythe pitchfork gaff boathook bat",
    ),
    ({"advanced": True}, "taser lightsaber lightsabre vibroblade"),
    ({"hands": 2, "advanced": True}, "chainsaw"),
    ({"ranged": True}, "javelin harpoon dart shuriken sling slingshot boomerang bolas blowpipe blowgun"),
    ({"hands": 2, "ranged": True}, "bow longbow shortbow crossbow arbalest"),
    (
        _RANGED_ADVANCED,
        "gun pistol revolver handgun sidearm firearm derringer sixgun sixshooter flintlock magnum glock colt luger "
        "beretta uzi blaster phaser raygun laser",
    ),
    (
        {"hands": 2, **_RANGED_ADVANCED},
        "rifle shotgun carbine musket blunderbuss arquebus winchester kalashnikov ak machinegun submachinegun tommygun "
        "smg minigun railgun flamethrower",
    ),
    ({"ranged": True, "explosive": True}, "grenade bomb dynamite explosive molotov molotovcocktail"),
    ({"hands": 2, "explosive": True, **_RANGED_ADVANCED}, "bazooka launcher mortar cannon"),
)
_WEAPONS = {name: traits for traits, names in _ROWS for name in names.split()}
# Words before a weapon's name that move it to another row.
_QUALITIES: tuple[tuple[dict[str, Any], str], ...] = (
    ({"hands": 2}, "two handed|great|sniper"),
    ({"hands": 1}, "one handed|hand crossbow"),
    ({"ranged": True}, "throwing"),
    ({"advanced": True}, "laser|plasma|energy|shock|stun|electric|vibro"),
)
_NOT_WEAPONS = ("grappling hook", "fish hook", "violin bow", "fiddle bow", "glue gun")


def weapon_traits(name: str) -> dict[str, Any] | None:
    """The keys that a weapon's resource has besides its name and bonus. None if the name is no known weapon's."""
    # A name's noun ends its first part, as in "staff of black glass", or else a later one, as in "brace of pistols".
    for part in re.split(r" (?:of|with|and|from) |[,(]", name.casefold()):
        words = re.findall(r"[^\W\d_]+", re.sub(r"['’]s\b", "", part))
        phrase = " ".join(words)
        nouns = ["".join(words[-2:]), *words[-1:]]
        found = (_WEAPONS.get(noun, _WEAPONS.get(noun.removesuffix("s"))) for noun in nouns)
        traits = next((each for each in found if each is not None), None)
        if traits is not None and not phrase.endswith(_NOT_WEAPONS):
            for quality, signs in _QUALITIES:
                traits = traits | quality if re.search(rf"\b(?:{signs})\b", phrase) else traits
            return dict(traits)
    return None
