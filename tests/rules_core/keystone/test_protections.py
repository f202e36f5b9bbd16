import pytest


def broken(scene, **counts):
    """A Protagonist whose Protection has met a Mortal wound."""
    story = scene("protection", others=[], **counts)
    story.do("bring_in", story.enrol("antagonist", ["wound_category"]))
    story.wound(2)
    return story


def protected(story):
    story.strike(0)
    asked = story.pending.move == "protect"
    story.finish()
    return asked


@pytest.mark.parametrize(("steps", "left"), [(0, {}), (1, {"scratch": 1}), (2, {"crippling": 1})])
def test_a_protection_lowers_a_wound_one_step(scene, steps, left):
    story = scene("protection")
    story.wound(steps)
    assert story.wounds() == left


def test_a_wound_lowered_below_the_victims_lightest_vanishes(scene):
    story = scene()
    story.do("bring_in", story.enrol("opponent", ["protection"]))
    story.play(9, at="c3")
    assert story.wounds("c3") == {}


def test_only_the_first_wound_of_a_scene_is_protected(scene):
    story = scene("protection", "protection")
    assert [protected(story), protected(story)] == [True, False]


def test_an_item_protects_too(scene):
    story = scene(sheet={"items": [{"name": "Mail", "conditions": [{"name": "Riveted", "benefit": "protection"}]}]})
    story.wound(1)
    assert story.wounds() == {"scratch": 1}


@pytest.mark.parametrize(("steps", "scenes"), [(0, 1), (1, 2), (2, 3)])
def test_the_heavier_the_wound_the_longer_a_protection_takes_to_mend(scene, steps, scenes):
    story = scene("protection")
    story.wound(steps)
    for later in range(1, scenes + 1):
        story.next_scene()
        assert protected(story) == (later == scenes)


def test_a_mortal_wound_is_softened_and_breaks_the_protection(scene):
    story = broken(scene)
    assert story.wounds() == {"critical": 1}
    for _ in range(4):
        story.next_scene()
    assert not protected(story)


def test_a_keystone_repairs_a_protection(scene):
    story = broken(scene, fiction_dice=1)
    story.cut()
    story.do("repair", pay="c1")
    story.open_scene()
    assert protected(story)
    assert story.actor().fiction_dice == 0
