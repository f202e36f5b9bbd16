"""What every game promises, checked on stories played by the random bot."""

import json
from functools import cache, reduce
from itertools import product
from random import Random

import pytest

from evals.bots import open_actions, random_answer, random_command
from rules_core import advise, decide, decision_for, evolve, pending, rules, view
from rules_core.decisions import Command, Text
from rules_core.dice import SeededDice
from rules_core.events import read_event
from rules_core.games import GAMES
from rules_core.table import DIRECTOR, Table

COMMANDS = 150
MOST_ADVICE = 60
DICE = SeededDice(7)
TABLES = list(product(GAMES, ["assistant", "human"], ["seeded", "table"], [1, 3]))


@cache
def played(game, director, dice, writers):
    """The state after each command once the game is chosen, and the whole log."""
    rng = Random(f"{game}/{director}/{dice}/{writers}")
    setup = [Command(seat=DIRECTOR, move="add_writer", values={"name": f"Player {n}"}) for n in range(writers)]
    setup.append(Command(seat=DIRECTOR, move="choose_game", values={"game": game, "director": director, "dice": dice}))
    state, states, log = Table(), [], []
    while len(states) < COMMANDS and not view(state, DIRECTOR).ended:
        events = decide(state, setup.pop(0) if setup else random_command(state, rng), DICE)
        state = reduce(evolve, events, state)
        log += events
        if state.game:
            states.append(state)
    return states, log


@pytest.fixture(params=TABLES, ids=lambda table: "-".join(map(str, table)))
def story(request):
    return played(*request.param)


def test_every_offered_answer_is_accepted(story):
    rng = Random(1)
    for state in story[0][::3]:
        for decision in pending(state) + open_actions(state):
            assert decide(state, random_answer(state, decision, rng), DICE), decision.move


def test_there_is_a_way_forward_until_the_story_ends(story):
    for state in story[0]:
        assert bool(pending(state)) != view(state, DIRECTOR).ended


def test_nobody_is_left_waiting_on_a_question_with_one_answer(story):
    for state in story[0]:
        assert not any(decision.forced for decision in pending(state)[:1])


def test_every_decision_cites_a_rule_that_can_be_looked_up(story):
    for state in story[0][::3]:
        for decision in pending(state) + open_actions(state):
            assert {decision.rule, *(field.rule for field in decision.fields if field.rule)} <= rules(state).keys()


def test_replaying_the_log_through_json_gives_the_same_state(story):
    states, log = story
    state = Table()
    for event in log:
        read = read_event(event.type, json.loads(event.model_dump_json()))
        assert read == event
        assert "\n" not in read.tell(state)
        state = evolve(state, read)
    assert state == states[-1]


def test_a_state_survives_a_json_round_trip(story):
    for state in story[0][::3]:
        read = type(state).model_validate_json(state.model_dump_json())
        assert read == state
        assert pending(read) == pending(state)


def test_following_advice_always_comes_back_to_a_person(story):
    for state in story[0][::3]:
        for _ in range(MOST_ADVICE):
            command = advise(state, DICE)
            if command is None:
                break
            assert state.seats[command.seat].assistant
            fields = decision_for(state, command).fields
            words = {field.name: "some words" for field in fields if isinstance(field, Text) and field.default is None}
            state = reduce(evolve, decide(state, command.but(values=words | command.values), DICE), state)
        else:
            pytest.fail("The assistant never stopped playing.")
        waiting = [state.seats[decision.seat] for decision in pending(state)]
        assert view(state, DIRECTOR).ended or any(not seat.assistant for seat in waiting)


@pytest.mark.parametrize("game", GAMES)
def test_the_bot_reaches_every_stage_of_a_scene(game):
    states = [state for table in TABLES if table[0] == game for state in played(*table)[0]]
    purposes = {decision.purpose for state in states for decision in pending(state)}
    assert purposes >= {"enrol", "scene", "opening", "describe", "outcome"}
    assert max(view(state, DIRECTOR).scenes_played for state in states) >= 1
