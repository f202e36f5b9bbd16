def test_only_its_player_decides_that_a_protagonist_dies(scene):
    story = scene(critical=2)
    story.strike(2)
    assert story.refuses("decide_death", seat="director", fate="dead")
    story.do("decide_death", seat="w1")
    assert story.actor().status == "down"


def test_a_mortal_wound_puts_an_actor_out_of_the_action(scene):
    story = scene(table={"writers": 2})
    (told,) = story.fell(by="c3")
    assert [(effect.kind, effect.who) for effect in told.effects] == [("out", "c1")]
    assert story.refuses("declare", "c1", "w1", text="I get up.")
    story.cut()
    assert story.choices("cast") == ["c2", "c3"]


def test_a_player_may_consent_to_death_later(scene):
    story = scene()
    story.fell()
    assert story.refuses("let_die", "c1", "director")
    story.do("let_die", seat="w1")
    assert (story.actor().status, story.pending.move) == ("dead", "mourn")


def test_a_death_is_told_in_the_outcome_and_the_director_fixes_a_keystone(scene):
    story = scene()
    (told,) = story.fell("dead")
    assert [(effect.kind, effect.who) for effect in told.effects] == [("dead", "c1")]
    assert [(card.owner, card.key) for card in story.state.cards.values()] == [("director", True)]


def test_the_director_decides_a_foes_fate_and_owes_it_no_keystone(scene):
    story = scene(others=["minor-role"])
    story.attempt(9, at="c2")
    story.do("decide_death", seat="director", fate="dead")
    assert (story.actor("c2").status, story.pending.move) == ("dead", "narrate_ciak")


def test_a_new_protagonist_inherits_the_fiction_dice_once(scene):
    story = scene(fiction_dice=3)
    story.fell("dead")
    story.cut()
    assert story.pending.move == "enrol_lead"
    heir, another = story.enrol(), story.enrol()
    assert [story.actor(who).fiction_dice for who in ("c1", heir, another)] == [0, 3, 0]


def test_a_promoted_co_protagonist_inherits_too(scene):
    story = scene(others=["antagonist", "co-protagonist"], fiction_dice=3)
    story.give("c3", fiction_dice=1)
    assert story.offer("succeed") is None
    story.fell("dead")
    story.do("succeed", who="c3")
    assert (story.actor("c3").sheet.role, story.actor("c3").fiction_dice) == ("protagonist", 4)


def test_other_players_may_give_fiction_dice_to_the_successor(scene):
    story = scene(table={"writers": 2}, fiction_dice=1)
    story.give("c2", fiction_dice=3)
    assert story.offer("bequeath") is None
    story.fell("dead", by="c3")
    story.hand("bequeath", "c2", to="w1", dice=2)
    heir = story.enrol()
    assert [story.actor(who).fiction_dice for who in (heir, "c2")] == [3, 1]


def test_another_players_co_protagonist_is_promoted_only_if_they_agree(scene):
    story = scene(table={"writers": 2})
    theirs = story.enrol("co-protagonist", seat="w2")
    story.fell("dead", by="c3")
    for agree, seat in (("no", "w2"), ("yes", "w1")):
        story.do("succeed", seat="w1", who=theirs)
        assert (story.pending.move, story.pending.seat) == ("consent", "w2")
        story.do("consent", agree=agree)
        assert story.actor(theirs).seat == seat
