"""The solo rules run each special kind of scene to its end."""

from functools import reduce

import pytest

from rules_core import advise, decide, decision_for, evolve
from rules_core.dice import SeededDice
from rules_core.pacing import LEAVING
from rules_core.screenplay.chases import ChaseEnded
from rules_core.screenplay.rolls import RollCalled
from rules_core.screenplay.stamina import FateDecided
from tests.rules_core.screenplay.skirmish import FOE, LEAD

MOST_COMMANDS = 400


@pytest.fixture
def solo(sitting):
    def opened(kind="action", writers=1, **foe):
        table = sitting(director="assistant", writers=writers)
        table.enrol()
        table.enrol(**{"type": "supporting", **foe})
        for seat in table.state.writers[1:]:
            table.enrol(seat=seat)
        table.open_scene(kind=kind)
        return table

    return opened


def play_out(table, move="describe", seed=1, **values):
    """The Writers make one kind of move until the scene wraps. Gives the assistant's commands."""
    dice, made = SeededDice(seed), []
    for _ in range(MOST_COMMANDS):
        if table.pending.move == "wrap":
            return made
        if command := advise(table.state, dice):
            made.append(command)
        elif table.pending.move != "describe":
            command = table.pending.answer()
        elif offer := table.offer(move, table.pending.actor):
            command = offer.answer(**values)
        else:
            command = (table.offer("overcome") or table.pending).answer()
        fields = decision_for(table.state, command).fields
        words = {each.name: f"Line {len(table.log)}" for each in fields if each.kind == "text" and each.default is None}
        events = decide(table.state, command.but(values=words | command.values), dice)
        table.state, table.log = reduce(evolve, events, table.state), table.log + events
    pytest.fail("The scene never ended.")


def logged(table, kind):
    return [event for event in table.log if isinstance(event, kind)]


def test_a_dialogue_scene_runs_five_rounds_with_no_roll_and_no_challenge(solo):
    table = solo("dialogue")
    play_out(table)
    assert (table.state.here.round, logged(table, RollCalled), table.state.challenges) == (6, [], 3)


@pytest.mark.parametrize(
    ("seed", "beaten"), [(1, (FOE, "what they know")), (2, (FOE, "what they know")), (3, (LEAD, ""))]
)
def test_an_interrogation_runs_until_somebody_breaks_and_the_subject_answers_only_with_words(solo, seed, beaten):
    table = solo("interrogation")
    made = play_out(table, seed=seed, targets=[FOE], stakes="wits")
    assert [(each.who, each.demand) for each in logged(table, FateDecided)] == [beaten]
    assert {each.values["stakes"] for each in made if each.move == "describe"} <= {"wits"}


def test_an_interrogation_that_gets_nowhere_is_cut(solo):
    table = solo("interrogation", peaceful=True)
    assert (play_out(table)[-1].move, table.state.cast[FOE].stamina) == ("cut", 7)


@pytest.mark.parametrize(
    ("quarry", "move", "escaped", "goal"),
    [
        (LEAD, "sprint", True, "met"),
        (LEAD, "pass", False, None),
        (FOE, "sprint", False, None),
        (FOE, "pass", True, "missed"),
    ],
)
def test_a_chase_is_won_by_running_and_lost_by_standing_still(solo, quarry, move, escaped, goal):
    table = solo(type="extra")
    table.do("start_chase", quarry=[quarry], range="1", head_start="none")
    made = play_out(table, move)
    assert [each.escaped for each in logged(table, ChaseEnded)] == [escaped]
    assert "run" in [each.move for each in made]
    assert goal in (None, table.pending.with_defaults({})[LEAD])


def test_a_chase_between_equals_ends_after_five_rounds(solo):
    table = solo()
    table.do("start_chase", quarry=[LEAD], range="2", head_start="none")
    table.do("correct_pools", why="No set pieces", challenges=0)
    play_out(table, "sprint")
    assert ([each.escaped for each in logged(table, ChaseEnded)], table.state.here.round) == ([True], 7)


def test_setting_off_somewhere_does_not_end_a_chase_after_the_leads(solo):
    table = solo()
    table.do("start_chase", quarry=[LEAD], range="1")
    table.state = table.state.but(marks={LEAVING: 1})
    assert advise(table.state, SeededDice(1)) is None


@pytest.mark.parametrize("writers", [1, 3])
def test_every_writer_has_their_cutaway_before_everyone_comes_back_together(solo, writers):
    table = solo(writers=writers, peaceful=True)
    table.do("start_cutaways", writer="w1")
    play_out(table)
    cuts = [each.cutaway for each in table.log if each.type == "cut_away"]
    assert [each and each.had[-1] for each in cuts] == [*table.state.writers, None]
    assert sum(FOE in each.cast for each in cuts if each) == (writers > 1)
