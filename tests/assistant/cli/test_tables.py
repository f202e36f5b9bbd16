"""The whole of each game, as a table reaches it from the terminal."""

import pytest

from assistant import Story
from rules_core.games import GAMES

SHEET = """
name = "Zoë Okafor"
motivations = ["Find my sister"]
potentials = [{ name = "Courier", die = "d8" }, { name = "Locksmith", die = "d6" }, { name = "Liar", die = "d6" }]
"""


def characters():
    with Story.open("demo") as story:
        return {each.name: each for each in story.view().characters}


def test_a_lead_can_be_made_by_answering_questions(cuecard):
    answers = [
        "/create_lead",
        "Ana",
        "",
        "Boxer",
        "Cook",
        "Singer",
        "Pan",
        "two-handed",
        "",
        "",
        "Get home",
        "Bad knee",
    ]
    cuecard("play", "demo", lines=answers)
    traits = {trait.name: trait.rating for trait in characters()["Ana"].traits}
    assert (traits["Boxer"], traits["Cook"], traits["Pan"]) == ("d8/5/3", "d6/3/2", "+2 damage")
    assert "Bad knee" in traits


@pytest.mark.parametrize("saved_as", [SHEET, "\ufeff" + SHEET.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_a_lead_can_come_from_a_toml_file(cuecard, tmp_path, saved_as):
    (tmp_path / "zoe.toml").write_bytes(saved_as.encode())
    cuecard("play", "demo", lines=[tmp_path / "zoe.toml"])
    assert characters()["Zoë Okafor"].traits[0].name == "Courier"


def test_an_illegal_sheet_says_what_to_mend(cuecard, tmp_path):
    (tmp_path / "zoe.toml").write_text(SHEET.replace("d6", "d8"), encoding="utf-8")
    assert "d8, d6, d6" in cuecard("play", "demo", lines=[tmp_path / "zoe.toml"]).err
    assert characters() == {}


def test_a_human_director_runs_two_writers_on_real_dice(cuecard, tmp_path):
    (tmp_path / "zoe.toml").write_text(SHEET, encoding="utf-8")
    formats = ["", "", "", "", "", "Grit"]
    cast = ["", tmp_path / "zoe.toml", "/create_extra name=Goons count=3 potential1=Muscle", ""]
    scene = ["A dock", "Escape", "", "all", "Rain.", "Ida"]
    turn = ["I punch the goons.", "", "", "8", "damage", "They scatter."]
    flags = ["--director", "human", "--dice", "table", "--writers", "Al, Bo"]
    run = cuecard(
        "play", "demo", *flags, lines=[*formats, *cast, *scene, *turn, "/correct as=Goons why=Misread stamina=1"]
    )
    assert run.err == ""
    assert "8 v 3" in run.out
    assert "Goons: 5 damage" in run.out
    assert characters()["Goons"].meters[0].label == "Grit"


def test_a_keystone_is_an_initiative_that_search_finds(cuecard):
    keystone = '/fix_keystone name="The tide bell" It rings whenever a wreck is planned.'
    cuecard("play", "demo", "--game", "keystone", "--auto", lines=[keystone])
    hit = cuecard("recall", "demo", "wreck bell", "--json").json[0]["hits"][0]
    assert (hit["card"], hit["owner"]) == ("The tide bell", "You")


@pytest.mark.parametrize("game", GAMES)
def test_every_rule_can_be_looked_up_by_its_title(cuecard, game):
    rules = GAMES[game].rules.values()
    run = cuecard("play", "demo", "--game", game, "--json", lines=[f"/rules {rule.title}" for rule in rules])
    shown = run.texts("notice")
    for rule in rules:
        assert rule.text in shown
        assert rule.title + " (house rule)" * rule.house in shown
