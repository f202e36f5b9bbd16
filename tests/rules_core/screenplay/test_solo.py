import pytest

from rules_core import advise
from rules_core.dice import SeededDice
from tests.rules_core.screenplay.skirmish import FOE, LEAD


@pytest.fixture
def scene(sitting):
    def opened(*, lead=None, foe=None, scene_number=2, **marks):
        table = sitting(director="assistant")
        table.enrol(**lead or {})
        table.enrol(**{"type": "supporting", "stamina": 11, **(foe or {})})
        table.until("next_scene", "set_scene")
        table.open_scene()
        table.until("describe")
        table.state = table.state.but(marks=marks, scene_number=scene_number)
        return table

    return opened


def advice(table):
    return advise(table.state, SeededDice(1))


def play_round(table, face=None, *, passive=True):
    """The lead acts, rolling if there is a `face`, and the round is played out. Gives the assistant's moves."""
    made, number = [], table.state.here.round
    attack = {"targets": [FOE], "stakes": "melee"} if face else {}
    while table.state.here.round == number and table.state.playing:
        table.dice.faces = [face or 6]
        if command := advice(table):
            made.append(command.move)
            words = {"name": "A danger"} if command.move == "alter_set" else {}
            if passive and command.move == "describe":
                table.do("pass")
            else:
                table.do(command.move, command.actor, command.seat, **command.values, **words)
            table.state = table.state.but(marks=table.state.marks | command.marks)
        else:
            table.do(table.pending.move, **attack if table.pending.move == "describe" else {})
    return made


def test_an_unopposed_feat_is_rolled_against_difficulty_5(scene):
    table = scene(feat=1)
    table.do("describe")
    command = advice(table)
    table.do(command.move, faces=[6], **command.values)
    assert (table.state.roll.marks[0].difficulty, table.state.challenges) == (5, 2)


def test_no_roll_is_forced_on_talk_or_a_search(scene):
    assert "force_roll" not in play_round(scene(weight=2))


def test_nothing_is_spent_on_the_first_description_of_the_story(scene):
    table = scene(scene_number=1, feat=1)
    assert ["force_roll" in play_round(table) for _ in range(2)] == [False, True]


def test_challenges_are_held_while_the_lead_is_low(scene):
    table = scene(feat=1, weight=2)
    table.do("correct", actor=LEAD, why="Set up", stamina=5)
    play_round(table)
    assert table.state.challenges == 3


@pytest.mark.parametrize(("weight", "left"), [(0, [2, 2, 2]), (1, [2, 1, 1]), (2, [2, 1, 0])])
def test_a_scene_gets_challenges_by_its_weight_and_one_a_round(scene, weight, left):
    table = scene(feat=1, weight=weight)
    assert [play_round(table) and table.state.challenges for _ in left] == left


def test_a_hindrance_catches_up_with_a_lead_who_is_winning(scene):
    table = scene(lead={"hindrances": ["Bad knee"]})
    assert "use_hindrance" in play_round(table, 8)
    assert [each.name for each in table.state.cast[LEAD].complications] == ["Bad knee"]


def test_a_scene_escalates_in_round_4_and_is_not_cut_there(scene):
    table = scene()
    rounds = [play_round(table) for _ in range(4)]
    assert ["alter_set" in moves for moves in rounds] == [False, False, False, True]
    assert table.state.playing


@pytest.mark.parametrize(("stamina", "retaliations"), [(11, 0), (12, 1)])
def test_only_a_villain_retaliates(scene, stamina, retaliations):
    assert play_round(scene(foe={"stamina": stamina}, weight=2), 8).count("retaliate") == retaliations


def test_talk_with_a_peaceful_character_runs_to_five_exchanges(scene):
    table = scene(foe={"peaceful": True})
    assert ["cut" in play_round(table) for _ in range(6)] == [False] * 5 + [True]


def test_an_unprovoked_foe_listens_every_other_round(scene):
    table = scene()
    assert ["describe" in play_round(table) for _ in range(3)] == [False, True, False]


def test_a_foe_who_was_rolled_against_does_not_wait(scene):
    assert "describe" in play_round(scene(), 2)
