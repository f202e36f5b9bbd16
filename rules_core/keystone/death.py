"""What follows a Mortal wound: an Actor is down or dead, and a dead Protagonist is mourned."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Option, Text
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.actors import LegacyAdded
from rules_core.keystone.keystones import fix
from rules_core.keystone.state import Keystone
from rules_core.results import Effect
from rules_core.table import DIRECTOR


class Fell(Event):
    notable = True
    actor: str
    dead: bool

    def apply(self, state: Keystone) -> Keystone:
        if not self.dead:
            return state.with_actor(self.actor, status="down")
        if state.actors[self.actor].sheet.role == "protagonist":
            state = state.but(unmourned=(*state.unmourned, self.actor))
        for declared in state.declarations:
            out, dead = Effect(kind="out", who=self.actor), Effect(kind="dead", who=self.actor)
            state = state.with_declaration(
                declared.actor, effects=tuple(dead if e == out else e for e in declared.effects)
            )
        return state.with_actor(self.actor, status="dead", fiction_dice=0, effects=())

    def tell(self, state: Keystone) -> str:
        return f"{state.name(self.actor)}: {'dead' if self.dead else 'down, and out of the action'}."


def die(play: Play[Keystone], who: str) -> None:
    actor = play.state.actors[who]
    play.emit(Fell(actor=who, dead=True))
    if actor.sheet.role == "protagonist":
        play.emit(LegacyAdded(seat=actor.seat, dice=actor.fiction_dice))


class DecideDeath(Move[Keystone]):
    rule = "death"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in state.cast:
            if actor.status == "falling":
                fates = (
                    Option(value="down", label="Down, but alive", tag="out"),
                    Option(value="dead", label="Dead", tag="dead"),
                )
                fate = Choice(name="fate", label="Fate", options=fates)
                yield self.ask(actor.seat, f"A Mortal wound. Is this the end for {actor.name}?", fate, actor=actor.id)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        if answer["fate"] == "dead":
            die(play, answer.actor)
        else:
            play.emit(Fell(actor=answer.actor, dead=False))


class Mourned(Event):
    notable = True

    def apply(self, state: Keystone) -> Keystone:
        return state.but(unmourned=state.unmourned[1:])


class Mourn(Move[Keystone]):
    rule = "death"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for who in state.unmourned[:1]:
            fact = Text(name="fact", label="The Keystone", default=f"{state.name(who)} is dead, and not forgotten.")
            yield self.ask(
                DIRECTOR, f"With the table, fix what the death of {state.name(who)} changes", fact, actor=who
            )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(Mourned())
        fix(play, DIRECTOR, DIRECTOR, play.state.name(answer.actor), answer["fact"], kind="person")
