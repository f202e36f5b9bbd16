import pytest

from rules_core import pending
from rules_core.errors import Refusal
from tests.rules_core.screenplay.ensemble import ANA, BEN, FOE, MOB


@pytest.fixture
def table(ensemble):
    """These tests open the scene themselves."""
    return ensemble


def take_turn(table, who):
    if table.pending.move == "name_next":
        table.do("name_next", who=who)
    table.do("describe", who)
    table.do("outcome")


def candidates(table):
    return {option.value for option in table.pending.fields[0].options}


@pytest.mark.parametrize("missing", [{"goal": ""}, {"place": " "}, {"cast": []}])
def test_a_scene_needs_a_goal_a_place_and_a_cast(table, missing):
    with pytest.raises(Refusal):
        table.open_scene(**missing)


def test_nobody_acts_before_the_directors_opening_shot(table):
    table.do("set_scene", place="Docks", goal="Find the crate", ending="The ship sails")
    assert (table.pending.move, table.pending.seat) == ("opening_shot", "director")
    assert table.state.here.ending == "The ship sails"
    with pytest.raises(Refusal):
        table.do("describe", seat="w1", text="I run.")


@pytest.mark.parametrize(("first", "challenges"), [(ANA, 2), (BEN, 2), (FOE, 1)])
def test_a_writer_goes_first_unless_the_director_pays_a_challenge(table, first, challenges):
    table.open_scene()
    table.do("name_next", seat="director", who=first)
    assert (table.pending.actor, table.state.challenges) == (first, challenges)


def test_whoever_just_acted_names_someone_who_has_not(table):
    table.open_scene()
    take_turn(table, BEN)
    assert (table.pending.seat, candidates(table)) == ("w2", {ANA, FOE, MOB})
    with pytest.raises(Refusal):
        table.do("name_next", who=BEN)
    with pytest.raises(Refusal):
        table.do("name_next", seat="director", who=FOE)


def test_the_last_to_act_in_a_round_is_not_asked_for(table):
    table.open_scene()
    for who in (ANA, MOB, FOE):
        take_turn(table, who)
    assert (table.pending.move, table.pending.actor) == ("describe", BEN)


def test_the_last_actor_opens_the_next_round_with_anyone_else_for_free(table):
    table.open_scene()
    for who in (ANA, MOB, FOE, BEN):
        take_turn(table, who)
    assert (table.state.here.round, table.pending.seat, candidates(table)) == (2, "w2", {ANA, FOE, MOB})
    table.do("name_next", who=FOE)
    assert table.state.challenges == 2


def test_a_character_alone_takes_turn_after_turn(table):
    table.open_scene(cast=[ANA])
    for _ in range(2):
        take_turn(table, ANA)
    assert (table.state.here.round, table.pending.actor) == (3, ANA)


def test_a_turn_runs_in_the_books_order(table):
    table.open_scene()
    table.do("name_next", who=ANA)
    table.do("describe", targets=[MOB], stakes="melee", faces=[8])
    moves = []
    while table.pending.move != "name_next":
        moves.append(table.pending.move)
        table.do(table.pending.move)
    assert moves == ["call_roll", "defend", "complicate", "outcome"]


@pytest.mark.parametrize(
    ("who", "describer", "answerers"), [(ANA, "w1", {"director"}), (FOE, "director", {"w1", "w2"})]
)
def test_the_other_side_of_the_table_writes_the_outcome(table, who, describer, answerers):
    table.open_scene()
    table.do("name_next", who=who)
    table.do("describe")
    assert {decision.seat for decision in pending(table.state)} == answerers
    with pytest.raises(Refusal):
        table.do("outcome", seat=describer, text="It all goes my way.")


@pytest.mark.parametrize(("seat", "actor"), [("w2", ANA), ("w2", BEN), ("director", ANA), ("w1", BEN)])
def test_a_player_describes_only_their_own_character_on_its_turn(table, seat, actor):
    table.open_scene()
    table.do("name_next", who=ANA)
    with pytest.raises(Refusal):
        table.do("describe", actor, seat, text="I act.")


def test_skipping_a_turn_is_free_and_uses_it_up(table):
    table.open_scene()
    table.do("name_next", who=ANA)
    before = table.state.cast
    table.do("pass")
    assert (table.state.cast, table.pending.seat, candidates(table)) == (before, "w1", {BEN, FOE, MOB})
