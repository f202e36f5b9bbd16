import pytest

from rules_core import pending
from rules_core.errors import Refusal
from tests.rules_core.screenplay.skirmish import FOE, LEAD, options, staminas


@pytest.fixture
def duel(sitting):
    """A lead has described an attack with a d8, and the Director has yet to call the roll."""

    def start(foe="supporting", **options):
        table = sitting(**options)
        table.enrol()
        table.enrol(foe)
        table.open_scene()
        table.until("describe")
        table.do("describe", potential="p1", targets=[FOE], stakes="melee")
        return table

    return start


def roll(table, face, defence="p1"):
    table.do("call_roll", roll="melee")
    table.do("defend", potential=defence, faces=[face])
    return table


def test_the_director_may_waive_the_roll_and_then_the_action_works(duel):
    table = duel()
    assert (table.pending.move, table.pending.seat) == ("call_roll", "director")
    table.do("call_roll", roll="none")
    assert (table.pending.move, table.pending.results[0].grade) == ("outcome", "unopposed")


def test_a_writer_cannot_call_the_roll(duel):
    with pytest.raises(Refusal):
        duel().do("call_roll", seat="w1", roll="melee")


@pytest.mark.parametrize(("defence", "difficulty"), [("p1", 5), ("p2", 3), ("none", 1)])
def test_the_target_chooses_the_potential_that_sets_the_difficulty(duel, defence, difficulty):
    table = duel()
    table.do("call_roll")
    assert (table.pending.seat, table.pending.actor) == ("director", FOE)
    table.do("defend", potential=defence, faces=[4])
    assert table.state.roll.marks[0].difficulty == difficulty


@pytest.mark.parametrize(
    ("face", "victim", "chooser"),
    [(6, FOE, LEAD), (7, FOE, FOE), (5, FOE, FOE), (4, LEAD, LEAD), (2, LEAD, LEAD), (3, LEAD, FOE), (1, LEAD, FOE)],
)
def test_the_total_says_who_is_complicated_and_its_parity_who_chooses(duel, face, victim, chooser):
    table = roll(duel(), face)
    table.until("complicate")
    assert (table.pending.results[0].targets, table.pending.actor) == ((victim,), chooser)
    assert table.pending.seat == {LEAD: "w1", FOE: "director"}[chooser]
    assert ("nothing" in options(table.pending, "kind")) == (face in (2, 4))


def test_an_ineffective_even_roll_may_come_to_nothing(duel):
    table = roll(duel(), 4)
    table.until("complicate")
    table.do("complicate", kind="nothing")
    assert (table.pending.move, staminas(table)) == ("outcome", (15, 7))
    assert not any(each.complications for each in table.state.cast.values())


def test_parity_is_read_from_the_total_after_a_flat_modifier(duel):
    table = duel()
    table.do("call_roll", steps=3)  # d8 becomes d12+1
    table.do("defend", potential="p1", faces=[5])
    table.until("complicate")
    assert table.pending.actor == LEAD


def test_a_target_cannot_shift_an_absolute_but_the_roller_can(duel):
    table = roll(duel(), 8)
    assert table.offer("shift", FOE) is None
    assert table.pending.move == "complicate"
    table.do("shift", LEAD, answer="up")
    assert (table.state.roll.total, staminas(table)) == (9, (14, 7))
    assert table.offer("shift", FOE) is None


@pytest.mark.parametrize(("steps", "face", "absolute"), [(0, 8, True), (1, 8, False), (3, 12, True), (3, 11, False)])
def test_only_a_natural_top_face_is_an_absolute(duel, steps, face, absolute):
    table = duel()
    table.do("call_roll", steps=steps)
    table.do("defend", potential="p1", faces=[face])
    assert (table.offer("shift", FOE) is None) == absolute
    table.until("outcome")
    assert table.state.challenges == 1 + absolute


def test_a_roll_shifted_up_to_the_top_face_is_no_absolute(duel):
    table = roll(duel(), 7)
    table.do("answer_roll", LEAD, answer="up")
    table.do("answer_roll", FOE, answer="down")
    table.until("outcome")
    assert table.state.challenges == 1


def test_a_roller_who_passed_may_answer_the_targets_shift_and_each_shifts_once(duel):
    table = roll(duel(), 7, defence="p2")
    table.do("answer_roll", LEAD, answer="keep")
    table.do("shift", FOE, answer="down")
    assert table.offer("shift", FOE) is None
    table.do("shift", LEAD, answer="down")
    assert (table.offer("shift"), table.pending.move, staminas(table)) == (None, "complicate", (14, 6))


@pytest.mark.parametrize("defence", ["p1", "p2", "none"])
@pytest.mark.parametrize("face", range(1, 9))
def test_nobody_is_asked_to_pay_for_a_shift_that_does_not_help_them(duel, defence, face):
    difficulty = {"p1": 5, "p2": 3, "none": 1}[defence]
    table = roll(duel(), face, defence)
    while table.pending.move == "answer_roll":
        for direction in set(options(table.pending, "answer")) - {"keep"}:
            total = face + {"up": 1, "down": -1}[direction]
            better = (total >= difficulty, total % 2 == 0) > (face >= difficulty, face % 2 == 0)
            assert better == (table.pending.actor == LEAD)
        table.do("answer_roll", answer="keep")
    assert table.pending.move == "complicate"


@pytest.mark.parametrize("foe", ["extra", "supporting"])
@pytest.mark.parametrize("face", range(1, 9))
def test_no_question_on_the_way_has_only_one_answer(duel, foe, face):
    table = duel(foe)
    table.dice.faces += [face]
    while table.state.here.round < 3 and table.state.cast[FOE].status == "active":
        assert not any(decision.forced for decision in pending(table.state))
        table.do(table.pending.move)
    assert not table.dice.faces


def test_a_description_against_nobody_goes_straight_to_its_outcome(sitting):
    table = sitting()
    table.enrol()
    table.open_scene()
    table.do("describe")
    assert table.pending.move == "outcome"


def test_real_dice_are_typed_in_by_the_roller_and_read_like_any_other(duel):
    table = duel(dice="table")
    table.until("roll_die")
    assert (table.pending.seat, "d8" in table.pending.prompt) == ("w1", True)
    table.do("roll_die", face=8)
    table.do("complicate", kind="damage")
    assert (staminas(table), table.state.challenges) == ((15, 4), 2)


@pytest.mark.parametrize("face", [0, 9, -1, 2.5, True, None])
def test_a_face_that_the_die_does_not_have_is_refused(duel, face):
    table = duel(dice="table")
    table.until("roll_die")
    with pytest.raises(Refusal, match="1 to 8"):
        table.do("roll_die", face=face)


def test_a_real_die_is_asked_for_after_steps_and_before_flat_modifiers(duel):
    table = duel(dice="table")
    table.do("call_roll", steps=3)
    table.do("defend")
    table.do("roll_die", face=12)
    assert table.state.roll.total == 13


def challenge(table, face):
    """The lead's next description meets a forced roll of Difficulty 5."""
    table.do("force_roll", level="1", faces=[face])
    table.until("complicate", "outcome")
    return table


@pytest.mark.parametrize(("face", "left"), [(6, 12), (7, 11), (5, 11)])
def test_an_effective_challenge_roll_avoids_it_and_an_even_one_gains_a_stamina(duel, face, left):
    table = roll(duel(), 1)
    table.until("complicate")
    table.do("complicate", kind="damage")
    table.until("describe")
    table.do("pass", FOE)
    table.do("describe", LEAD)
    challenge(table, face)
    assert (table.pending.move, staminas(table)) == ("outcome", (left, 7))


@pytest.mark.parametrize(("face", "seat"), [(4, "w1"), (3, "director")])
def test_an_ineffective_challenge_roll_is_the_rollers_pick_if_even_and_the_directors_if_odd(duel, face, seat):
    table = challenge(duel(), face)
    assert (table.pending.seat, "nothing" in options(table.pending, "kind")) == (seat, seat == "w1")
    assert ("damage" in options(table.pending, "kind")) == (seat == "w1")
