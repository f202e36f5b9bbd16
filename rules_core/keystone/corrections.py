"""The Director putting a sheet or the Plot Twist reserve right. A correction is logged as one."""

from collections.abc import Iterator

from rules_core.decisions import Decision, Field, Number, Text, choose_several
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.sheets import CRIPPLING
from rules_core.keystone.state import Actor, Keystone
from rules_core.keystone.wounds import CRIPPLING_BOXES, CRITICAL_BOXES
from rules_core.table import DIRECTOR

LABELS = {"fiction_dice": "Fiction Dice", "stress": "Stress", "crippling": "Crippling", "critical": "Critical"}
LARGEST_POOL = 99
WHY = Text(name="why", label="What went wrong")
_NAME = Text(name="name", label="Their right name", default="", optional=True)
_LISTS = {"setbacks": "Setback", "aggravatings": "Aggravating", "cognitive_wounds": "Cognitive Wound"}


def _liftable(actor: Actor) -> dict[str, str]:
    found = {
        f"{key}.{at}": f"{label}: {each if isinstance(each, str) else each.name}"
        for key, label in _LISTS.items()
        for at, each in enumerate(getattr(actor, key))
    }
    if actor.scratches:
        found["scratches"] = "Every Scratch"
    if actor.status == "down":
        found["mortal"] = "The Mortal wound"
    return found


class ActorCorrected(Event):
    actor: str
    counts: dict[str, int]
    why: str
    name: str = ""
    lifted: tuple[str, ...] = ()  # keys from `_liftable`

    def apply(self, state: Keystone) -> Keystone:
        actor = state.actors[self.actor].but(**self.counts)
        for key in _LISTS:
            left = (each for at, each in enumerate(getattr(actor, key)) if f"{key}.{at}" not in self.lifted)
            actor = actor.but(**{key: tuple(left)})
        if "scratches" in self.lifted:
            actor = actor.but(scratches=0, scratched_until=0)
        if "mortal" in self.lifted:
            actor = actor.but(status="active")
        if self.name:
            actor = actor.but(sheet=actor.sheet.but(name=self.name))
        return state.but(actors={**state.actors, self.actor: actor})

    def tell(self, state: Keystone) -> str:
        actor = state.actors[self.actor]
        changes = [f"{LABELS[name]} {getattr(actor, name)} to {count}" for name, count in self.counts.items()]
        changes += [f"{_liftable(actor)[key]} lifted" for key in self.lifted]
        changes += [f"now called {self.name}"] * bool(self.name)
        return f"Correction for {actor.name} ({self.why}): {', '.join(changes) or 'no change'}."


class Correct(Move[Keystone]):
    rule = "corrections"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in state.living if not state.declarations else ():
            fields = tuple(self._fields(actor))
            # The players must not learn of one whom they have yet to meet.
            for seat in (DIRECTOR,) if actor.id in state.offstage else state.directing_seats:
                yield self.ask(seat, "Correct a sheet", WHY, *fields, actor=actor.id)

    def _fields(self, actor: Actor) -> Iterator[Field]:
        limits = {"fiction_dice": LARGEST_POOL, "stress": LARGEST_POOL} if actor.sheet.stars else {}
        if actor.sheet.part.lightest_wound <= CRIPPLING:
            limits |= {"crippling": CRIPPLING_BOXES, "critical": CRITICAL_BOXES}
        for name, most in limits.items():
            now = getattr(actor, name)
            yield Number(name=name, label=LABELS[name], low=0, high=max(most, now), default=now)
        yield choose_several("lift", "What to lift", _liftable(actor))
        yield _NAME

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        actor = play.state.actors[answer.actor]
        counts = {
            name: answer[name] for name in LABELS if answer.get(name, getattr(actor, name)) != getattr(actor, name)
        }
        play.emit(
            ActorCorrected(actor=actor.id, counts=counts, why=answer["why"], name=answer["name"], lifted=answer["lift"])
        )


class ReserveCorrected(Event):
    twists: int
    why: str

    def apply(self, state: Keystone) -> Keystone:
        return state.but(twists=self.twists)

    def tell(self, state: Keystone) -> str:
        return f"Correction ({self.why}): Plot Twist reserve {state.twists} to {self.twists}."


class CorrectPools(Move[Keystone]):
    rule = "corrections"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        high = max(LARGEST_POOL, state.twists)
        twists = Number(name="twists", label="Plot Twist reserve", low=0, high=high, default=state.twists)
        for seat in state.directing_seats if state.options else ():
            yield self.ask(seat, "Correct the Plot Twist reserve", WHY, twists)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(ReserveCorrected(twists=answer["twists"], why=answer["why"]))
