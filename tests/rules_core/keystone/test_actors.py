import pytest

from rules_core import draft
from rules_core.errors import Refusal
from rules_core.keystone.sheets import AGES, PARTS
from rules_core.views import Outline


def backstory(*modifiers):
    return [{"fact": age, "age": age, "modifier": each} for age, each in zip(AGES, modifiers, strict=False)]


def test_a_protagonist_is_made_from_four_milestones_and_starts_with_nothing_to_spend(sitting):
    story = sitting()
    story.do(
        "create_lead",
        name="Ines",
        **{age: f"Her {age}" for age in AGES},
        origins_aptitude="Sailing",
        childhood_aptitude="Sailing",
        childhood_benefit="area",
        adolescence_aptitude="Cards",
        maturity_gives="stress",
    )
    sheet = story.actor().sheet
    assert [each.age for each in sheet.backstory] == list(AGES)
    assert [(each.name, len(each.conditions)) for each in sheet.aptitudes] == [("Sailing", 2), ("Cards", 1)]
    assert (story.actor().fiction_dice, story.state.twists) == (0, 0)


@pytest.mark.parametrize(
    ("sheet", "advice"),
    [
        ({"backstory": backstory(*["stress"] * 3)}, "one Milestone for each"),
        ({"backstory": backstory(*["stress"] * 4) * 2}, "one Milestone for each"),
        ({"backstory": backstory(*["aptitude"] * 4)}, "pays for 4"),
        ({"benefits": ["extra_die"] * 5}, "pays for 4"),
        ({"aptitudes": [{"name": "Bare"}]}, "at least one Condition"),
        ({"dice": 6}, "leave out dice"),
        ({"count": 2}, "one person"),
    ],
)
def test_a_sheet_that_breaks_the_rules_of_creation_is_refused_with_advice(sitting, sheet, advice):
    with pytest.raises(Refusal, match=advice):
        sitting().enrol(**sheet)


@pytest.mark.parametrize("role", PARTS)
@pytest.mark.parametrize("traits", [0, 1, 6])
def test_a_drafted_sheet_is_legal(sitting, role, traits):
    story = sitting()
    outline = Outline(name="Ines", rank=PARTS[role].rank, traits={f"Trait {n}": "" for n in range(traits)})
    story.do("enrol", seat="w1", sheet=draft(story.state, outline))
    assert story.actor().sheet.role == role


def test_every_player_needs_a_protagonist_before_the_first_scene(sitting):
    story = sitting(writers=2)
    story.enrol()
    assert (story.pending.move, story.pending.seat) == ("enrol_lead", "w2")


@pytest.mark.parametrize(("director", "dice"), [("human", 0), ("assistant", 2)])
def test_only_solo_play_starts_with_fiction_dice(sitting, director, dice):
    story = sitting(director=director)
    assert story.actor(story.enrol()).fiction_dice == dice


@pytest.mark.parametrize(
    ("role", "author", "mover"),
    [
        ("protagonist", "director", "w1"),
        ("co-protagonist", "director", "w1"),
        ("antagonist", "w1", "director"),
        ("opponent", "w1", "director"),
        ("minor-role", "w1", "w1"),
        ("minor-role", "director", "director"),
    ],
)
def test_an_actors_role_says_who_moves_it(sitting, role, author, mover):
    story = sitting()
    assert story.actor(story.enrol(role, seat=author)).seat == mover


def test_nobody_moves_another_seats_actor(scene):
    story = scene()
    assert story.refuses("declare", "c2", "w1", text="He gives up.")
    assert story.refuses("declare", "c1", "director", text="She gives up.")


def test_players_share_a_protagonist_but_never_get_an_antagonist(scene):
    story = scene(table={"writers": 2})
    story.hand("hand_over", "c1", to="w2")
    assert story.offer("declare", "c1").seat == "w2"
    assert story.offer("hand_over", "c3") is None


@pytest.mark.parametrize(
    ("was", "becomes", "mover"),
    [
        ("minor-role", "opponent", "director"),
        ("minor-role", "co-protagonist", "w1"),
    ],
)
def test_a_keystone_changes_a_role(scene, was, becomes, mover):
    story = scene(others=[was], sequence="narrative", fiction_dice=1)
    story.agreed("recast", who="c2", role=becomes, fact="There is more to him.")
    assert (story.actor("c2").sheet.role, story.actor("c2").seat, story.actor().fiction_dice) == (becomes, mover, 0)


@pytest.mark.parametrize("becomes", ["antagonist", "minor-role"])
def test_only_the_director_recasts_an_opponent(scene, becomes):
    story = scene(others=["opponent", "minor-role"], sequence="narrative", fiction_dice=1)
    assert story.refuses("recast", seat="w1", who="c2", role=becomes, fact="There is more to him.")
    story.do("recast", seat="director", who="c2", role=becomes, fact="There is more to him.")
    assert story.actor("c2").sheet.role == becomes


def test_another_players_minor_role_is_recast_only_if_they_agree(scene):
    story = scene(others=[], sequence="narrative", table={"writers": 2}, fiction_dice=1)
    theirs = story.enrol("minor-role", seat="w2")
    story.do("recast", seat="w1", who=theirs, role="co-protagonist", fact="He joins me.")
    assert story.refuses("consent", seat="director")
    story.do("consent", seat="w2", agree="no")
    assert story.actor(theirs).seat == "w2"


def test_the_director_may_move_a_co_protagonist_but_not_spend_its_fiction_dice(scene):
    story = scene(others=["co-protagonist"])
    story.give("c2", fiction_dice=1)
    assert story.refuses("declare", "c1", "director", text="He runs.")
    story.do("declare", "c2", "director", stakes="feat", faces=[9])
    assert (story.pending.move, story.pending.seat) == ("choose_threshold", "director")
    assert "buy" not in story.choices("threshold")
    story.do("choose_threshold")
    story.hold_back()
    assert (story.result, story.actor("c2").seat) == ("minimum", "w1")


def test_the_director_may_make_a_co_protagonist_and_bring_it_in(scene):
    story = scene(others=[])
    story.do("create_actor", seat="director", name="Squire", role="co-protagonist")
    story.do("bring_in", "c2", "director")
    story.do("pass", "c2", "director")
    assert (story.actor("c2").seat, list(story.state.ciak.declarations)) == ("w1", ["c2"])


@pytest.mark.parametrize(("role", "dice"), [("minor-role", 2), ("opponent", 3), ("antagonist", 5)])
def test_a_foes_extra_die_adds_to_its_pool(sitting, role, dice):
    story = sitting()
    story.enrol(), story.enrol(role, benefits=["extra_die"])
    story.open_scene()
    story.attempt(*[2] * dice, by="c2", at="c1")
    assert story.trial.dice == dice


def test_a_correction_can_rename_an_actor_and_lift_a_setback_and_a_mortal_wound(scene):
    story = scene()
    story.play(2)
    story.do("correct", "c1", why="Misread", name="Odile", lift=story.choices("lift", "correct", actor="c1"))
    assert (story.actor().name, story.actor().setbacks) == ("Odile", ())
    story.fell()
    story.do("correct", "c1", why="Forgot the armour", lift=["mortal"], critical=0)
    assert story.wounds() == {}


def test_the_plot_twist_reserve_can_be_corrected(scene):
    story = scene()
    story.do("correct_pools", why="Miscounted", twists=2)
    assert story.state.twists == 2


@pytest.mark.parametrize(("who", "becomes"), [("c2", "co-protagonist"), ("c3", "antagonist"), ("c4", "opponent")])
def test_no_other_change_of_role_is_open(scene, who, becomes):
    story = scene(others=["opponent", "minor-role", "antagonist"], sequence="narrative")
    assert story.refuses("recast", seat="director", who=who, role=becomes, fact="There is more to him.")


def test_a_culture_modifier_eases_stress_each_episode(scene):
    story = scene(sheet={"backstory": backstory("stress", "stress", "recovery", "recovery")}, stress=3)
    story.end_episode()
    assert story.actor().stress == 1
    story.open_scene()
    story.end_episode()
    assert story.actor().stress == 0


def test_a_culture_modifier_gives_a_fiction_die_each_series(scene):
    story = scene(sheet={"backstory": backstory("fiction_dice", *["stress"] * 3)})
    story.end_episode()
    assert story.actor().fiction_dice == 0
    story.do("end_series")
    assert story.actor().fiction_dice == 1


def test_a_culture_modifier_clears_an_aggravating_for_nothing(scene):
    story = scene(sheet={"backstory": backstory("recovery", *["stress"] * 3)}, critical=1, fiction_dice=2)
    story.do("downgrade")
    story.cut()
    story.do("clear_aggravating")
    assert (story.actor().aggravatings, story.actor().fiction_dice) == ((), 1)
