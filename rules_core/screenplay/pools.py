"""The three currencies: a character's Stamina, a Writer's milestones and the Director's challenges."""

from rules_core.decisions import Price
from rules_core.events import Event
from rules_core.screenplay.state import ScreenPlay


def one_stamina(state: ScreenPlay) -> Price:
    return {state.stamina_name: 1}


class StaminaChanged(Event):
    who: str
    by: int
    why: str

    def _after(self, state: ScreenPlay) -> int:
        character = state.cast[self.who]
        return min(character.stamina + self.by, character.most)

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        status = state.cast[self.who].status
        back_up = status == "helpless" and self._after(state) > 0
        return state.with_character(self.who, stamina=self._after(state), status="active" if back_up else status)

    def tell(self, state: ScreenPlay) -> str:
        character = state.cast[self.who]
        change = self._after(state) - character.stamina
        left = f"{self._after(state)}/{character.most}"
        return f"{character.name}: {change:+} {state.stamina_name} ({self.why}), now {left}." if change else ""


def _milestones(change: int) -> str:
    return f"{change:+} milestone{'s' * (abs(change) != 1)}"


class MilestonesChanged(Event):
    seat: str
    by: int
    why: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.but(milestones={**state.milestones, self.seat: state.milestones.get(self.seat, 0) + self.by})

    def tell(self, state: ScreenPlay) -> str:
        now = state.milestones.get(self.seat, 0) + self.by
        return f"{state.seats[self.seat].name}: {_milestones(self.by)} ({self.why}), now {now}."


class MilestonesEarned(Event):
    """Milestones that will be paid when the scene ends."""

    seat: str
    count: int
    why: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        earned = state.here.earned
        return state.with_scene(earned={**earned, self.seat: earned.get(self.seat, 0) + self.count})

    def tell(self, state: ScreenPlay) -> str:
        return f"{state.seats[self.seat].name}: {_milestones(self.count)} at the cut ({self.why})."


class ChallengesChanged(Event):
    by: int
    why: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        if state.scene and self.by < 0:
            spent = state.scene.challenges_spent - self.by
            state = state.with_scene(challenges_spent=spent, challenged_in=state.scene.round, opposed=True)
        return state.but(challenges=state.challenges + self.by)

    def tell(self, state: ScreenPlay) -> str:
        return f"Director's challenges: {self.by:+} ({self.why}), now {state.challenges + self.by}."
