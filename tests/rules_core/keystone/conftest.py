from functools import partial

import pytest

from rules_core.keystone.sheets import AGES
from rules_core.table import DIRECTOR
from tests.rules_core.sitting import Sitting


class KeystoneSitting(Sitting):
    def enrol(self, role="protagonist", benefits=(), seat=None, **sheet):
        """Add an Actor and give its id. Up to four `benefits` become the Conditions of its one Aptitude, a1."""
        conditions = [{"name": f"Condition {n}", "benefit": benefit} for n, benefit in enumerate(benefits, 1)]
        plain = {"name": f"Actor {self.state.enrolled + 1}", "role": role}
        if conditions:
            plain["aptitudes"] = [{"name": "An Aptitude", "conditions": conditions}]
        if role == "protagonist":
            modifiers = ["aptitude"] * len(conditions) + ["fiction_dice"] * len(AGES)
            plain["backstory"] = [{"fact": a, "age": a, "modifier": m} for a, m in zip(AGES, modifiers, strict=False)]
        self.do("enrol", seat=seat or ("w1" if "protagonist" in role else DIRECTOR), sheet=plain | sheet)
        return f"c{self.state.enrolled}"

    def give(self, actor, **counts):
        """Set fiction_dice, stress, crippling or critical, between Ciaks."""
        self.do("correct", actor, why="Setting up", **counts)

    def open_scene(self, sequence="action", **scene):
        """Set a Scene with everyone who is fit in it, and open it."""
        cast = [actor.id for actor in self.state.living if actor.status == "active"]
        self.do("frame_scene", **{"place": "A place", "goal": "A goal", "cast": cast, "sequence": sequence, **scene})
        self.do("open_scene")


@pytest.fixture
def sitting():
    return partial(KeystoneSitting, "keystone")
