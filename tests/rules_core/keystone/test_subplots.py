import pytest

from rules_core import pending

FACT = {"name": "A letter", "fact": "It was never sent."}


@pytest.fixture
def story(scene):
    """Three players between Scenes. c4 is an Antagonist."""
    story = scene(table={"writers": 3}, fiction_dice=2)
    story.cut()
    return story


def begin(story, who="c1"):
    story.agreed("start_subplot", who=who)
    while story.pending.move == "take_aspect":
        story.do("take_aspect")
    while story.pending.move == "open_subplot":
        story.do("open_subplot", **FACT)
    story.open_scene()


@pytest.mark.parametrize("who", ["c1", "c4"])
def test_a_sub_plot_takes_every_players_agreement(story, who):
    story.do("start_subplot", seat="w1", who=who)
    story.do("consent", seat="w2")
    story.do("consent", seat="w3", agree="no")
    assert (story.state.subplot, story.actor("c4").seat) == (None, "director")


def test_the_others_take_aspects_and_the_director_opens_with_a_keystone_for_each_player(story):
    begin(story)
    assert list(story.state.subplot.aspects) == ["w2", "w3"]
    assert [card.owner for card in story.state.cards.values()] == ["director"] * 3


def test_the_controller_fixes_one_keystone_a_scene_and_only_from_a_suggestion(story):
    begin(story)
    assert story.refuses("fix_keystone", seat="w1", **FACT)
    assert story.refuses("suggest_keystone", seat="w1", **FACT)
    story.do("suggest_keystone", seat="w2", **FACT)
    story.do("heed_aspect", seat="w1", heed="yes")
    assert (story.state.cards["k4"].owner, story.actor().fiction_dice, story.state.twists) == ("w1", 1, 1)
    assert story.offer("suggest_keystone") is None
    story.next_scene()
    assert story.offer("suggest_keystone")


def test_a_suggestion_may_be_let_pass(story):
    begin(story)
    story.do("suggest_keystone", seat="w2", **FACT)
    story.do("heed_aspect", heed="no")
    assert (len(story.state.cards), story.actor().fiction_dice) == (3, 2)
    assert story.offer("suggest_keystone", seat="w3")


def test_a_player_moves_the_antagonist_until_the_director_closes_it_with_a_keystone(story):
    begin(story, "c4")
    assert story.offer("declare", "c4").seat == "w1"
    assert story.refuses("close_subplot", seat="w1", fact="He leaves.")
    story.do("close_subplot", fact="He leaves.")
    assert (story.offer("declare", "c4").seat, story.state.subplot, len(story.state.cards)) == ("director", None, 4)


def test_the_director_may_close_it_in_the_middle_of_a_ciak(story):
    begin(story, "c4")
    story.do("declare", "c4", stakes="melee", target=["c2"], faces=[9, 2, 2, 2])
    story.do("close_subplot", fact="He is himself again.")
    assert story.actor("c4").seat == "director"
    assert [each.actor for each in pending(story.state)] == ["c1", "c2", "c3"]
    story.hold_back()
    assert story.wounds("c2") == {"scratch": 1}
