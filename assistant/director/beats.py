"""A beat: one plain statement of what happens next, and what a model may add to it."""

from dataclasses import dataclass, replace
from typing import Literal

from prompts.treatment import Lore
from rules_core.results import Result

# What the model's own sentence tells. It comes before the beat, except that a reply takes the beat's place.
Gist = Literal["lands", "misses", "sways", "falls flat", "works", "fails", "gesture", "reply"]


@dataclass(frozen=True)
class Beat:
    text: str
    result: Result
    gist: Gist
    opening: str  # how the model's sentence starts, which keeps the lead from being its subject; empty for no sentence
    reveals: Lore | None = None

    def revealing(self, fact: str) -> "Beat":
        """This beat, having already given up a fact. The fact is told word for word."""
        text = fact if self.result.grade == "unopposed" else f"{self.text} {fact}"
        told = replace(self, text=text, reveals=Lore(name="-", fact=fact[:500]))
        return (
            replace(told, gist="gesture", opening=self.opening.rpartition(" say")[0]) if self.gist == "reply" else told
        )
