"""What every game promises, checked by a state machine that plays legal moves and tries illegal ones."""

import json
from collections import Counter
from contextlib import suppress
from functools import reduce
from random import Random

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from evals.bots import open_actions, random_answer, random_command, seating
from evals.promises import broken_promises
from rules_core import actions, decide, evolve, pending, rules, view
from rules_core.decisions import Choice, Choices, Number, Text
from rules_core.dice import SeededDice
from rules_core.errors import CuecardError
from rules_core.events import read_event
from rules_core.games import GAMES
from rules_core.table import DIRECTOR, Table

# Shrinking seeds makes no story simpler, and takes minutes.
QUICK = settings(
    max_examples=6,
    stateful_step_count=20,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
STRIDE = 8
SEEDS = st.integers(0, 2**32)
JUNK = st.recursive(
    st.sampled_from([None, True, -1, 10**30, 1.5, float("nan"), "", "\0", "no such", "x" * 5000, b"c1", object()]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", 1]), inner, max_size=2),
    max_leaves=3,
)


def answer_with(state, decision, field, value, rng):
    """A random answer in which one field has the given value, or None if the earlier answers drawn rule it out."""

    def draw(fields):
        return random_answer(state, decision.but(fields=fields), rng)

    if isinstance(field, Number):
        narrowed = field.but(low=value, high=value)
    else:
        narrowed = field.but(options=(value,))
        if isinstance(field, Choices):
            narrowed = field if field.least > 1 or field.most == 0 else narrowed.but(least=1)
        before = decision.fields[: decision.fields.index(field)]
        start = rng.getstate()
        if not value.fits(draw(before).values):
            return None
        rng.setstate(start)
    return draw(tuple(narrowed if each is field else each for each in decision.fields))


def offered_values(field):
    if isinstance(field, Number):
        return field.low, field.high
    return field.options if isinstance(field, Choice | Choices) else ()


class Story(RuleBasedStateMachine):
    def __init__(self, game, director):
        super().__init__()
        self.game, self.director = game, director
        self.state, self.log, self.made = Table(), [], Counter()

    @initialize(dice=st.sampled_from(["seeded", "table"]), writers=st.integers(1, 3), seed=SEEDS)
    def sit_down(self, dice, writers, seed):
        self.dice, self.rng = SeededDice(seed), Random(seed)
        for command in seating(self.game, self.director, dice, writers):
            self.make(command)

    def make(self, command):
        events = decide(self.state, command, self.dice)
        self.state = reduce(evolve, events, self.state)
        self.log += events
        self.made[command.move] += 1

    def play_on(self):
        """Every rule plays on first, since Hypothesis leaves some rules out of each story."""
        for _ in range(STRIDE):
            if view(self.state, DIRECTOR).ended:
                return
            self.make(random_command(self.state, self.rng, self.made))
            for seat in (DIRECTOR, self.state.writers[0]):
                assert list(broken_promises(self.state, view(self.state, seat))) == []

    def some_decisions(self):
        self.play_on()
        optional = open_actions(self.state)
        return pending(self.state) + self.rng.sample(optional, min(2, len(optional)))

    def refuse(self, command):
        with pytest.raises(CuecardError) as refused:
            decide(self.state, command, self.dice)
        assert len(str(refused.value).splitlines()) == 1

    @rule()
    def every_offered_option_is_accepted(self):
        for decision in self.some_decisions():
            assert {decision.rule, *(field.rule for field in decision.fields if field.rule)} <= rules(self.state).keys()
            decide(self.state, random_answer(self.state, decision, self.rng), self.dice)
            for field in decision.fields:
                for value in offered_values(field):
                    if command := answer_with(self.state, decision, field, value, self.rng):
                        decide(self.state, command, self.dice)

    @rule()
    def a_move_that_is_not_offered_is_refused_and_changes_nothing(self):
        self.play_on()
        before = self.state.model_dump_json()
        game = GAMES[self.game]
        for decision in pending(self.state)[:1]:
            command = random_answer(self.state, decision, self.rng)
            self.refuse(command.but(seat="nobody"))
            self.refuse(command.but(actor="nobody"))
            self.refuse(command.but(move="no_such_move"))
            self.refuse(command.but(values=command.values | {"no such field": 1}))
            for seat in self.state.seats:
                offered = {each.move for each in pending(self.state) + actions(self.state, seat) if each.seat == seat}
                others = self.rng.sample([move.name for move in (*game.flow, *game.actions)], 3)
                for move in sorted({command.move, *others} - offered):
                    self.refuse(command.but(seat=seat, move=move))
        assert self.state.model_dump_json() == before

    @rule(junk=JUNK)
    def junk_is_refused_and_changes_nothing(self, junk):
        decisions = self.some_decisions()
        before = self.state.model_dump_json()
        for decision in decisions:
            command = random_answer(self.state, decision, self.rng)
            for field in decision.fields:
                spoilt = command.but(values=command.values | {field.name: junk})
                # Nothing may mean the default, and any short text is somebody's words.
                may_fit = not junk or (isinstance(field, Text) and isinstance(junk, str))
                if may_fit or (isinstance(field, Number) and type(junk) is int and field.low <= junk <= field.high):
                    with suppress(CuecardError):
                        decide(self.state, spoilt, self.dice)
                else:
                    self.refuse(spoilt)
        assert self.state.model_dump_json() == before

    @rule()
    def the_state_survives_json(self):
        self.play_on()
        read = type(self.state).model_validate_json(self.state.model_dump_json())
        assert read == self.state
        assert pending(read) == pending(self.state)

    def teardown(self):
        """Replaying the log through JSON gives the same state."""
        state = Table()
        for event in self.log:
            read = read_event(event.type, json.loads(event.model_dump_json()))
            assert read == event
            assert "\n" not in read.tell(state)
            state = evolve(state, read)
        assert state == self.state


@pytest.mark.parametrize("director", ["assistant", "human"])
@pytest.mark.parametrize("game", GAMES)
def test_a_game_keeps_its_promises_whatever_is_played(game, director):
    run_state_machine_as_test(lambda: Story(game, director), settings=QUICK)
