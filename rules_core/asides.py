"""Words of a human Director's that answer no decision."""

from collections.abc import Iterator

from rules_core.decisions import Decision, prose
from rules_core.events import Said
from rules_core.game import Answer, Move, Play
from rules_core.table import DIRECTOR, Table


class Aside(Move[Table]):
    rule = "seats"

    def offer(self, state: Table) -> Iterator[Decision]:
        if not state.seats[DIRECTOR].assistant and state.rewriting is None and not state.ended:
            yield self.ask(DIRECTOR, "Add a line of narration that settles nothing", prose("Narration"))

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(Said(kind="narration", seat=DIRECTOR, text=answer["text"]))
