"""Who plays whom, who has the final say, and what the table agrees before play."""

import pytest

from rules_core import pending, rules, view
from rules_core.errors import Refusal


def kill(story, who):
    """The Director's d12 takes a lead from 15 Stamina to 0 in two blows."""
    for _ in range(2):
        story.until("describe")
        while story.pending.actor != "c1":
            story.do("pass")
            story.until("describe")
        story.do("describe", targets=[who], stakes="melee")
        story.do("call_roll", steps=3, guard=-2)
        story.do("defend", faces=[12])
        story.do("complicate", kind="damage")
    story.do("decide_fate", fate="dead")
    story.until("describe", "wrap")


def roll(story, **description):
    story.do("describe", targets=["c2"], stakes="melee", **description)
    story.do("call_roll")
    story.do("defend", faces=[4])
    return story.state.roll


def test_no_scene_is_set_until_every_writer_has_a_lead(sitting):
    story = sitting(writers=2)
    story.enrol(seat="w1")
    story.enrol("supporting", seat="w2")
    assert [(each.move, each.seat) for each in pending(story.state)] == [("enrol_lead", "w2")]
    story.enrol(seat="w2")
    assert story.pending.move == "set_scene"


def test_a_writer_may_have_several_leads_and_supporting_characters(sitting):
    story = sitting()
    for type in ("lead", "lead", "supporting", "supporting", "supporting"):
        story.enrol(type, seat="w1")
    assert [each.seat for each in view(story.state, "w1").characters] == ["w1"] * 5


@pytest.mark.parametrize(("type", "seat"), [("lead", "director"), ("extra", "w1")])
def test_leads_belong_to_writers_and_extras_to_the_director(sitting, type, seat):
    with pytest.raises(Refusal):
        sitting().enrol(type, seat=seat)


def test_a_character_is_described_only_by_its_own_player(sitting):
    story = sitting(writers=2)
    story.enrol(seat="w1"), story.enrol(seat="w2")
    story.open_scene()
    story.do("name_next", who="c1")
    for seat in ("w2", "director"):
        with pytest.raises(Refusal):
            story.do("describe", actor="c1", seat=seat, text="They run.")


@pytest.mark.parametrize(("leads", "ended"), [(1, True), (2, False)])
def test_the_story_ends_when_every_lead_is_eliminated(sitting, leads, ended):
    story = sitting()
    story.enrol("extra")
    for _ in range(leads):
        story.enrol()
    story.open_scene(cast=["c1", "c2"])
    kill(story, "c2")
    story.do("wrap", c2="missed")
    assert view(story.state, "w1").ended == ended


def test_whoever_introduces_an_element_is_its_initiator(sitting):
    story = sitting(writers=2)
    story.do("add_card", seat="w2", name="The ferry")
    story.do("add_fact", seat="director", card="k1", fact="It leaks")
    assert story.state.cards["k1"].owner == "w2"


def test_formats_are_agreed_before_characters_are_made(sitting):
    story = sitting(genre="Mystery", style="Wry", rating="PG")
    notes = view(story.state, "w1").notes
    assert [notes[label] for label in ("Genre", "Style", "Rating")] == ["Mystery", "Wry", "PG"]
    story.state = story.state.but(formats=None)
    with pytest.raises(Refusal):
        story.enrol()


@pytest.mark.parametrize(
    ("length", "guide"), [("episode", ("3 sessions", "10 to 12 scenes")), ("film", ("10 sessions", "30 scenes"))]
)
def test_the_pacing_guide_is_shown(sitting, length, guide):
    shown = view(sitting(length=length).state, "w1").notes["Length"]
    assert all(part in shown for part in guide)


def test_the_pacing_guide_is_only_advice(sitting):
    story = sitting(length="episode")
    story.enrol()
    for _ in range(13):
        story.open_scene()
        story.do("cut")
        story.do("wrap")
    assert story.pending.move == "set_scene"


@pytest.mark.parametrize(("roles", "sides"), [([], 8), (["0"], 10), (["0", "1"], 12)])
def test_a_role_and_a_secondary_role_may_each_add_a_step(sitting, roles, sides):
    story = sitting()
    story.enrol(roles=[{"name": "Scout", "steps": 1}, {"name": "Medic", "steps": 1}]), story.enrol("extra")
    story.open_scene()
    assert roll(story, roles=roles).sides == sides


@pytest.mark.parametrize(("bonus", "allowed"), [("step", True), ("unslotted", False)])
def test_a_power_has_no_effect_unless_it_is_slotted(sitting, bonus, allowed):
    story = sitting()
    story.enrol(resources=[{"name": "Spell", "kind": "skill", "potential": "Potential 1", "bonus": bonus}])
    story.enrol("extra")
    story.open_scene()
    assert ("r1" in [option.value for option in story.pending.field("gear").options]) == allowed
    assert roll(story, text="A bolt of raw magic.").sides == 8


def test_a_once_per_round_ability_returns_with_the_next_round(sitting):
    story = sitting()
    story.enrol(roles=[{"name": "Scout", "steps": 1, "once_per_round": True}]), story.enrol("extra")
    story.open_scene()
    roll(story, roles=["0"])
    story.do("complicate", kind="restriction")
    story.do("outcome")
    story.do("describe", targets=["c1"], stakes="melee")
    story.do("call_roll")
    story.do("defend", faces=[2])
    story.until("outcome")
    story.do("retaliate", actor="c1")
    story.until("describe")
    with pytest.raises(Refusal):
        roll(story, roles=["0"])
    story.do("pass")
    story.until("describe")
    assert (story.state.scene.round, roll(story, roles=["0"]).sides) == (2, 10)


@pytest.fixture
def ferry(sitting):
    """Two Writers; the second introduced the ferry, and the first has just described sinking it."""
    story = sitting(writers=2)
    story.enrol(seat="w1"), story.enrol(seat="w2")
    story.do("add_card", seat="w2", name="The ferry")
    story.open_scene()
    story.do("name_next", who="c1")
    story.do("describe", text="I sink the ferry.")
    return story


def test_an_initiator_may_veto_a_description_that_uses_their_element(ferry):
    ferry.do("veto", seat="w2", card="k1")
    assert (ferry.pending.move, ferry.pending.actor) == ("describe", "c1")


def test_an_initiator_may_veto_an_outcome_too(ferry):
    ferry.do("outcome", text="The ferry burns.")
    ferry.do("veto", seat="w2", card="k1")
    assert (ferry.pending.move, ferry.pending.seat) == ("rewrite", "director")
    ferry.do("rewrite", text="The ferry lists.")
    assert (ferry.pending.move, ferry.pending.actor) == ("describe", "c2")


@pytest.mark.parametrize("seat", ["w1", "director"])
def test_nobody_else_may_veto_in_the_name_of_an_element(ferry, seat):
    ferry.do("outcome", text="The ferry burns.")
    with pytest.raises(Refusal):
        ferry.do("veto", seat=seat, card="k1")


def test_only_the_director_may_reject_a_breach_of_the_facts(ferry):
    with pytest.raises(Refusal):
        ferry.do("deny", seat="w2")
    ferry.do("deny", seat="director")
    assert (ferry.pending.move, ferry.pending.actor) == ("describe", "c1")


def test_a_rejected_description_earns_no_introduction(ferry):
    ferry.do("deny")
    ferry.do("describe", potential="none")
    ferry.do("outcome")
    ferry.do("cut")
    ferry.do("wrap", c1="missed", c2="missed")
    assert ferry.state.milestones.get("w1", 0) == 0


@pytest.mark.parametrize("seat", ["director", "w1"])
def test_each_player_has_one_key_initiative_and_may_save_it(ferry, seat):
    ferry.do("key_initiative", seat=seat, name="The tide", fact="It never turns")
    card = ferry.state.cards["k2"]
    assert (card.key, card.owner) == (True, seat)
    with pytest.raises(Refusal):
        ferry.do("key_initiative", seat=seat, name="The moon", fact="There are two")


def test_the_director_has_the_first_chance_at_a_key_initiative(sitting):
    story = sitting()
    story.state = story.state.but(formats=None)
    assert story.offer("key_initiative", seat="director")
    assert not story.offer("key_initiative", seat="w1")


def test_the_rules_own_up_to_a_treatments_epilogues_as_a_house_rule(sitting):
    ruling = rules(sitting().state)["treatments"].ruling
    assert "House rule" in ruling and "two epilogues" in ruling


def test_a_denied_key_initiative_no_longer_holds_and_may_be_laid_down_anew(sitting):
    story = sitting()
    story.do("key_initiative", seat="w1", name="The horde", fact="It camps outside Paris.")
    with pytest.raises(Refusal):
        story.do("deny_initiative", seat="w1")
    story.do("deny_initiative")
    card = story.state.cards["k1"]
    assert (card.key, card.facts[0].current) == (False, False)
    assert story.offer("key_initiative", seat="w1") and not story.offer("deny_initiative")


def test_a_role_may_raise_a_difficulty_and_that_is_its_use_for_the_round(sitting):
    story = sitting()
    story.enrol(roles=[{"name": "Guard", "steps": 1, "once_per_round": True}]), story.enrol("supporting")
    story.open_scene()
    story.do("name_next", who="c2")
    story.do("describe", targets=["c1"], stakes="melee")
    story.do("call_roll")
    assert [story.pending.odds_of({"roles": roles})[:3] for roles in ([], ["0"])] == ["50%", "25%"]
    story.do("defend", roles=["0"], faces=[2])
    assert story.state.roll.marks[0].difficulty == 7
    story.until("describe")
    assert "roles" not in [field.name for field in story.pending.fields]


def test_creation_asks_a_lead_for_a_role(sitting):
    story = sitting()
    assert not next(field for field in story.offer("create_lead").fields if field.name == "role").optional
    potentials = {f"potential{number}": f"Trade {number}" for number in (1, 2, 3)}
    story.do("create_lead", name="Odile", role="Scout", role_benefit="step", motivation="Home", **potentials)
    (role,) = story.state.cast["c1"].roles
    assert (role.name, role.steps, role.once_per_round) == ("Scout", 1, True)
