from assistant import Command
from rules_core.keystone.sheets import AGES


def play(story, move, actor=None, **values):
    list(story.play(Command(seat=story.seat, move=move, actor=actor, values=values)))


def listed(character, heading):
    return [each.name for each in character.traits if each.heading == heading]


def test_a_resource_named_again_in_another_case_fills_no_second_slot(start_story):
    story = start_story()
    lead = story.view().characters[0]
    before = listed(lead, "Resources")
    play(story, "acquire", lead.id, name=f" {before[0].swapcase()}", kind="worn")
    play(story, "acquire", lead.id, name="A new lantern")
    assert listed(story.view().character(lead.id), "Resources") == [*before, "A new lantern"]


def test_a_new_character_lists_a_resource_once_whatever_its_case(start_story):
    story = start_story()
    potentials = {"potential1": "Rope", "potential2": "Calm"}
    play(story, "create_supporting", name="Bo", **potentials, resource1="rope", resource2="ROPE")
    assert listed(story.view().characters[-1], "Resources") == ["rope"]


def test_an_aptitude_named_again_in_another_case_gains_a_condition(start_story):
    story = start_story(game="keystone")
    learnt = dict(zip((f"{age}_aptitude" for age in AGES), ("Sailor", "sailor", "Cook", "SAILOR"), strict=True))
    play(story, "create_lead", name="Bo", **dict.fromkeys(AGES, "A year"), **learnt)
    assert listed(story.view().characters[-1], "Aptitudes") == ["Sailor", "Cook"]
