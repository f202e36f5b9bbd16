"""Ciaks: Actors declare, the dice fall, and all of it is told together in one outcome."""

from collections.abc import Iterator

from rules_core.decisions import Decision, prose
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.keystone.declarations import ATTACKS, FIRST_AID
from rules_core.keystone.state import Ciak, Declaration, Keystone
from rules_core.keystone.trials import RESULTS
from rules_core.results import Grade, Result
from rules_core.table import DIRECTOR


class CiakCalled(Event):
    number: int

    def apply(self, state: Keystone) -> Keystone:
        return state.but(ciak=Ciak(number=self.number))

    def tell(self, state: Keystone) -> str:
        return f"Ciak {self.number}." if state.here.sequence == "action" else ""


def _grade(state: Keystone, declared: Declaration) -> Grade:
    if declared.result is None:
        return "unopposed"
    grade = RESULTS[declared.result].grade
    if grade == "mixed" and state.options and state.options.variant:
        return "failure"
    # An attack or a treatment that falls short changes nobody's wounds.
    return "stalemate" if grade == "mixed" and declared.stakes in (*ATTACKS, FIRST_AID) else grade


class CiakResolved(Event):
    def apply(self, state: Keystone) -> Keystone:
        return state.with_ciak(resolved=True)


class ResolveCiak(Move[Keystone]):
    rule = "results"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.declarations and not state.current_ciak.resolved:
            yield self.ask(DIRECTOR, "Resolve the Ciak")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(CiakResolved())


class NarrateCiak(Move[Keystone]):
    rule = "ciaks"
    purpose = "outcome"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.ciak and state.ciak.resolved:
            results = [
                Result(
                    actor=each.actor,
                    description=each.text,
                    targets=each.targets,
                    stakes="feat" if each.stakes == FIRST_AID else each.stakes,
                    grade=_grade(state, each),
                    effects=each.effects,
                )
                for each in state.declarations
                if each.text
            ]
            yield self.ask(DIRECTOR, "Tell how it plays out", *([prose("Outcome")] if results else []), results=results)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        if answer.decision.results:
            play.emit(Said(kind="outcome", seat=answer.seat, text=answer["text"], results=answer.decision.results))
        play.emit(CiakCalled(number=play.state.current_ciak.number + 1))
