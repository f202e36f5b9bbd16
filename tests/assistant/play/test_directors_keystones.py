"""What Cuecard fixes when it directs Keystone Project."""

from assistant import Command
from evals.turns import to_description

TWICE = """
title = "Twice"
premise = "The same man is in the way twice."
game = "keystone"
leads = [{ name = "Jo", traits = { Boxer = "fighting, punching" } }]
cast = [{ name = "Vane" }]
scenes = [
  { place = "The deck", goal = "Get by", opening = "It rains.", cast = ["Vane"] },
  { place = "The hold", goal = "Get out", opening = "It is dark.", cast = [] },
  { place = "The dock", goal = "Get home", opening = "It is dawn.", cast = ["Vane"] },
]
"""


def do(story, move, actor=None, **values):
    list(story.play(Command(seat="w1", move=move, actor=actor, values=values)))


def test_a_fallen_foe_stays_down_until_a_scene_needs_them(start_story, tmp_path):
    (tmp_path / "twice.toml").write_text(TWICE, encoding="utf-8")
    story = start_story(treatment=str(tmp_path / "twice.toml"))
    do(story, "correct", "c2", why="Set up", critical=2)
    seen = []
    for _ in range(2):
        do(story, "cut")
        list(to_description(story))
        vane = story.view().character("c2")
        seen.append((vane.status, vane.present))
    assert seen == [("out", False), ("active", True)]


def test_for_a_group_it_also_tells_and_fixes_a_development(start_story):
    story = start_story(treatment="the-long-orchard", writers=["Ana", "Ben"])
    list(story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
    for _ in range(2):
        list(story.describe(story.pending()[0], "I ask them who they are"))
    twist = story.treatment.scenes[0].twists[0]
    assert [card.name for card in story.cards() if card.key] == [story.view().scene.place, twist.name]
    assert twist.beat in [each.text for each in story.script()]
