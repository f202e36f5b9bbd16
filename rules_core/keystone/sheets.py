"""An Actor's sheet: role, Backstory and Aptitudes."""

from itertools import zip_longest
from typing import Any, Literal, NamedTuple, Self, get_args

from pydantic import Field, model_validator

from rules_core.frozen import Frozen, Name, Words
from rules_core.table import Table
from rules_core.views import Outline, Rank

Role = Literal["protagonist", "co-protagonist", "antagonist", "opponent", "minor-role"]
Age = Literal["origins", "childhood", "adolescence", "maturity"]

AGES: tuple[Age, ...] = get_args(Age)
FIRST_APTITUDES = len(AGES)  # each age of the Backstory pays for one
MOST_MILESTONES = 20
MOST_ITEMS = 20
UNTOLD = "Not told yet"


class Part(NamedTuple):
    """What a role means at the table."""

    title: str
    rank: Rank
    dice: int | None  # a fixed pool; None for those who build theirs from Aptitudes


PARTS: dict[Role, Part] = {
    "protagonist": Part("Protagonist", "lead", None),
    "co-protagonist": Part("Co-Protagonist", "ally", None),
    "antagonist": Part("Antagonist", "villain", 4),
    "opponent": Part("Opponent", "rival", 2),
    "minor-role": Part("Minor-role", "extra", 1),
}


class Milestone(Frozen):
    """A fixed fact of a Backstory."""

    fact: Name
    age: Age | None = None


class Aptitude(Frozen):
    name: Name
    covers: Words = ""


class ActorSheet(Frozen):
    name: Name
    role: Role = "protagonist"
    count: int = Field(default=1, ge=1, le=50)  # a mob acts, and is targeted, as one Actor
    backstory: tuple[Milestone, ...] = Field(default=(), max_length=MOST_MILESTONES)
    aptitudes: tuple[Aptitude, ...] = ()
    items: tuple[Name, ...] = Field(default=(), max_length=MOST_ITEMS)
    dice: int | None = Field(default=None, ge=1, le=10)  # an Antagonist's pool, if not the usual one

    @property
    def fixed_pool(self) -> int | None:
        return self.dice or PARTS[self.role].dice

    @property
    def stars(self) -> bool:
        """Whether this is a Protagonist or Co-Protagonist: only they set Thresholds and earn Fiction Dice or Stress."""
        return self.fixed_pool is None

    @model_validator(mode="after")
    def _fits_its_role(self) -> Self:
        told = {milestone.age for milestone in self.backstory}
        if self.role == "protagonist" and (missing := [age for age in AGES if age not in told]):
            raise ValueError(f"add a Milestone to the Backstory for {', '.join(missing)}")
        if len(self.aptitudes) > FIRST_APTITUDES:
            raise ValueError(f"keep at most {FIRST_APTITUDES} Aptitudes")
        if self.dice is not None and self.role != "antagonist":
            raise ValueError("leave out dice, which only an Antagonist's sheet sets")
        if self.count > 1 and self.stars:
            raise ValueError(f"a {PARTS[self.role].title} is one person, so leave out count")
        return self


def draft(state: Table, outline: Outline) -> dict[str, Any]:
    """A legal sheet. Each Aptitude stands for the age of the Backstory that taught it."""
    role = next(role for role, part in PARTS.items() if part.rank == outline.rank)
    traits = [(name, covers) for name, covers in outline.traits.items() if name.strip()][:FIRST_APTITUDES]
    backstory: list[dict[str, str]] = []
    if role == "protagonist":
        learnt = (name for name, _ in traits)
        backstory = [{"age": age, "fact": fact} for age, fact in zip_longest(AGES, learnt, fillvalue=UNTOLD)]
    backstory += [{"fact": fact} for fact in (outline.drive, outline.flaw) if fact.strip()]
    return {
        "name": outline.name,
        "role": role,
        "count": 1 if PARTS[role].dice is None else outline.count,
        "backstory": backstory,
        "aptitudes": [{"name": name, "covers": covers} for name, covers in traits],
        "items": [item for item in outline.gear if item.strip()][:MOST_ITEMS],
    }
