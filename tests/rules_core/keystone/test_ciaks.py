from rules_core import pending


def test_in_a_narrative_sequence_anyone_adds_details_and_speaks_in_any_order(scene):
    story = scene(table={"writers": 2}, sequence="narrative")
    assert all(story.offer("narrate", seat=seat) for seat in story.state.seats)
    for _ in range(2):
        story.do("declare", "c2")
        assert [(each.actor, each.grade) for each in story.finish()] == [("c2", "unopposed")]


def test_in_an_action_sequence_only_the_director_narrates(scene):
    story = scene()
    assert [seat for seat in story.state.seats if story.offer("narrate", seat=seat)] == ["director"]


def test_an_attack_begins_an_action_sequence(scene):
    story = scene(sequence="narrative")
    story.do("declare", "c1", stakes="melee", target=["c2"])
    assert story.state.scene.sequence == "action"


def test_each_actor_declares_once_and_all_of_it_resolves_together(scene):
    story = scene()
    story.do("declare", "c1", stakes="melee", target=["c2"], faces=[9, 2, 2, 2, 2])
    story.do("choose_threshold")
    assert [each.actor for each in pending(story.state)] == ["c2"]
    assert story.wounds("c2") == {}
    story.do("declare", "c2", stakes="melee", target=["c1"])
    assert [(each.actor, each.grade) for each in story.finish()] == [("c1", "success"), ("c2", "stalemate")]
    assert story.state.ciak.number == 2


def test_the_director_strikes_what_is_not_relevant_before_the_dice_fall(scene):
    story = scene("extra_die", "extra_die")
    story.do("declare", "c1", aptitude="a1", stakes="feat")
    story.do("rule_on_trial", "c1", irrelevant=["condition2"])
    story.do("choose_threshold", faces=[9, 9, 9])
    story.hold_back()
    assert story.trial.dice == 3
    assert story.offer("rule_on_trial") is None


def test_the_director_may_call_for_a_trial(scene):
    story = scene(sequence="narrative")
    story.do("declare", "c1")
    story.do("rule_on_trial", trial="yes")
    story.do("choose_threshold", faces=[2])
    assert [each.grade for each in story.finish()] == ["mixed"]


def test_an_action_sequence_ends_only_after_a_trial(scene):
    story = scene()
    assert story.refuses("end_action")
    story.play(9)
    story.do("end_action")
    assert story.state.scene.sequence == "narrative"


def test_a_scene_is_not_cut_in_the_middle_of_a_ciak(scene):
    story = scene()
    story.attempt(9)
    assert story.refuses("cut")


def test_a_vetoed_declaration_is_made_afresh(scene):
    story = scene()
    story.do("declare", "c1", stakes="melee", target=["c2"])
    story.do("veto", seat="director")
    assert (story.state.declarations, story.pending.move, story.pending.actor) == ([], "declare", "c1")


def test_the_prompts_suit_a_mob(sitting):
    story = sitting()
    story.enrol(name="Ida")
    story.enrol("opponent", name="the pumpmen", count=3)
    story.open_scene()
    assert [story.offer("declare", who).prompt for who in ("c1", "c2")] == [
        "What does Ida do?",
        "What will the pumpmen do?",
    ]
    story.attempt(9, 9, by="c2", at="c1")
    assert story.pending.prompt == "How hard will the pumpmen strike?"


def test_an_action_scene_can_be_cut_only_after_a_trial(scene):
    story = scene()
    story.hold_back()
    assert story.refuses("cut", seat="director")
    story.play(2)
    story.do("cut")
    assert story.state.scene is None


def test_a_narrative_scene_needs_no_trial_to_end(scene):
    story = scene(sequence="narrative")
    story.do("cut")
    assert story.state.scene is None
