"""Solo play reaches the whole game: its options, and each kind of scene."""

import pytest

from assistant import Command, Models, Story

TREATMENT = """
title = "The Mill"
premise = "Flour has gone missing."
game = "screenplay"
leads = [{ name = "Ada", traits = { Runner = "running" } }, { name = "Bo", traits = { Talker = "talking" } }]
cast = [{ name = "Gant", pronoun = "he", rank = "%s", peaceful = %s, says = ["Wren took it.", "It is in the loft."] }]
scenes = [{ place = "The mill", goal = "Find the flour", opening = "The wheel turns.", cast = ["Gant"] }]
"""


@pytest.fixture
def mill(tmp_path):
    opened = []

    def begin(*, peaceful, writers=("You",)):
        (tmp_path / "mill.toml").write_text(TREATMENT % (("rival", "true") if peaceful else ("villain", "false")))
        story = Story.create("mill", Models(), treatment=str(tmp_path / "mill.toml"), seed=4, writers=writers)
        opened.append(story)
        list(story.resume())
        while (asked := story.pending()[0]).purpose == "enrol":
            list(story.play(asked.answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
        return story

    yield begin
    for story in opened:
        story.close()


def say(story, text):
    while (asked := story.pending()[0]).purpose != "describe":
        list(story.delegate(asked))
    list(story.describe(asked, text))
    while (asked := story.pending()[0]).purpose not in ("describe", "wrap"):
        list(story.delegate(asked))


def told(story, *types):
    return [each.text for each in story.script() if each.type in types]


def test_a_scene_with_only_peaceful_people_is_a_dialogue_until_a_blow_is_struck(mill):
    story = mill(peaceful=True)
    assert told(story, "scene_kind_changed") == ["This is a dialogue scene: talk is free."]
    say(story, "I punch Gant in the face.")
    assert told(story, "scene_kind_changed")[1:] == ["Back to the action."]


def test_a_dialogue_comes_to_its_cut(mill):
    story = mill(peaceful=True)
    for _ in range(10):
        if story.pending()[0].purpose != "wrap":
            say(story, '"Lovely weather," I say to Gant.')
    assert story.pending()[0].purpose == "wrap"


def test_threatening_somebody_who_holds_a_secret_begins_an_interrogation(mill):
    story = mill(peaceful=True)
    say(story, '"Talk, or I will break your fingers," I tell Gant.')
    assert told(story, "scene_kind_changed")[-1] == "This is now an interrogation."
    assert "interrogation" in story.view().scene.situation


def test_running_from_a_fight_is_a_chase_which_ends(mill):
    story = mill(peaceful=False)
    say(story, "I punch Gant in the face.")
    for _ in range(12):
        if story.pending()[0].purpose != "wrap":
            say(story, "I get out of here and run back to town.")
    assert len(told(story, "chase_began")) == len(told(story, "chase_ended")) == 1
    assert "after Ada" in told(story, "chase_began")[0]


def test_leaving_in_peace_is_no_chase_and_leaving_the_others_behind_is_a_cutaway(mill):
    story = mill(peaceful=False, writers=("Ivy", "Joe"))
    say(story, "I leave and walk back to town.")
    assert story.pending()[0].purpose == "wrap" and not told(story, "chase_began")
    list(story.play(story.pending()[0].answer(cut="no")))
    assert told(story, "cut_away") == ["Cut to Ada, for 3 descriptions each."]


@pytest.mark.parametrize(
    ("wanted", "event"),
    [(kind, "scene_kind_changed") for kind in ("dialogue", "interrogation")]
    + [("flee", "chase_began"), ("pursue", "chase_began"), ("cutaway", "cut_away")],
)
def test_a_solo_player_can_ask_for_each_and_play_on(mill, wanted, event):
    story = mill(peaceful=False)
    list(story.play(Command(seat="w1", move="change_scene", values={"to": wanted})))
    assert len(told(story, event)) == 1
    say(story, "I look around.")
    assert told(story, "description")[-1]


def test_a_solo_player_changes_screenplays_formats_before_making_a_lead():
    with Story.create("demo", game="screenplay") as story:
        list(story.resume())
        [offer] = [each for each in story.actions() if each.purpose == "options"]
        genre = story.view().notes["Genre"]
        list(story.play(offer.answer(stamina_name="Nerve", building="yes", solo_challenges="no")))
        list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
        view = story.view()
        assert (view.characters[0].meters[0].label, view.pools[-1].value, view.notes["Genre"]) == ("Nerve", 1, genre)
        assert story.pending()[0].field("details") and all(each.purpose != "options" for each in story.actions())


def test_a_solo_player_changes_keystones_options_before_making_a_lead():
    with Story.create("demo", game="keystone") as story:
        list(story.resume())
        [offer] = [each for each in story.actions() if each.purpose == "options"]
        list(story.play(offer.answer(variant="yes", starting_dice=0)))
        list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
        assert story._file.state.options.variant and not told(story, "fiction_dice_changed")
