"""Character sheets as players write them."""

from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from rules_core.frozen import Frozen, Name, Words

Type = Literal["lead", "supporting", "extra"]
ComplicationKind = Literal["damage", "penalty", "restriction", "inception"]
Attrition = Literal["each_three", "each_hit", "all_at_once"]


class Build(NamedTuple):
    dice: tuple[str, ...]
    slots: int
    stamina: int


BUILDS: dict[str, Build] = {
    "lead": Build(("d8", "d6", "d6"), 3, 15),
    "supporting": Build(("d8", "d6"), 2, 7),
    "extra": Build(("d6",), 1, 3),
}
LARGEST_GROUP = 50
MOST_STAMINA = 200
MOST_RESOURCES = 20
MOST_ROLES = 2


class SheetPotential(Frozen):
    name: Name
    die: Literal["d6", "d8"]
    about: Words = ""


class Resource(Frozen):
    name: Name
    bonus: Literal["step", "damage", "unslotted"] = "step"
    kind: Literal["prop", "worn", "skill"] = "prop"  # only a prop has to be readied
    hands: Literal[1, 2] = 1
    ranged: bool = False
    advanced: bool = False
    explosive: bool = False
    count: int | None = Field(default=None, ge=1, le=99)
    potential: Words = ""  # the name of the potential that a skill comes from

    @property
    def damage(self) -> int:
        return 1 if self.kind == "skill" else self.hands + self.advanced

    @property
    def reach(self) -> int:
        """In bands: 0 is Melee, 1 Close and 2 Far."""
        return self.hands if self.ranged else 0


class Role(Frozen):
    name: Name
    benefit: Words = ""
    steps: int = Field(default=0, ge=-2, le=2)
    damage: int = Field(default=0, ge=0, le=3)
    once_per_round: bool = False


class CharacterSheet(Frozen):
    name: Name
    type: Type = "lead"
    count: int = Field(default=1, ge=1, le=LARGEST_GROUP)
    stamina: int | None = Field(default=None, le=MOST_STAMINA)
    potentials: tuple[SheetPotential, ...]
    resources: tuple[Resource, ...] = Field(default=(), max_length=MOST_RESOURCES)
    motivations: tuple[Name, ...] = Field(default=(), max_length=9)
    hindrances: tuple[Name, ...] = Field(default=(), max_length=9)
    roles: tuple[Role, ...] = Field(default=(), max_length=MOST_ROLES)
    spends_stamina: bool = False  # lets an extra shift, interrupt and retaliate
    damage_trigger: tuple[ComplicationKind, ...] = ()
    attrition: Attrition = "each_three"
    peaceful: bool = False

    @property
    def base_stamina(self) -> int:
        return BUILDS[self.type].stamina * self.count

    @model_validator(mode="after")
    def _follows_its_build(self) -> Self:
        build = BUILDS[self.type]
        names = [potential.name for potential in self.potentials]
        faults = {
            f"this type starts with the potentials {', '.join(build.dice)}": (
                sorted(potential.die for potential in self.potentials) != sorted(build.dice)
            ),
            "only extras come in groups": self.count > 1 and self.type != "extra",
            f"this character starts with {self.base_stamina} Stamina; only the Director's supporting cast has more": (
                self.stamina is not None
                and (self.stamina < build.stamina if self.type == "supporting" else self.stamina != self.base_stamina)
            ),
            f'this type has {build.slots} resource slot(s); give the others bonus = "unslotted"': (
                sum(resource.bonus != "unslotted" for resource in self.resources) > build.slots
            ),
            "list each resource once": len({resource.name.casefold() for resource in self.resources})
            < len(self.resources),
            "a skill must name the potential that it comes from": any(
                resource.kind == "skill" and resource.potential not in names for resource in self.resources
            ),
            "a lead needs a motivation": self.type == "lead" and not self.motivations,
            "only supporting characters have damage triggers": bool(self.damage_trigger) and self.type != "supporting",
        }
        for fault, found in faults.items():
            if found:
                raise ValueError(fault)
        return self


def same_name(one: str, other: str) -> bool:
    return one.casefold().split() == other.casefold().split()
