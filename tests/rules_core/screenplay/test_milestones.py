import pytest

from tests.rules_core.screenplay.skirmish import (
    FOE,
    LEAD,
    attack,
    challenges,
    cut,
    fell,
    land,
    milestones,
    sheet,
    skirmish,
    stamina,
    turn_of,
)


def test_a_potential_introduced_without_a_roll_pays_once_at_the_cut(sitting):
    table = skirmish(sitting)
    attack(table, LEAD, FOE, 2, potential="p1")
    for potential in ("p1", "p2", "p2", "p3"):
        turn_of(table, LEAD)
        table.do("describe", potential=potential)
    table.do("outcome")
    assert milestones(table) == 0
    cut(table)
    assert milestones(table) == 2


@pytest.mark.parametrize(
    ("lead", "ally", "earned"),
    [("missed", "missed", 0), ("met", "missed", 1), ("met", "met", 2), ("motivated", "met", 3)],
)
def test_each_achiever_earns_one_and_a_motivation_one_more(sitting, lead, ally, earned):
    table = skirmish(sitting, foe={"seat": "w1"})
    cut(table, c1=lead, c2=ally)
    assert milestones(table) == earned


def test_defeating_a_foe_earns_nothing_by_itself(sitting):
    table = skirmish(sitting)
    fell(table, FOE, LEAD, "dead")
    cut(table, c1="missed")
    assert milestones(table) == 0


@pytest.mark.parametrize(("reward", "earned"), [("milestones", 1 + 2), ("hindrance", 2)])
def test_the_nth_closed_motivation_pays_n_and_a_waived_one_still_counts(sitting, reward, earned):
    table = sitting()
    table.enrol(motivations=["Go home", "Get even"], hindrances=["Rash"])
    table.do("agree_motivation")
    table.open_scene()
    for closing in ({"motivation": "1", "reward": reward}, {"motivation": "0"}):
        table.do("close_motivation", **closing)
        table.do("agree_motivation")
    assert milestones(table) == 0
    cut(table)
    assert milestones(table) == earned


def test_five_buy_a_slot_between_scenes_for_any_of_the_writers_characters(sitting):
    table = skirmish(sitting, foe={"seat": "w1"}, milestones=9)
    assert table.offer("buy_slot") is None
    cut(table)
    table.do("buy_slot", actor=FOE)
    assert (milestones(table), table.state.cast[FOE].slots, table.offer("buy_slot")) == (4, 3, None)


def test_combining_costs_one_more_each_time_until_the_session_ends(sitting):
    gauntlet = {"name": "Gauntlet", "kind": "worn"}
    table = skirmish(sitting, lead={"resources": [gauntlet]}, foe={"type": "extra", "count": 20}, milestones=10)

    def combine():
        attack(table, LEAD, FOE, 10, resource="r1+")
        land(table, "damage")
        table.do("outcome")
        return milestones(table)

    assert [combine(), combine(), combine()] == [9, 7, 4]
    assert stamina(table, FOE) == 60 - 3 * (10 - 3 + 1)
    cut(table, c1="missed")
    table.do("end_session")
    table.open_scene()
    assert combine() == 3


def test_a_reroll_costs_one_may_be_repeated_and_only_the_kept_roll_counts(sitting):
    table = skirmish(sitting, milestones=2)
    attack(table, LEAD, FOE, 3)
    table.do("reroll", faces=[8])
    table.do("reroll", faces=[2])
    land(table, "nothing")
    assert (milestones(table), challenges(table), table.pending.results[0].grade) == (0, 1, "stalemate")


def test_there_is_no_reroll_after_a_shift(sitting):
    table = skirmish(sitting, milestones=1)
    attack(table, LEAD, FOE, 3)
    table.do("shift", actor=LEAD, answer="up")
    assert table.offer("reroll") is None


@pytest.mark.parametrize(("left", "full"), [(10, True), (9, False)])
def test_three_raise_the_maximum_of_a_character_who_has_recovered_in_full(sitting, left, full):
    table = skirmish(sitting, milestones=3)
    assert table.offer("buy_stamina") is None
    table.do("correct", actor=LEAD, why="Set up", stamina=left)
    cut(table)
    assert bool(table.offer("buy_stamina")) == full
    if full:
        table.do("buy_stamina")
        assert (milestones(table), stamina(table, LEAD), sheet(table, LEAD).meters[0].most) == (0, 16, 16)


@pytest.mark.parametrize(("type", "price"), [("supporting", 7), ("lead", 15)])
def test_a_comeback_returns_a_character_on_three_stamina_once(sitting, type, price):
    table = skirmish(sitting, milestones=40)
    ally = table.enrol(type, seat="w1")
    table.do("bring_in", actor=ally)
    fell(table, ally, FOE, "dead")
    cut(table)
    table.do("comeback", actor=ally)
    assert (milestones(table), stamina(table, ally)) == (40 - price, 3)
    table.open_scene()
    fell(table, ally, FOE, "dead")
    cut(table)
    assert table.offer("comeback") is None


def test_a_comeback_need_not_wait_for_the_scene_to_end(sitting):
    table = skirmish(sitting, foe={"seat": "w1"}, milestones=7)
    fell(table, FOE, LEAD, "dead")
    turn_of(table, LEAD)
    table.do("comeback", actor=FOE)
    assert (milestones(table), stamina(table, FOE), sheet(table, FOE).status) == (0, 3, "active")


def test_someone_only_out_of_the_scene_returns_free(sitting):
    table = skirmish(sitting)
    fell(table, LEAD, FOE, "out")
    table.do("wrap")
    assert (sheet(table, LEAD).status, stamina(table, LEAD)) == ("active", 3)
