"""Plays the book's worked examples. worked_examples.toml explains its own format."""

import tomllib
from pathlib import Path

import pytest

from rules_core import view
from rules_core.errors import Refusal

EXAMPLES = tomllib.loads(Path(__file__).with_name("worked_examples.toml").read_text("utf-8"))


def facts(story):
    """Everything that an example may expect, by name."""
    seen, due = view(story.state, "director"), story.pending
    known = {"challenges": story.state.challenges, "milestones": story.state.milestones.get("w1", 0)}
    known |= {"pending": due.move, "seat": due.seat, "actor": due.actor}
    known["pool_name"] = seen.characters[0].meters[0].label
    known["grade"] = due.results[0].grade if due.results else None
    for field in due.fields:
        if field.name == "details":
            known["most_details"] = max(int(option.value) for option in field.options)
    for each in seen.characters:
        known |= {
            f"{each.id}_stamina": each.meters[0].value,
            f"{each.id}_status": each.status,
            f"{each.id}_conditions": list(each.conditions),
            f"{each.id}_potentials": [trait.rating for trait in each.traits if trait.heading == "Potentials"],
            f"{each.id}_complications": [one.kind for one in story.state.cast[each.id].complications],
        }
    if scene := story.state.scene:
        spots = [stance.spot for stance in scene.present.values()]
        known |= {"round": scene.round, "gap": max(spots) - min(spots), "acted": list(scene.acted)}
        known["triggers"] = list(scene.triggers)
        if scene.turns:
            known["details_spent"] = story.state.turn.spent
        if scene.turns and (roll := story.state.turn.roll) and roll.face:
            known |= {"die": roll.sides, "flat": roll.flat, "total": roll.total, "absolute": roll.absolute}
            known["difficulty"] = roll.marks[0].difficulty
    return known


def reach_turn(story, who):
    for _ in range(50):
        due = story.pending
        if (due.move, due.actor) == ("describe", who):
            return
        if due.move == "name_next" and who in [option.value for option in due.fields[0].options if not option.price]:
            story.do("name_next", who=who)
        else:
            story.do("pass" if due.move == "describe" else due.move)
    pytest.fail(f"{who} never got a turn.")


def play(story, step):
    match step:
        case {"turn": who}:
            reach_turn(story, who)
        case {"until": move}:
            story.until(move)
        case {"scene": scene}:
            story.open_scene(**scene)
        case {"roll": face, "by": who, "at": target, **more}:
            call = {key: more.pop(key) for key in ("steps", "guard") if key in more}
            reach_turn(story, who)
            story.do("describe", targets=[target], **{"stakes": "melee", **more})
            story.do("call_roll", **call)
            story.do("defend", faces=[face])
        case {"do": move, **values}:
            story.do(move, **values)
        case {"refused": move, **values}:
            with pytest.raises(Refusal):
                story.do(move, **values)
        case _:
            known = facts(story)
            assert {name: known[name] for name in step} == step


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_worked_example_comes_out_as_in_the_book(sitting, name):
    example = EXAMPLES[name]
    story = sitting(**example.get("table", {}))
    for sheet in example.get("cast", [{}, {"type": "extra"}]):
        story.enrol(**sheet)
    if (scene := example.get("scene", {})) is not False:
        story.open_scene(**scene)
    for step in example["play"]:
        play(story, step)
    assert not story.dice.faces
