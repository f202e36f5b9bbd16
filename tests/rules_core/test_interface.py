"""The assistant's advice and the bots' reach, in every game. test_state_machine.py holds the other promises."""

from functools import cache, reduce
from random import Random

import pytest

from evals.bots import advised_command, random_command, seating
from rules_core import decide, evolve, pending, view
from rules_core.dice import SeededDice
from rules_core.games import GAMES
from rules_core.table import DIRECTOR, Table

COMMANDS = 150
MOST_ADVICE = 60
DICE = SeededDice(7)
TABLES = [("seeded", 1), ("table", 1), ("seeded", 3), ("table", 3)]


def after(state, command):
    return reduce(evolve, decide(state, command, DICE), state)


@cache
def played(game, dice, writers):
    """The state after each of a bot's commands."""
    rng = Random(f"{game}/{dice}/{writers}")
    states = [reduce(after, seating(game, "assistant", dice, writers), Table())]
    while len(states) < COMMANDS and not view(states[-1], DIRECTOR).ended:
        states.append(after(states[-1], random_command(states[-1], rng, hurry=len(states) % 50 > 40)))
    return states


@pytest.mark.parametrize(("dice", "writers"), TABLES)
@pytest.mark.parametrize("game", GAMES)
def test_following_advice_always_comes_back_to_a_person(game, dice, writers):
    rng = Random(1)
    for state in played(game, dice, writers)[::3]:
        for _ in range(MOST_ADVICE):
            command = advised_command(state, DICE, rng)
            if command is None:
                break
            assert state.seats[command.seat].assistant
            state = after(state, command)
        else:
            pytest.fail("The assistant never stopped playing.")
        waiting = [state.seats[decision.seat] for decision in pending(state)]
        assert view(state, DIRECTOR).ended or any(not seat.assistant for seat in waiting)


@pytest.mark.parametrize("game", GAMES)
def test_the_bot_reaches_every_stage_of_a_scene(game):
    states = [state for table in TABLES for state in played(game, *table)]
    purposes = {decision.purpose for state in states for decision in pending(state)}
    assert purposes >= {"enrol", "scene", "opening", "describe", "outcome"}
    assert max(view(state, DIRECTOR).scenes_played for state in states) >= 1
