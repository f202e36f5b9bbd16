from functools import partial

import pytest

from rules_core.screenplay.sheets import BUILDS
from rules_core.table import DIRECTOR
from tests.rules_core.screenplay.ensemble import ANA
from tests.rules_core.sitting import Sitting


class ScreenPlaySitting(Sitting):
    def enrol(self, type="lead", seat=None, **sheet):
        """Add a character whose potentials are p1, p2… best first and whose resources are r1, r2…; gives its id."""
        potentials = [{"name": f"Potential {n}", "die": die} for n, die in enumerate(BUILDS[type].dice, 1)]
        plain = {"name": f"Character {self.state.enrolled + 1}", "type": type, "potentials": potentials}
        if type == "lead":
            plain["motivations"] = ["A motivation"]
        self.do("enrol", seat=seat or ("w1" if type == "lead" else DIRECTOR), sheet=plain | sheet)
        return f"c{self.state.enrolled}"

    def open_scene(self, **scene):
        """Set a scene with everyone in it, and give the opening shot."""
        self.do("set_scene", **{"place": "A place", "goal": "A goal", "cast": list(self.state.cast), **scene})
        self.do("opening_shot")

    def pass_to(self, who):
        """Everyone else passes, and keeps up what they can, until this character is to describe."""
        self.until("describe")
        while self.pending.actor != who:
            self.do("pass")
            self.until("describe")


@pytest.fixture
def sitting():
    return partial(ScreenPlaySitting, "screenplay")


@pytest.fixture
def ensemble(sitting):
    """Everyone in ensemble.py is enrolled, and no scene is set."""
    table = sitting(writers=2)
    table.enrol(resources=[{"name": "Sword"}])
    table.enrol(seat="w2")
    table.enrol("supporting")
    table.enrol("extra", count=4)
    return table


@pytest.fixture
def table(ensemble):
    """The ensemble's scene is open, and Ana is to describe."""
    ensemble.open_scene()
    ensemble.do("name_next", who=ANA)
    return ensemble
