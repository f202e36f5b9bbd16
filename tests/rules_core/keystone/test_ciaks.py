import pytest

from rules_core import actions, advise, decide, draft, evolve, pending, view
from rules_core.decisions import Command
from rules_core.dice import SeededDice
from rules_core.errors import Refusal
from rules_core.table import DIRECTOR, Table
from rules_core.views import Outline

DICE = SeededDice(3)
LEAD = Outline(name="Ines", rank="lead", traits={"Fencer": "blades and footwork"})


class Story:
    """Ines (c1) and one foe (c2), at the start of the first Ciak."""

    def __init__(self, director="human", dice="table", foe="rival"):
        self.state, self.told = Table(), []
        self.do(DIRECTOR, "add_writer", name="Ann")
        self.do(DIRECTOR, "choose_game", game="keystone", director=director, dice=dice)
        self.enrol("w1", LEAD)
        self.enrol(DIRECTOR, Outline(name="Warden", rank=foe))
        self.do(DIRECTOR, "frame_scene", goal="Cross", place="The weir", cast=["c1", "c2"])
        self.do(DIRECTOR, "open_scene", text="Fog.")

    def do(self, seat, move, **values):
        for event in decide(self.state, Command(seat=seat, move=move, values=values), DICE):
            self.told.append(event.tell(self.state))
            self.state = evolve(self.state, event)

    def enrol(self, seat, outline):
        self.do(seat, "enrol", sheet=draft(self.state, outline))

    def lunge(self, threshold=1):
        self.do("w1", "declare", text="I lunge.", aptitude="a1", target=["c2"], stakes="melee")
        self.do("w1", "choose_threshold", threshold=str(threshold))

    def meters(self, who):
        return {meter.label: meter.value for meter in view(self.state, "w1").character(who).meters}

    @property
    def waiting(self):
        return [(decision.move, decision.actor) for decision in pending(self.state)]


def test_each_undeclared_actor_has_a_decision_in_any_order():
    story = Story()
    assert story.waiting == [("declare", "c1"), ("declare", "c2")]
    story.do(DIRECTOR, "declare", text="He waits.")
    assert story.waiting == [("declare", "c1")]
    with pytest.raises(Refusal, match="one action"):
        story.do(DIRECTOR, "declare", text="He waits again.")


def test_thresholds_show_their_exact_odds():
    story = Story()
    story.do("w1", "declare", text="I lunge.", aptitude="a1", stakes="melee")
    assert [option.note for option in pending(story.state)[0].fields[0].options] == [
        "Optimal 9%, Minimum 42%, Unsatisfactory 49%",
        "Minimum 9%, Unsatisfactory 42%, Debilitating 49%",
        "Unsatisfactory 9%, Debilitating 42%, Failure 49%",
    ]


@pytest.mark.parametrize(
    ("threshold", "faces", "grade", "fiction_dice", "stress", "line"),
    [
        (1, (10, 8), "success", 1, 0, "Ines: Optimal, +1 Fiction Die."),
        (1, (8, 7), "success", 0, 0, "Ines: Minimum."),
        (2, (9, 8), "success", 1, 0, "Ines: Minimum, +1 Fiction Die."),
        (2, (9, 7), "mixed", 0, 0, "Ines: Unsatisfactory."),
        (2, (1, 7), "mixed", 0, 1, "Ines: Debilitating, +1 Stress."),
        (3, (1, 7), "failure", 0, 2, "Ines: Failure, +2 Stress."),
    ],
)
def test_a_result_pays_its_fiction_dice_and_stress(threshold, faces, grade, fiction_dice, stress, line):
    story = Story()
    story.lunge(threshold)
    story.do(DIRECTOR, "declare", text="He waits.")
    story.do("w1", "roll_trial", die1=faces[0], die2=faces[1])
    assert [result.grade for result in pending(story.state)[0].results] == [grade, "unopposed"]
    assert story.meters("c1") == {"Fiction Dice": fiction_dice, "Stress": stress}
    assert line in story.told


def test_nothing_is_settled_until_every_trial_is_rolled():
    story = Story()
    story.lunge()
    story.do(DIRECTOR, "declare", text="He swings.", target=["c1"], stakes="melee")
    story.do("w1", "roll_trial", die1=9, die2=9)
    assert story.meters("c1")["Fiction Dice"] == 0
    story.do(DIRECTOR, "roll_trial", die1=1, die2=2)
    assert story.meters("c1")["Fiction Dice"] == 1
    (outcome,) = pending(story.state)
    assert [(r.actor, r.description, r.targets) for r in outcome.results] == [
        ("c1", "I lunge.", ("c2",)),
        ("c2", "He swings.", ("c1",)),
    ]
    story.do(DIRECTOR, "narrate_ciak", text="Steel rings.")
    assert view(story.state, "w1").scene.round == 2


@pytest.mark.parametrize(
    ("foe", "dice", "result"), [("extra", 1, "Minimum"), ("rival", 2, "Optimal"), ("villain", 4, "Exceptional")]
)
def test_foes_roll_a_fixed_pool_at_threshold_one_and_earn_nothing(foe, dice, result):
    story = Story(foe=foe)
    story.do("w1", "declare", text="I wait.")
    story.do(DIRECTOR, "declare", text="He swings.", stakes="melee")
    story.do(DIRECTOR, "roll_trial", **{f"die{die + 1}": 10 for die in range(dice)})
    assert f"Warden: {result}." in story.told
    assert story.state.actors["c2"].fiction_dice == 0


def test_the_assistant_answers_in_kind_and_rolls_its_own_dice():
    story = Story(director="assistant")
    assert advise(story.state, DICE) is None
    story.lunge()
    advice = advise(story.state, DICE)
    assert (advice.values["target"], advice.values["stakes"]) == (["c1"], "melee")
    story.do(advice.seat, advice.move, text="He parries.", **advice.values)
    assert story.waiting == [("roll_trial", "c1")]
    assert story.state.rolls == {"c2": 1}


def test_a_cut_cannot_dodge_dice_that_have_fallen():
    story = Story(dice="seeded")
    story.lunge(3)
    story.do(DIRECTOR, "declare", text="He waits.")
    with pytest.raises(Refusal, match="outcome is told first"):
        story.do(DIRECTOR, "cut")
    story.do(DIRECTOR, "narrate_ciak", text="She slips.")
    story.do(DIRECTOR, "cut")
    story.do(DIRECTOR, "frame_scene", goal="Dry off", place="The inn")
    assert (story.state.scene_number, story.state.rolls, story.state.scene.cast) == (2, {}, ("c1",))


@pytest.mark.parametrize(("director", "may"), [("assistant", True), ("human", False)])
def test_a_writer_may_cut_only_when_the_assistant_directs(director, may):
    assert any(action.move == "cut" for action in actions(Story(director).state, "w1")) is may


def test_an_actor_who_arrives_after_the_dice_waits_for_the_next_ciak():
    story = Story(dice="seeded")
    story.lunge()
    story.do(DIRECTOR, "declare", text="He waits.")
    story.enrol(DIRECTOR, Outline(name="Ferryman"))
    assert story.waiting == [("narrate_ciak", None)]
    story.do(DIRECTOR, "narrate_ciak", text="A boat noses in.")
    assert ("declare", "c3") in story.waiting


@pytest.mark.parametrize(
    ("author", "rank", "seat"), [("w1", "villain", DIRECTOR), (DIRECTOR, "ally", "w1"), ("w1", "extra", "w1")]
)
def test_the_role_decides_who_moves_an_actor(author, rank, seat):
    story = Story()
    story.enrol(author, Outline(name="Odo", rank=rank))
    assert view(story.state, "w1").character("c3").seat == seat


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"backstory": [{"age": "origins", "fact": "Born afloat"}]}, "childhood, adolescence, maturity"),
        ({"aptitudes": [{"name": name} for name in "abcde"]}, "at most 4"),
        ({"dice": 9}, "only an Antagonist"),
        ({"count": 3}, "one person"),
    ],
)
def test_an_illegal_sheet_is_refused_with_what_to_mend(change, message):
    story = Story()
    with pytest.raises(Refusal, match=message):
        story.do("w1", "enrol", sheet=draft(story.state, LEAD) | change)
