"""The Rule of Initiatives: key initiatives, the veto, and the Director's denial."""

from collections.abc import Iterator

from rules_core import cards, vetoes
from rules_core.decisions import Decision, Text
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.resources import PropStowed
from rules_core.screenplay.state import ScreenPlay, Turn
from rules_core.table import DIRECTOR, Card, Fact, Saying


class KeyInitiativeUsed(Event):
    seat: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.but(key_initiatives=(*state.key_initiatives, self.seat))


class KeyInitiative(Move[ScreenPlay]):
    """The Director's chance comes with the formats; after that anyone may use theirs, however late."""

    rule = "key_initiatives"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        fact = Text(name="fact", label="What is true of it", role="fact")
        for seat in state.seats:
            if seat not in state.key_initiatives and (state.formats or seat == DIRECTOR):
                yield self.ask(seat, "Fix one thing that the story must hold", cards.NAME, cards.KIND, fact)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        words = {"name": answer["name"], "kind": answer["kind"], "facts": (Fact(text=answer["fact"]),)}
        play.emit(cards.CardAdded(card=Card(id=cards.next_card_id(play.state), owner=answer.seat, key=True, **words)))
        play.emit(KeyInitiativeUsed(seat=answer.seat))


class DescriptionWithdrawn(Event):
    def apply(self, state: ScreenPlay) -> ScreenPlay:
        turn = state.turn
        kept = {"actor", "kind", "spent", "moved", "fired", "effects", *(["targets"] * (turn.kind == "retaliation"))}
        afresh = Turn(**{name: value for name, value in turn if name in kept})
        if turn.drew and turn.resource in state.stance(turn.actor).readied:
            state = PropStowed(who=turn.actor, resource=turn.resource).apply(state)
        return state.with_scene(turns=(*state.here.turns[:-1], afresh.but(spent=turn.spent - turn.drew)))


def _unrolled(state: ScreenPlay) -> Turn | None:
    """An ordinary description that no die has answered."""
    turn = state.turn_at("call", "roll", "outcome")
    unanswered = turn and turn.potential and (turn.roll is None or (turn.roll.manner and not turn.roll.sides))
    return turn if unanswered else None


class Veto(vetoes.Veto[ScreenPlay]):
    def withdraw(self, play: Play[ScreenPlay], saying: Saying) -> bool:
        turn = _unrolled(play.state)
        if turn is None or saying.kind != "description" or turn.description != saying.text:
            return False
        play.emit(DescriptionWithdrawn())
        return True


class Deny(Move[ScreenPlay]):
    rule = "denial"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        turn = _unrolled(state)
        if turn and state.cast[turn.actor].writers and state.rewriting is None:
            yield self.ask(DIRECTOR, "Deny the description, and ask for another", actor=turn.actor)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        text = play.state.turn.description
        play.emit(DescriptionWithdrawn())
        if any(saying.text == text for saying in play.state.recent):
            play.emit(vetoes.Retracted(text=text, by=DIRECTOR, rewrite=False))
