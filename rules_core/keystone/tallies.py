"""Fiction Dice and Stress changing hands."""

from rules_core.events import Event
from rules_core.keystone.state import Keystone

ONE_DIE = {"Fiction Die": 1}


class FictionDiceChanged(Event):
    actor: str
    by: int
    why: str

    def apply(self, state: Keystone) -> Keystone:
        return state.with_actor(self.actor, fiction_dice=state.actors[self.actor].fiction_dice + self.by)

    def tell(self, state: Keystone) -> str:
        now = state.actors[self.actor].fiction_dice + self.by
        return f"Fiction Dice for {state.name(self.actor)}: {self.by:+} ({self.why}), now {now}."


class StressChanged(Event):
    actor: str
    by: int
    why: str

    def apply(self, state: Keystone) -> Keystone:
        return state.with_actor(self.actor, stress=state.actors[self.actor].stress + self.by)

    def tell(self, state: Keystone) -> str:
        now = state.actors[self.actor].stress + self.by
        return f"Stress for {state.name(self.actor)}: {self.by:+} ({self.why}), now {now}."
