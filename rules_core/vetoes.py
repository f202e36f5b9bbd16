"""Sending a line back to be written again. The dice and all that followed from them stand."""

from collections.abc import Iterator

from rules_core.decisions import CardPick, Choice, Decision, Option, Purpose, prose
from rules_core.events import Event, S, Said
from rules_core.game import Answer, Move, Play
from rules_core.table import DIRECTOR, Saying, Table

_PURPOSES: dict[str, Purpose] = {
    "opening": "opening",
    "description": "describe",
    "outcome": "outcome",
    "narration": "twist",
}


class Retracted(Event):
    """A line that is no longer part of the story."""

    text: str
    by: str
    card: str = ""
    rewrite: bool = True

    def apply(self, state: S) -> S:
        saying = next(each for each in reversed(state.recent) if each.text == self.text)
        recent = tuple(each for each in state.recent if each is not saying)
        return state.but(recent=recent, rewriting=saying if self.rewrite else None)

    def tell(self, state: Table) -> str:
        card = state.cards.get(self.card)
        over = f", who has the final say on {card.name}" if card and not card.secret else ""
        return f"A line is sent back by {state.seats[self.by].name}{over}."


class Rewritten(Event):
    def apply(self, state: S) -> S:
        return state.but(rewriting=None)


class Veto(Move[S]):
    """A player's veto rests on their card or character; the Director's on the established facts and the rating."""

    rule = "veto"

    def offer(self, state: S) -> Iterator[Decision]:
        for seat in state.seats if state.rewriting is None else ():
            lines = [(index, each) for index, each in enumerate(state.recent) if each.seat != seat]
            if lines:
                options = tuple(Option(value=str(index), label=each.text) for index, each in reversed(lines))
                grounds = "the facts" if seat == DIRECTOR else "your character"
                card = CardPick(
                    name="card", label=f"Your card that it misuses, if not {grounds}", default="", owned=True
                )
                yield self.ask(seat, "Send a line back", Choice(name="line", label="Line", options=options), card)

    def make(self, play: Play[S], answer: Answer) -> None:
        saying = play.state.recent[int(answer["line"])]
        rewrite = not self.withdraw(play, saying)
        play.emit(Retracted(text=saying.text, by=answer.seat, card=answer["card"], rewrite=rewrite))

    def withdraw(self, play: Play[S], saying: Saying) -> bool:
        """Take back the move that a line made, if nothing has come of it yet."""
        return False


class Rewrite(Move[S]):
    rule = "veto"

    def offer(self, state: S) -> Iterator[Decision]:
        if saying := state.rewriting:
            decision = self.ask(
                saying.seat,
                f"Write this again: {saying.text}",
                prose("Line"),
                actor=saying.actor,
                results=saying.results,
            )
            yield decision.but(purpose=_PURPOSES[saying.kind])

    def make(self, play: Play[S], answer: Answer) -> None:
        saying = play.state.rewriting
        assert saying is not None
        play.emit(Rewritten())
        play.emit(Said(**{**dict(saying), "text": answer["text"]}))
