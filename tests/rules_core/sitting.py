from functools import reduce

import pytest

from rules_core import actions, decide, evolve, pending
from rules_core.decisions import Command
from rules_core.table import DIRECTOR, Table


class Loaded:
    """Dice that show the faces that a test has queued."""

    def __init__(self):
        self.faces = []

    def roll(self, scene, roller, nth, sides, count=1):
        return tuple(self.faces.pop(0) for _ in range(count))


class Sitting:
    """A story, played one command at a time."""

    def __init__(self, game, writers=1, director="human", dice="seeded", **options):
        self.state, self.dice, self.log = Table(), Loaded(), []
        for number in range(writers):
            self.do("add_writer", seat=DIRECTOR, name=f"Writer {number + 1}")
        self.do("choose_game", seat=DIRECTOR, game=game, director=director, dice=dice)
        self.do(self.pending.move, **options)

    def offer(self, move, actor=None, seat=None):
        """The pending decision or optional action of that name, or None."""
        offers = pending(self.state) + [each for who in self.state.seats for each in actions(self.state, who)]
        fits = (each for each in offers if actor in (None, each.actor) and seat in (None, each.seat))
        return next((each for each in fits if each.move == move), None)

    def do(self, move, actor=None, seat=None, faces=(), **values):
        """Make a move for whichever seat it is offered to. Prose may be left out."""
        offer = self.offer(move, actor, seat)
        if offer and offer.field("prose"):
            values.setdefault("text", "Something happens.")
        self.dice.faces += faces
        command = Command(seat=seat or (offer.seat if offer else DIRECTOR), move=move, actor=actor, values=values)
        events = decide(self.state, command, self.dice)
        self.state = reduce(evolve, events, self.state)
        self.log += events
        return events

    def until(self, *moves):
        """Take defaults until one of these moves is pending."""
        for _ in range(50):
            if self.pending.move in moves:
                return
            self.do(self.pending.move)
        pytest.fail(f"None of {moves} came up.")

    @property
    def pending(self):
        return pending(self.state)[0]
