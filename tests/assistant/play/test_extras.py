import pytest

from assistant import CuecardError, Story

GAMES = ["screenplay", "keystone"]
CASES = [
    ("three dock thugs with hooks", "the dock thugs", "extra", 3),
    ("a nervous clerk", "the nervous clerk", "extra", 1),
    ("Captain Vey, a master duellist, the main villain", "Captain Vey", "villain", 1),
    ("a loyal dog to help us", "the loyal dog", "ally", 1),
    ("a pack of wolves", "the wolves", "extra", 3),
    ("Guards", "the guards", "extra", 3),
    ("half a dozen cultists with knives, Knives and torches", "the cultists", "extra", 6),
    ("twenty-five zombies", "the zombies", "extra", 25),
    ("2 master assassins", "the master assassins", "extra", 2),
    ("a 12 year old boy", "the 12 year old boy", "extra", 1),
    ("an old witch named Baba Yul with a broom", "Baba Yul", "rival", 1),
    ("a rival archaeologist with a whip, a pistol and a hat", "the rival archaeologist", "rival", 1),
    ("a {foe} [of|sorts]", "the {foe} [of|sorts]", "extra", 1),
    ("the smugglers", "the smugglers 2", "extra", 3),
]


@pytest.mark.parametrize("game", GAMES)
def test_the_core_accepts_each_proposal_and_proposing_records_nothing(start_story, game):
    story = start_story(game=game, treatment="low-water")
    for text, name, rank, count in CASES:
        version = story.version
        extra = story.extra(text)
        assert (story.version, extra.game) == (version, game)
        list(story.play(extra.enrolment))
        made = next(each for each in story.view("director").characters if each.name == name)
        assert (made.rank, made.count) == (rank, count) or (game, rank, made.rank) == ("screenplay", "villain", "rival")


@pytest.mark.parametrize("text", ["(a)", ", x", "with a", "a", "the of", "three  x", "猫", "x" * 300, "a gang of ,z"])
def test_odd_words_still_give_a_legal_sheet(start_story, text):
    story = start_story()
    extra = story.extra(text)
    list(story.play(extra.enrolment))
    assert extra.name in [each.name for each in story.view("director").characters]


@pytest.mark.parametrize(("game", "measure"), [("screenplay", "stamina"), ("keystone", "dice")])
def test_groups_and_villains_grow_with_the_leads(start_story, game, measure):
    alone, party = start_story("a", game=game), start_story("b", game=game, writers=["A", "B", "C"])
    for name in ("Bo", "Cy"):
        lead = party.treatment.leads[0].model_copy(update={"name": name})
        list(party.play(party.pending()[0].answer(sheet=party.lead_sheet(lead))))
    assert [story.extra("some guards").sheet["count"] for story in (alone, party)] == [3, 5]
    villain = party.extra("the main villain")
    assert villain.sheet[measure] > alone.extra("the main villain").sheet.get(measure, 4)
    list(party.play(villain.enrolment))


@pytest.mark.parametrize("text", ["", "0 guards", "two hundred orcs", "1,000 rats", "a " * 200, "a guard and two dogs"])
def test_what_cannot_be_one_sheet_is_refused(start_story, text):
    with pytest.raises(CuecardError):
        start_story().extra(text)


def test_a_story_with_no_game_says_how_to_choose_one(cuecard):
    Story.open_or_start("notes").close()
    run = cuecard("extra", "notes", "a clerk")
    assert (run.status, "--game" in run.err) == (2, True)


def test_the_command_prints_the_sheet(cuecard):
    Story.create("x").close()
    (shown,) = cuecard("extra", "x", "three dock thugs with hooks", "--json").json
    assert (shown["game"], shown["sheet"]["stamina"], len(shown["sheet"]["potentials"])) == ("screenplay", 9, 1)
    assert "Hooks" in cuecard("extra", "x", "three dock thugs with hooks").out


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_in_play_an_extra_joins_only_if_wanted(cuecard, answer):
    cuecard("play", "x", "--auto", lines=["/extra a loyal dog to help us", answer])
    with Story.open("x") as story:
        assert ("the loyal dog" in [each.name for each in story.view().characters]) == (answer == "yes")


SKETCH = {"name": "Nan Tully", "look": "tarred oilskins", "voice": "a wheeze", "want": "her net back", "skill": "knots"}
FULL = SKETCH | {"covers": "tying", "gear": [], "rank": "villain", "count": 9, "peaceful": False}


def test_a_capable_model_casts_but_the_stated_count_stands(narrated):
    story, model = narrated()
    model.will("json", FULL | {"name": "the hook men"})
    extra = story.extra("four thugs")
    assert (extra.name, extra.sheet["count"], extra.sheet["type"]) == ("the hook men", 4, "extra")


@pytest.mark.parametrize("small", [True, False])
def test_the_model_is_shown_the_story_and_the_scene_but_no_secret(narrated, small):
    story, model = narrated(small=small, treatment="low-water")
    model.will("json", SKETCH if small else FULL | {"count": 1})
    extra = story.extra("a net mender")
    assert (extra.name, extra.look, extra.voice, extra.want) == (
        "Nan Tully",
        "Tarred oilskins",
        "A wheeze",
        "Her net back",
    )
    asked = model.prompt("json")
    assert "Gannet Reach" in asked and story.view().scene.place in asked
    assert not any(clue.fact in asked for scene in story.treatment.scenes for clue in scene.finds)


@pytest.mark.parametrize(
    ("text", "reply", "name"),
    [
        ("a net mender", "no JSON", "the net mender"),
        ("a net mender", SKETCH | {"name": "Mother Sable"}, "the net mender"),
        ("a net mender named Oke", SKETCH, "Oke"),
    ],
)
def test_a_bad_reply_or_a_taken_name_leaves_the_directors_words(narrated, text, reply, name):
    story, model = narrated(small=True, treatment="low-water")
    model.will("json", reply)
    assert story.extra(text).name == name


@pytest.mark.parametrize("game", GAMES)
def test_an_extra_enters_in_one_move_with_notes_that_only_the_director_sees(directing, scripted, game):
    models, model = scripted(small=True)
    story = directing(models, game=game)
    model.will("json", SKETCH)
    before, extra = story.view(), story.extra("a net mender")
    assert extra.enters and not extra.cost
    list(story.bring_in(extra))
    assert "Nan Tully" in [each.name for each in story.view("You").characters if each.present]
    assert "Wants: Her net back" in story.prep().cast[-1].notes
    assert "net back" not in str([story.cards("You"), story.script(seat="You"), story.view("You")])
    with pytest.raises(CuecardError, match="already"):
        story.bring_in(extra)
    story.undo()
    assert story.view() == before and not story.cards()


def test_a_threat_costs_what_the_rules_ask_for_it(directing):
    story = directing(game="screenplay")
    extra = story.extra("three dock thugs with hooks")
    assert extra.cost == {"challenges": 1}
    assert "challenges_changed" in [each.type for each in story.bring_in(extra)]
