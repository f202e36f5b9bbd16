import pytest

GROUP = {"name": "The Crew", "location": "A barge", "extension": "Six", "resources": "Coal", "reputation": "Honest"}


@pytest.fixture
def story(scene):
    story = scene(table={"writers": 3}, fiction_dice=2)
    story.agreed("found_group", **GROUP)
    return story


def test_a_group_starts_with_one_weak_milestone_for_each_characteristic(story):
    milestones = {each.characteristic: each.name for each in story.state.group.milestones if not each.strong}
    assert {"name": story.state.group.name, **milestones} == GROUP


def test_founding_a_group_takes_every_player(scene):
    story = scene(table={"writers": 3})
    story.do("found_group", seat="w1", **GROUP)
    story.do("consent", seat="w2")
    story.do("consent", seat="w3", agree="no")
    assert story.state.group is None


@pytest.mark.parametrize(("milestone", "dice"), [("m1", 3), ("m2", 2)])
def test_a_strong_milestone_adds_two_dice_and_a_weak_one_adds_one(story, milestone, dice):
    story.agreed("grow_group", how="m1", fact="The barge is ours outright.")
    story.do("declare", "c1", stakes="feat", faces=[9] * dice)
    story.agreed("use_group", milestone=milestone)
    story.do("choose_threshold")
    story.hold_back()
    assert story.trial.dice == dice


def test_the_group_helps_once_an_episode(story):
    story.do("declare", "c1", stakes="feat")
    story.agreed("use_group")
    story.do("choose_threshold", faces=[9, 9])
    story.hold_back()
    story.finish()
    story.next_scene()
    story.do("declare", "c2", stakes="feat")
    assert story.offer("use_group") is None
    story.do("choose_threshold", faces=[9])
    story.hold_back()
    story.finish()
    story.end_episode()
    story.open_scene()
    story.do("declare", "c2", stakes="feat")
    assert story.offer("use_group", "c2")


def test_one_player_can_keep_the_groups_help_for_later(story):
    story.do("declare", "c1", stakes="feat")
    story.do("use_group")
    story.do("consent", seat="w2")
    story.do("consent", seat="w3", agree="no")
    assert (story.state.group.used, story.state.declared("c1").group_dice) == (False, 0)
