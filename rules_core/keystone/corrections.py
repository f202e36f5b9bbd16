"""The Director putting a sheet's numbers right. A correction is logged as one."""

from collections.abc import Iterator

from rules_core.decisions import Decision, Number, Text
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.sheets import CRIPPLING
from rules_core.keystone.state import Keystone
from rules_core.keystone.wounds import CRIPPLING_BOXES, CRITICAL_BOXES

LABELS = {"fiction_dice": "Fiction Dice", "stress": "Stress", "crippling": "Crippling", "critical": "Critical"}
LARGEST_POOL = 99


class ActorCorrected(Event):
    actor: str
    counts: dict[str, int]
    why: str

    def apply(self, state: Keystone) -> Keystone:
        return state.with_actor(self.actor, **self.counts)

    def tell(self, state: Keystone) -> str:
        actor = state.actors[self.actor]
        changes = (f"{LABELS[name]} {getattr(actor, name)} to {count}" for name, count in self.counts.items())
        return f"Correction for {actor.name} ({self.why}): {', '.join(changes) or 'no change'}."


class Correct(Move[Keystone]):
    rule = "corrections"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in state.living if not state.declarations else ():
            limits = {"fiction_dice": LARGEST_POOL, "stress": LARGEST_POOL} if actor.sheet.stars else {}
            if actor.sheet.part.lightest_wound <= CRIPPLING:
                limits |= {"crippling": CRIPPLING_BOXES, "critical": CRITICAL_BOXES}
            fields = [
                Number(
                    name=name,
                    label=LABELS[name],
                    low=0,
                    high=max(most, getattr(actor, name)),
                    default=getattr(actor, name),
                )
                for name, most in limits.items()
            ]
            for seat in state.directing_seats if fields else ():
                yield self.ask(
                    seat, "Correct a sheet", Text(name="why", label="What went wrong"), *fields, actor=actor.id
                )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        actor = play.state.actors[answer.actor]
        counts = {
            name: answer[name] for name in LABELS if answer.get(name, getattr(actor, name)) != getattr(actor, name)
        }
        play.emit(ActorCorrected(actor=actor.id, counts=counts, why=answer["why"]))
