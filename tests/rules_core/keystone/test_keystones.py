import pytest

from rules_core import pending

FACT = {"name": "The well", "fact": "The well is dry."}


def test_a_keystone_costs_a_fiction_die_feeds_the_twists_and_is_pinned_to_the_map(scene):
    story = scene(fiction_dice=2, stress=1)
    story.fix(**FACT, kind="place")
    card = story.state.cards["k1"]
    assert (card.key, card.kind, card.owner, card.facts[0].text) == (True, "place", "w1", "The well is dry.")
    assert (story.actor().fiction_dice, story.actor().stress, story.state.twists) == (1, 1, 1)


def test_a_keystone_needs_a_fiction_die(scene):
    assert scene().refuses("fix_keystone", seat="w1", **FACT)


def test_a_keystone_that_the_table_turns_down_costs_nothing(scene):
    story = scene(fiction_dice=1)
    story.do("fix_keystone", seat="w1", **FACT)
    assert [each.seat for each in pending(story.state)] == ["director"]
    assert story.refuses("pass", "c1", "w1")
    story.do("consent", agree="no")
    assert (story.actor().fiction_dice, story.state.twists, story.state.cards) == (1, 0, {})
    assert story.offer("fix_keystone", seat="w1")


@pytest.mark.parametrize("sequence", ["narrative", "action"])
def test_each_player_fixes_one_keystone_a_scene_however_many_actors_they_move(scene, sequence):
    story = scene(others=["co-protagonist"], table={"writers": 2}, sequence=sequence, fiction_dice=2)
    story.give("c2", fiction_dice=1)
    story.give("c3", fiction_dice=1)
    story.fix()
    assert story.refuses("fix_keystone", seat="w1", payer="c3", **FACT)
    story.fix("w2")
    story.next_scene()
    story.fix(payer="c3")
    assert story.state.twists == 3


def test_only_its_author_changes_a_keystone(scene):
    story = scene(fiction_dice=1)
    story.fix(**FACT)
    assert story.refuses("add_fact", seat="director", card="k1", fact="It was never dry.")
    story.do("add_fact", seat="w1", card="k1", fact="The rains have filled it.")
    assert len(story.state.cards["k1"].facts) == 2


def test_a_keystone_joins_the_map_and_bonds_grow_or_break(scene):
    story = scene(fiction_dice=1)
    story.fix("director")
    story.fix(link="k1")
    bonds = [story.state.cards["k1"].links]
    for bond in ("stronger", "weaker", "weaker"):
        story.do("link_cards", seat="w1", card="k2", to="k1", bond=bond)
        bonds.append(story.state.cards["k1"].links)
    assert bonds == [{"k2": 1}, {"k2": 2}, {"k2": 1}, {}]


def test_a_keystone_neither_ends_a_fight_nor_removes_a_foe(scene):
    story = scene(others=["opponent"], fiction_dice=2)
    assert story.refuses("recast", seat="w1", who="c2", role="minor-role", fact="He was only a cook.")
    story.fix(fact="They all surrender.")
    assert (story.state.scene.sequence, story.wounds("c2")) == ("action", {})
    assert story.refuses("end_action")


def test_the_directors_keystones_are_unlimited_and_feed_no_twist(scene):
    story = scene()
    for _ in range(5):
        story.do("fix_keystone", seat="director", **FACT)
    assert (len(story.state.cards), story.state.twists) == (5, 0)
    assert story.refuses("plot_twist", text="The floor gives way.")


@pytest.mark.parametrize(
    ("size", "scale"), [(1, "a wrinkle"), (2, "a reversal"), (3, "an upheaval"), (4, "an upheaval")]
)
def test_the_director_spends_any_part_of_the_reserve_on_a_twist(scene, size, scale):
    story = scene(fiction_dice=4)
    for _ in range(4):
        story.fix()
        story.next_scene()
    before = story.state
    assert story.refuses("plot_twist", size=5)
    assert story.refuses("plot_twist", seat="w1", text="I win.", size=1)
    assert scale in story.do("plot_twist", size=size)[0].tell(before)
    assert story.state.twists == 4 - size


def test_a_keystone_gives_a_new_aptitude_with_one_condition_or_one_more_condition(scene):
    story = scene(fiction_dice=2)
    story.cut()
    story.agreed("learn", fact="A summer at sea.", aptitude="new", new="Sailing", name="Knots", benefit="extra_die")
    story.agreed("learn", fact="A winter too.", aptitude="a1", name="Oilskin", benefit="protection")
    (sailing,) = story.actor().sheet.aptitudes
    assert (sailing.name, [each.benefit for each in sailing.conditions]) == ("Sailing", ["extra_die", "protection"])
    assert (story.actor().fiction_dice, story.state.twists) == (0, 2)


def test_growth_within_a_scene_is_that_scenes_keystone(scene):
    story = scene(fiction_dice=2)
    story.agreed("add_milestone", fact="She once served here.")
    assert story.actor().sheet.backstory[4].fact == "She once served here."
    assert story.offer("learn") is story.offer("fix_keystone", seat="w1") is None


def test_a_plain_item_is_free_and_one_with_a_condition_is_a_keystone(scene):
    story = scene(fiction_dice=1)
    story.agreed("gain_item", "c1", name="Rope")
    assert story.actor().fiction_dice == 1
    story.agreed("gain_item", "c1", name="Mail", benefit="protection")
    assert [len(item.conditions) for item in story.actor().sheet.items] == [0, 1]
    assert (story.actor().fiction_dice, story.state.twists) == (0, 1)
