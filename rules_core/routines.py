"""The routine decisions of each game: those whose default a player may order to be taken without asking."""

from typing import NamedTuple

from rules_core.decisions import Decision
from rules_core.keystone import KEYSTONE, consequences, protections, rolling, wounds
from rules_core.keystone.scenes import ConfirmCut
from rules_core.screenplay import SCREENPLAY, complications, outcomes, rolls, shifts, turns
from rules_core.screenplay.scenes import Wrap
from rules_core.table import Table


class Routine(NamedTuple):
    move: str
    default: str  # what taking the default means
    plainly_best: bool = False
    field: str = ""  # where the move is routine only when it asks this

    def covers(self, decision: Decision) -> bool:
        return decision.move == self.move and (not self.field or any(f.name == self.field for f in decision.fields))


_ROUTINES = {
    SCREENPLAY.name: {
        "defence": Routine(rolls.Defend.name, "Defend with the best potential and resource", plainly_best=True),
        "shift": Routine(shifts.AnswerRoll.name, "Never shift or re-roll"),
        "complication": Routine(complications.Complicate.name, "Take the first complication offered"),
        "outcome": Routine(outcomes.Outcome.name, "Let Cuecard write the outcomes that are yours to write"),
        "next": Routine(turns.NameNext.name, "Let the other side go next"),
        "cut": Routine(Wrap.name, "Accept a proposed cut, and Cuecard's view of the goal", field="cut"),
    },
    KEYSTONE.name: {
        "threshold": Routine(rolling.ChooseThreshold.name, "Aim at the lowest Threshold"),
        "buy": Routine(rolling.SecondChance.name, "Never buy a result after a short roll"),
        "wound": Routine(wounds.Escalate.name, "Strike as hard as the roll allows"),
        "protection": Routine(protections.Protect.name, "Use a Protection whenever one works"),
        "effect": Routine(consequences.UseSpecialEffect.name, "Pass up Special Effects"),
        "cut": Routine(ConfirmCut.name, "Accept a proposed cut"),
    },
}


def routines(state: Table) -> dict[str, Routine]:
    """By the word that a player knows each by."""
    return _ROUTINES[state.game] if state.game else {}
