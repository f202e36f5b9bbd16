import pytest

from assistant import Story
from assistant.play.reactions import STEP_BY_STEP
from rules_core.errors import CuecardError

SEEDS = range(12)


def attack(story):
    decision = story.pending()[0]
    foe = next(each.id for each in story.view().characters if each.seat == "director")
    return list(story.play(decision.answer(text="I lunge.", **{decision.field("target").name: [foe]}, stakes="melee")))


def fight(story):
    """Each decision of the first scene's fight. One that is left unanswered takes its default."""
    for _ in range(30):
        version, decision = story.version, story.pending()[0]
        if decision.purpose == "wrap":
            return
        yield decision
        if story.version == version:
            attack(story) if decision.purpose == "describe" else list(story.delegate(decision))


@pytest.fixture
def facing(start_story):
    """A story whose card folds in two decisions."""
    for seed in SEEDS:
        story = start_story(f"seed{seed}", seed=seed)
        for _ in fight(story):
            if (reaction := story.reaction()) and len(reaction.steps("1")) > 1:
                return story
    pytest.fail("No fight had such a card.")


def test_a_card_prices_its_answers_and_ends_with_step_by_step(facing):
    keep, *others, last = facing.reaction().card.fields[0].options
    assert keep.label.startswith("Keep the") and not keep.price
    assert any(option.label.startswith("Shift") and option.price == {"Stamina": 1} for option in others)
    assert last.value == STEP_BY_STEP


def test_one_undo_takes_back_any_whole_answer(facing):
    reaction, script = facing.reaction(), facing.script()
    for answer in reaction.answers:
        assert list(facing.react(reaction, answer))
        facing.undo()
        assert (facing.reaction(), facing.script()) == (reaction, script)


def test_a_whole_answer_does_what_its_steps_do(facing):
    reaction = facing.reaction()
    list(facing.react(reaction, "2"))
    whole = facing.view()
    facing.undo()
    for step in reaction.steps("2"):
        list(facing.play(step.command))
    assert facing.view() == whole


def test_an_answer_that_is_not_on_the_card_changes_nothing(facing):
    version = facing.version
    with pytest.raises(CuecardError, match="Choose an answer from 1"):
        facing.react(facing.reaction(), "99")
    assert facing.version == version


def test_step_by_step_asks_the_plain_question(facing, cuecard):
    run = cuecard("play", facing.name, lines=["step"])
    assert run.out.index("Step by step") < run.out.rindex("Keep the") and run.out.count("Step by step") == 1


def test_the_best_defence_is_taken_unless_the_player_asks_to_be_asked(start_story):
    quick, careful = start_story("quick"), start_story("careful")
    careful.give_order("defence", always=False)
    assert ["defend" in [each.move for each in fight(story)] for story in (quick, careful)] == [False, True]


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_under_every_order_only_descriptions_and_fates_are_asked(start_story, game):
    story = start_story(game=game, treatment="low-water")
    for order in story.orders():
        story.give_order(order.kind, always=True)
    asked = set()
    for decision in fight(story):
        if story.view().scenes_played:
            break
        asked.add(decision.move)
    assert story.view().scenes_played
    assert asked <= {"describe", "declare", "decide_fate", "decide_death", "take_wound"}


def test_an_order_is_kept_with_the_story(cuecard):
    cuecard("play", "demo", "--auto", lines=["/orders Shift always"])
    with Story.open("demo") as story:
        assert [order.kind for order in story.orders() if order.always] == ["defence", "shift"]


@pytest.mark.parametrize("typed", ["death always", "shift", "shift never", "always"])
def test_a_bad_order_is_one_line_of_advice(cuecard, typed):
    run = cuecard("play", "demo", "--auto", lines=[f"/orders {typed}"])
    assert run.err.count("\n") == 1
