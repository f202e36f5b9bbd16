"""Leads, supporting characters, extras and groups; motivations and hindrances."""

import pytest

from rules_core import draft, view
from rules_core.errors import Refusal
from rules_core.views import Outline
from tests.rules_core.screenplay.skirmish import ratings


def potentials(*dice):
    return [{"name": f"Knack {n}", "die": f"d{sides}"} for n, sides in enumerate(dice)]


def kit(count):
    return [{"name": f"Item {n}"} for n in range(count)]


def hit(story, face):
    """The lead rolls against c2 and damage is chosen; play stops at the lead's next description."""
    story.until("describe")
    story.do("describe", targets=["c2"], stakes="melee")
    story.do("call_roll")
    story.do("defend", faces=[face])
    story.until("complicate")
    story.do("complicate", kind="damage")
    story.until("describe")
    story.do("pass")


def cut(story):
    story.do("cut")
    story.do("wrap", c1="missed")


@pytest.fixture
def driven(sitting):
    """A lead with a second motivation, which the Director has yet to approve."""
    story = sitting()
    story.enrol(motivations=["Home", "Debt"], hindrances=["Limp"])
    return story


@pytest.mark.parametrize(
    ("type", "ladder", "slots", "stamina"),
    [
        ("lead", ["d8/5/3", "d6/3/2", "d6/3/2"], 3, 15),
        ("supporting", ["d8/5/3", "d6/3/2"], 2, 7),
        ("extra", ["d6/3/2"], 1, 3),
    ],
)
def test_each_type_has_its_own_dice_slots_and_stamina(sitting, type, ladder, slots, stamina):
    story = sitting()
    with pytest.raises(Refusal):
        story.enrol(type, resources=kit(slots + 1))
    who = story.enrol(type, resources=kit(slots))
    meter = view(story.state, "director").character(who).meters[0]
    assert (ratings(story, who), meter.value, meter.most) == (ladder, stamina, stamina)


@pytest.mark.parametrize(
    ("type", "sheet"),
    [
        ("lead", {"potentials": potentials(8, 8, 6)}),
        ("lead", {"potentials": potentials(8, 6)}),
        ("lead", {"stamina": 16}),
        ("lead", {"count": 2}),
        ("supporting", {"potentials": potentials(8, 6, 6)}),
        ("supporting", {"stamina": 6}),
        ("supporting", {"stamina": 8, "seat": "w1"}),
        ("extra", {"potentials": potentials(8)}),
        ("extra", {"stamina": 4}),
    ],
)
def test_a_sheet_must_follow_its_type(sitting, type, sheet):
    with pytest.raises(Refusal):
        sitting().enrol(type, **sheet)


def test_the_directors_supporting_character_may_have_more_stamina(sitting):
    story = sitting()
    who = story.enrol("supporting", stamina=11)
    assert story.state.cast[who].stamina == 11


@pytest.mark.parametrize(
    ("attrition", "standing"), [("each_three", [3, 2, 2]), ("each_hit", [3, 2, 1]), ("all_at_once", [4, 4, 4])]
)
def test_a_group_thins_out_as_the_director_picked(sitting, attrition, standing):
    story = sitting()
    story.enrol()
    story.enrol("extra", count=4, attrition=attrition)
    story.open_scene()
    for face, stamina, count in zip((7, 5, 4), (8, 6, 5), standing, strict=True):
        hit(story, face)
        assert (story.state.cast["c2"].stamina, story.state.cast["c2"].count) == (stamina, count)


def test_the_last_of_a_group_stands_while_it_has_stamina(sitting):
    story = sitting()
    story.enrol()
    story.enrol("extra", count=2, attrition="each_hit")
    story.open_scene()
    hit(story, 4)
    hit(story, 4)
    group = story.state.cast["c2"]
    assert (group.count, group.stamina, group.status) == (1, 4, "active")


def test_a_group_has_one_turn_a_round(sitting):
    story = sitting()
    story.enrol()
    story.enrol("extra", count=4)
    story.open_scene()
    story.do("pass", actor="c1")
    story.do("pass", actor="c2")
    assert (story.state.scene.round, story.pending.actor) == (2, "c1")


def test_a_complication_may_split_one_member_off_a_group(sitting):
    story = sitting()
    story.enrol()
    story.enrol("extra", count=4)
    story.open_scene()
    story.do("describe", targets=["c2"], stakes="melee")
    story.do("call_roll")
    story.do("defend", faces=[6])
    story.do("complicate", kind="restriction", split="yes")
    parts = [story.state.cast[who] for who in ("c2", "c3")]
    assert [(each.count, each.stamina, len(each.complications)) for each in parts] == [(3, 9, 0), (1, 3, 1)]


def test_only_a_lead_needs_a_motivation(sitting):
    story = sitting()
    with pytest.raises(Refusal):
        story.enrol(motivations=[])
    assert story.enrol("supporting", seat="w1") in story.state.cast


@pytest.mark.parametrize("type", ["lead", "supporting"])
def test_each_further_motivation_of_a_writers_character_brings_a_hindrance(sitting, type):
    story, motivations = sitting(), ["Home", "Debt", "Pride"]
    with pytest.raises(Refusal):
        story.enrol(type, seat="w1", motivations=motivations, hindrances=["Limp"])
    who = story.enrol(type, seat="w1", motivations=motivations, hindrances=["Limp", "Temper"])
    assert [each.hindrance for each in story.state.cast[who].motivations] == ["", "Limp", "Temper"]


def test_the_directors_characters_need_no_hindrances(sitting):
    story = sitting()
    who = story.enrol("supporting", motivations=["Home", "Debt"])
    assert [each.status for each in story.state.cast[who].motivations] == ["open", "open"]


@pytest.mark.parametrize(("leads", "stamina"), [(1, 7), (3, 15), (4, 15)])
def test_a_drafted_rival_is_sized_to_the_leads(sitting, leads, stamina):
    story = sitting()
    for _ in range(leads):
        story.enrol()
    assert draft(story.state, Outline(name="Rival", rank="rival"))["stamina"] == stamina


@pytest.mark.parametrize(("agree", "motivations", "hindrances"), [("yes", 2, ("Limp",)), ("no", 1, ())])
def test_a_further_motivation_needs_the_directors_approval(driven, agree, motivations, hindrances):
    with pytest.raises(Refusal):
        driven.do("agree_motivation", seat="w1")
    driven.do("agree_motivation", seat="director", agree=agree)
    lead = driven.state.cast["c1"]
    assert (len(lead.motivations), lead.hindrances) == (motivations, hindrances)


def test_a_motivation_taken_later_brings_a_hindrance_too(sitting):
    story = sitting()
    story.enrol()
    with pytest.raises(Refusal):
        story.do("add_motivation", motivation="Debt")
    story.do("add_motivation", motivation="Debt", hindrance="Limp")
    story.do("agree_motivation")
    assert story.state.cast["c1"].hindrances == ("Limp",)


@pytest.mark.parametrize(("agree", "paid"), [("yes", 1), ("no", 0)])
def test_a_motivation_closes_by_agreement_and_pays_at_the_cut(driven, agree, paid):
    driven.do("agree_motivation")
    driven.open_scene()
    driven.do("close_motivation")
    driven.do("agree_motivation", seat="director", agree=agree)
    assert driven.state.milestones.get("w1", 0) == 0
    cut(driven)
    assert driven.state.milestones.get("w1", 0) == paid


def test_a_waived_closing_sheds_the_linked_hindrance_and_still_counts(driven):
    driven.do("agree_motivation")
    driven.open_scene()
    with pytest.raises(Refusal):
        driven.do("close_motivation", motivation="0", reward="hindrance")
    for motivation, reward in (("1", "hindrance"), ("0", "milestones")):
        driven.do("close_motivation", motivation=motivation, reward=reward)
        driven.do("agree_motivation")
    cut(driven)
    assert (driven.state.cast["c1"].hindrances, driven.state.milestones["w1"]) == ((), 2)


def test_closed_motivations_are_counted_for_each_character(sitting):
    story = sitting()
    leads = story.enrol(), story.enrol()
    story.open_scene()
    for who in leads:
        story.do("close_motivation", actor=who)
        story.do("agree_motivation")
    cut(story)
    assert story.state.milestones["w1"] == 2


def test_a_draft_lists_gear_once_whatever_its_case(sitting):
    story = sitting()
    story.do("enrol", seat="w1", sheet=draft(story.state, Outline(name="Bo", rank="lead", gear=("rope", "Rope"))))
    assert len(story.state.cast["c1"].resources) == 1


@pytest.mark.parametrize("standing", [3, 1])
def test_the_prompts_suit_a_group_down_to_the_last_of_it(sitting, standing):
    story = sitting()
    story.enrol(name="Ida")
    story.enrol("extra", name="the smugglers", count=standing)
    story.open_scene()
    asked = []
    for who, target in (("c1", "c2"), ("c2", "c1")):
        story.pass_to(who)
        for move, values in (("describe", {"targets": [target], "stakes": "melee"}), ("call_roll", {})):
            asked.append(story.pending.prompt)
            story.do(move, **values)
        asked.append(story.pending.prompt)
        story.do("defend", faces=[2])
    assert asked == [
        "What does Ida do?",
        "Will Ida roll against the smugglers?",
        "How will the smugglers defend against Ida?",
        "What will the smugglers do?",
        "Will the smugglers roll against Ida?",
        "How will Ida defend against the smugglers?",
    ]
