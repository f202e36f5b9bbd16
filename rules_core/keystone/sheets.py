"""An Actor's sheet: role, Backstory, Aptitudes and items."""

from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self, get_args

from pydantic import Field, model_validator

from rules_core.frozen import Frozen, Name, Words
from rules_core.views import Outline, Rank

if TYPE_CHECKING:
    from rules_core.keystone.state import Keystone

Role = Literal["protagonist", "co-protagonist", "antagonist", "opponent", "minor-role"]
Age = Literal["origins", "childhood", "adolescence", "maturity"]
Benefit = Literal["extra_die", "wound_category", "special_effect", "protection", "area", "duration"]
Modifier = Literal["aptitude", "recovery", "stress", "fiction_dice"]

AGES: tuple[Age, ...] = get_args(Age)
SCRATCH, CRIPPLING, CRITICAL, MORTAL = range(4)
BENEFITS: dict[str, str] = {
    "extra_die": "Extra Die",
    "wound_category": "Wound Category",
    "special_effect": "Special Effect",
    "protection": "Protection",
    "area": "Area",
    "duration": "Duration",
}
MODIFIERS: dict[str, str] = {
    "aptitude": "An Aptitude with a Condition",
    "recovery": "Clearing an Aggravating costs no Fiction Die",
    "stress": "1 Stress less at the end of each Episode",
    "fiction_dice": "1 Fiction Die more at the end of each Series",
}
LONGEST_LIST = 20
UNTOLD = "Not told yet"


class Part(NamedTuple):
    """What a role means at the table."""

    title: str
    rank: Rank
    dice: int | None  # a fixed pool; None for those who build theirs from Aptitudes
    lightest_wound: int


PARTS: dict[Role, Part] = {
    "protagonist": Part("Protagonist", "lead", None, SCRATCH),
    "co-protagonist": Part("Co-Protagonist", "ally", None, CRIPPLING),
    "antagonist": Part("Antagonist", "villain", 4, SCRATCH),
    "opponent": Part("Opponent", "rival", 2, CRIPPLING),
    "minor-role": Part("Minor-role", "extra", 1, MORTAL),
}


class Milestone(Frozen):
    """A fixed fact of a Backstory. One with an age gives a Culture Modifier."""

    fact: Name
    age: Age | None = None
    modifier: Modifier = "aptitude"


class Condition(Frozen):
    name: Name
    benefit: Benefit


class Aptitude(Frozen):
    name: Name
    covers: Words = ""
    conditions: tuple[Condition, ...] = ()


class Item(Frozen):
    name: Name
    conditions: tuple[Condition, ...] = Field(default=(), max_length=3)


class ActorSheet(Frozen):
    name: Name
    role: Role = "protagonist"
    count: int = Field(default=1, ge=1, le=50)  # a mob acts, and is targeted, as one Actor
    culture: Words = ""
    looks: Words = ""
    backstory: tuple[Milestone, ...] = ()
    aptitudes: tuple[Aptitude, ...] = ()
    items: tuple[Item, ...] = ()
    dice: int | None = Field(default=None, ge=1, le=10)  # an Antagonist's pool, if not the usual one
    peaceful: bool = False

    @property
    def part(self) -> Part:
        return PARTS[self.role]

    @property
    def fixed_pool(self) -> int | None:
        return self.dice or self.part.dice

    @property
    def stars(self) -> bool:
        """Whether this is a Protagonist or Co-Protagonist: only they set Thresholds and earn Fiction Dice or Stress."""
        return self.fixed_pool is None

    def modifiers(self, kind: Modifier) -> int:
        return sum(milestone.age is not None and milestone.modifier == kind for milestone in self.backstory)


class NewSheet(ActorSheet):
    """A sheet as it must be at creation. Play then grows it past these limits."""

    @model_validator(mode="after")
    def _fits_its_role(self) -> Self:
        ages = [milestone.age for milestone in self.backstory if milestone.age]
        conditions = sum(len(aptitude.conditions) for aptitude in self.aptitudes)
        paid_for = self.modifiers("aptitude") if self.role == "protagonist" else len(AGES)
        faults = {
            f"give the Backstory one Milestone for each of {', '.join(AGES)}": (
                len(set(ages)) < len(ages) or (self.role == "protagonist" and len(ages) < len(AGES))
            ),
            "give every Aptitude at least one Condition": (
                self.stars and not all(aptitude.conditions for aptitude in self.aptitudes)
            ),
            f"the Backstory pays for {paid_for} Condition(s) on Aptitudes, and this sheet has {conditions}": (
                conditions != paid_for if self.role == "protagonist" else self.stars and conditions > paid_for
            ),
            "leave out dice, which only an Antagonist's sheet sets": bool(self.dice) and self.role != "antagonist",
            f"a {self.part.title} is one person, so leave out count": self.count > 1 and self.stars,
            f"keep each list to {LONGEST_LIST} entries": (
                max(len(self.backstory), len(self.aptitudes), len(self.items), conditions) > LONGEST_LIST
            ),
        }
        for fault, found in faults.items():
            if found:
                raise ValueError(fault)
        return self


_DRAFT_CONDITIONS = (
    ("Practised", "extra_die"),
    ("Seasoned", "extra_die"),
    ("A Flair for It", "special_effect"),
    ("Second Nature", "extra_die"),
)


def draft(state: "Keystone", outline: Outline) -> dict[str, Any]:
    """A legal sheet. Each age of the Backstory gives one Condition, dealt round the Aptitudes."""
    role = next(role for role, part in PARTS.items() if part.rank == outline.rank)
    traits = [pair for pair in outline.traits.items() if pair[0].strip()][: len(AGES)] or [("Gets By", "")]
    conditions = [{"name": name, "benefit": benefit} for name, benefit in _DRAFT_CONDITIONS]
    conditions = {"protagonist": conditions, "co-protagonist": conditions[: len(traits)]}.get(role, [])
    backstory: list[dict[str, str]] = []
    if role == "protagonist":
        learnt = (name for name, _ in traits)
        backstory = [{"age": age, "fact": fact} for age, fact in zip_longest(AGES, learnt, fillvalue=UNTOLD)]
    backstory += [{"fact": fact} for fact in (outline.drive, outline.flaw) if fact.strip()]
    # House rule: the usual Antagonist suits one or two Protagonists, and gains a die for every two more.
    leads = sum(actor.sheet.role == "protagonist" and actor.status != "dead" for actor in state.actors.values())
    more = min((leads - 1) // 2, 3) if role == "antagonist" else 0
    return {
        **({"dice": (PARTS[role].dice or 0) + more} if more > 0 else {}),
        "name": outline.name,
        "role": role,
        "count": 1 if PARTS[role].dice is None else outline.count,
        "backstory": backstory,
        "aptitudes": [
            {"name": name, "covers": covers, "conditions": conditions[index :: len(traits)]}
            for index, (name, covers) in enumerate(traits)
        ],
        "items": [{"name": item} for item in outline.gear if item.strip()][:LONGEST_LIST],
        "peaceful": outline.peaceful,
    }
