"""Sequences. In a Narrative one anybody adds to the Scene; an Action one runs in Ciaks."""

from collections.abc import Iterator

from rules_core.decisions import Decision, prose
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.keystone.state import Keystone
from rules_core.table import DIRECTOR


class SequenceBegan(Event):
    sequence: str

    def apply(self, state: Keystone) -> Keystone:
        return state.with_scene(sequence=self.sequence, trials=0, fought=True)

    def tell(self, state: Keystone) -> str:
        return "An Action Sequence begins." if self.sequence == "action" else "The Action Sequence is over."


class Narrate(Move[Keystone]):
    rule = "sequences"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat in state.seats if state.playing else ():
            if seat == DIRECTOR or state.here.sequence == "narrative":
                yield self.ask(seat, "Add a detail, an extra, the weather or the hour", prose("Narration"))

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(Said(kind="narration", seat=answer.seat, text=answer["text"]))


class StartAction(Move[Keystone]):
    rule = "sequences"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.at_rest and state.here.sequence == "narrative":
            yield self.ask(DIRECTOR, "Begin an Action Sequence")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(SequenceBegan(sequence="action"))


class EndAction(Move[Keystone]):
    rule = "sequences"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.at_rest and state.here.sequence == "action" and not state.owes_a_trial:
            yield self.ask(DIRECTOR, "End the Action Sequence")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(SequenceBegan(sequence="narrative"))
