from types import SimpleNamespace

import pytest

from assistant import CuecardError, Models, Story
from assistant.models.chat import ModelError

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


@pytest.mark.parametrize(("fails", "name"), [(False, "the hook men"), (True, "the thugs")])
def test_a_capable_model_casts_but_the_stated_count_stands(start_story, monkeypatch, fails, name):
    def structured(purpose, messages, schema, **_):
        if fails:
            raise ModelError("It timed out.")
        traits = [{"name": "Hooks", "covers": "fighting"}]
        return schema(name="the hook men", rank="villain", count=9, traits=traits, gear=[], peaceful=False)

    story = start_story()
    monkeypatch.setattr(Models, "capable", True)
    monkeypatch.setattr(Models, "chat", SimpleNamespace(structured=structured))
    extra = story.extra("four thugs")
    assert (extra.name, extra.sheet["count"], extra.sheet["type"]) == (name, 4, "extra")
