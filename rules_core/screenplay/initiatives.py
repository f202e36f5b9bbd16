"""The Rule of Initiatives: key initiatives, the veto, and the Director's denial."""

from collections.abc import Iterator

from rules_core import cards, vetoes
from rules_core.card_edits import FactRetired
from rules_core.decisions import Decision, Text, choose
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


class KeyInitiativeDenied(Event):
    card: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        card = state.cards[self.card]
        others = tuple(seat for seat in state.key_initiatives if seat != card.owner)
        return cards.with_card(state, card.but(key=False)).but(key_initiatives=others)

    def tell(self, state: ScreenPlay) -> str:
        card = state.cards[self.card]
        return f"The key initiative {card.name} is denied. {state.seats[card.owner].name} may lay down another."

    def is_secret(self, state: ScreenPlay) -> bool:
        return state.cards[self.card].secret


class DenyInitiative(Move[ScreenPlay]):
    rule = "denial"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        writers = set(state.key_initiatives) - {DIRECTOR}
        keys = (each for each in state.cards.values() if each.key and each.owner in writers) if writers else ()
        if laid := {each.id: each.name for each in keys if each.visible_to(DIRECTOR)}:
            yield self.ask(DIRECTOR, "Deny a key initiative, and ask for another", choose("which", "Initiative", laid))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        card = play.state.cards[answer["which"]]
        for fact in card.facts:
            if fact.current:
                play.emit(FactRetired(card=card.id, number=fact.number))
        play.emit(KeyInitiativeDenied(card=card.id))


class DescriptionWithdrawn(Event):
    def apply(self, state: ScreenPlay) -> ScreenPlay:
        turn = state.turn
        kept = {"actor", "kind", "spent", "moved", "fired", "effects", *(["targets"] * (turn.kind == "retaliation"))}
        afresh = Turn(**{name: value for name, value in turn if name in kept})
        if turn.checkpoints:
            before = turn.checkpoints[0]
            afresh = afresh.but(spent=before.spent, moved=before.moved, effects=before.effects)
            state = state.but(cast={**state.cast, **before.cast})
            return state.with_scene(present=before.present, turns=(*state.here.turns[:-1], afresh))
        if turn.drew and turn.resource in state.stance(turn.actor).readied:
            state = PropStowed(who=turn.actor, resource=turn.resource).apply(state)
        return state.with_scene(turns=(*state.here.turns[:-1], afresh.but(spent=turn.spent - turn.drew)))


def _unrolled(state: ScreenPlay) -> Turn | None:
    """A description that no die has answered. One that had its effect at once must have had nothing happen since."""
    turn = state.turn_at("call", "roll", "outcome")
    if turn and turn.checkpoints:
        return turn if turn.roll is None and turn.checkpoints[-1] == state.checkpoint() else None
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
