import pytest

from rules_core import advise, decision_for
from rules_core.dice import SeededDice
from rules_core.pacing import LEAVING, RESPONSE, WAIT

SOLO = {"director": "assistant"}


def advice(story):
    return advise(story.state, story.dice)


def follow(story):
    """Make the assistant's moves until it waits, and give their names."""
    made = []
    while command := advise(story.state, SeededDice(1)):
        fields = decision_for(story.state, command).fields
        words = {each.name: "Some words" for each in fields if each.kind == "text" and each.default is None}
        story.do(command.move, command.actor, command.seat, **words | command.values)
        story.state = story.state.but(marks=story.state.marks | command.marks)
        made.append(command.move)
    return made


def test_the_assistant_fixes_the_opening_and_then_waits_for_the_player(scene):
    story = scene(table=SOLO)
    assert follow(story) == ["fix_opening"]
    assert [(card.owner, card.key) for card in story.state.cards.values()] == [("director", True)]


@pytest.mark.parametrize(("writers", "fixed"), [(1, [1, 1, 1]), (4, [2, 4, 4])])
def test_the_assistant_fixes_as_many_keystones_in_each_episode_as_there_are_players(scene, writers, fixed):
    story, counts = scene(table=SOLO | {"writers": writers}, others=[], sequence="narrative"), []
    for last in (False, False, True):
        for _ in range(3):
            follow(story)
            story.do("declare")
        follow(story)
        counts.append(story.state.directors_keystones)
        story.do("cut", seat="w1")
        if last:
            story.do("next_scene", next="episode")
        story.do("next_scene")
        story.open_scene("narrative")
    assert (counts, follow(story)) == (fixed, ["fix_opening"])


def test_walking_out_of_an_action_sequence_is_a_trial_and_then_the_cut_is_proposed(scene):
    story = scene(table=SOLO)
    follow(story)
    story.do("declare", "c1")
    story.state = story.state.but(marks=story.state.marks | {LEAVING: 1, RESPONSE: WAIT})
    assert follow(story) == ["rule_on_trial"]
    story.do("choose_threshold", faces=[9])
    assert follow(story)[-1] == "cut"


def test_a_foe_answers_an_attack_in_kind(scene):
    story = scene(table=SOLO)
    story.do("declare", "c1", stakes="ranged", target=["c2"])
    story.do("choose_threshold")
    answer = advice(story)
    assert (answer.actor, answer.values["target"], answer.values["stakes"]) == ("c2", ["c1"], "ranged")


def test_a_peaceful_actor_holds_back(scene):
    story = scene(table=SOLO, others=[])
    story.do("bring_in", story.enrol("opponent", peaceful=True))
    story.do("pass", "c1")
    assert advice(story).move == "pass"


@pytest.mark.parametrize(("critical", "spent"), [(0, "1"), (1, "0")])
def test_the_assistant_spends_one_stress_but_none_against_the_badly_hurt(scene, critical, spent):
    story = scene(table=SOLO, stress=3, critical=critical)
    story.attempt(9)
    assert advice(story).values == {"stress": spent}


@pytest.mark.parametrize(("critical", "steps"), [(0, "2"), (2, "1")])
def test_a_foe_strikes_as_hard_as_it_can_short_of_a_mortal_wound(scene, critical, steps):
    story = scene(table=SOLO, critical=critical)
    story.attempt(9, 9, 9, 9, by="c2", at="c1")
    assert advice(story).values == {"steps": steps}


def test_a_twist_comes_at_the_climax(scene):
    story = scene(table=SOLO, fiction_dice=1)
    story.fix()
    story.hold_back()
    assert advice(story) is None
    story.hold_back()
    assert advice(story).move == "plot_twist"


def test_once_the_foes_are_down_the_assistant_proposes_a_cut_that_the_player_may_refuse(scene):
    story = scene(table=SOLO, others=["minor-role"])
    story.play(9, at="c2")
    for move in ("end_action", "cut"):
        assert advice(story).move == move
        story.do(move, seat="director")
    story.do("confirm_cut", seat="w1", cut="no")
    assert (story.pending.move, advice(story)) == ("declare", None)


@pytest.mark.parametrize("fought", [False, True])
def test_talk_with_a_peaceful_actor_runs_to_five_exchanges(scene, fought):
    story = scene(table=SOLO, others=[], sequence="narrative")
    story.do("bring_in", story.enrol("opponent", peaceful=True))
    follow(story)
    story.state = story.state.with_scene(headway=3, fought=fought)
    cuts = []
    for _ in range(5):
        story.do("declare", "c1")
        story.finish()
        cuts.append(advice(story) is not None)
    assert cuts == [False] * 4 + [True]


def test_a_foe_who_is_only_talked_to_listens_every_other_ciak(scene):
    story = scene(table=SOLO)
    moves = []
    for _ in range(3):
        story.do("declare", "c1")
        moves.append(advice(story).move)
        story.hold_back()
        story.finish()
    assert moves == ["declare", "pass", "declare"]


@pytest.mark.parametrize("seed", range(1, 6))
def test_an_early_setback_in_a_fight_never_hinders_the_next_trial(scene, seed):
    story = scene(table=SOLO)
    story.attempt(2)
    story.until("pick_setback")
    assert advise(story.state, SeededDice(seed)).values == {"kind": "wound_dealt"}


def test_a_foes_short_attack_just_misses(scene):
    story = scene(table=SOLO)
    story.attempt(2, 2, 2, 2, by="c2", at="c1")
    (result,) = story.finish()
    assert (result.effects, story.actor("c2").setbacks) == ((), ())
    assert result.grade in ("stalemate", "failure")
