"""Plays the book's worked examples. worked_examples.toml explains its own format."""

import tomllib
from pathlib import Path

import pytest

from rules_core.keystone.rolling import TrialRolled, TrialSettled

EXAMPLES = tomllib.loads(Path(__file__).with_name("worked_examples.toml").read_text("utf-8"))


def facts(story):
    """Everything that an example may expect, by name."""
    state = story.state
    known = {"pending": story.pending.move, "twists": state.twists}
    for who, actor in state.actors.items():
        known |= {f"{who}_fiction_dice": actor.fiction_dice, f"{who}_stress": actor.stress}
        known |= {f"{who}_wounds": story.wounds(who), f"{who}_status": actor.status, f"{who}_seat": actor.seat}
        known[f"{who}_effects"] = [each.name for each in actor.effects]
    known["keystones"] = [card.owner for card in state.cards.values() if card.key]
    known["prompt"] = story.pending.prompt
    for event in story.log:
        if isinstance(event, TrialRolled):
            known |= {name: getattr(event.trial, name) for name in ("dice", "difficulty", "successes")}
        if isinstance(event, TrialSettled):
            known["result"] = event.result
    if state.subplot:
        known["aspects"] = len(state.subplot.aspects)
    if state.group:
        known["strong"] = [each.name for each in state.group.milestones if each.strong]
        known["weak"] = [each.name for each in state.group.milestones if not each.strong]
    return known


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=list(EXAMPLES))
def test_a_worked_example_plays_out_by_the_rules(sitting, example):
    story = sitting(**example.get("table", {}))
    for sheet in example["cast"]:
        story.enrol(**sheet)
    story.give("c1", **example.get("start", {}))
    if example.get("scene", True):
        story.open_scene()
    for step in example["play"]:
        match step:
            case {"do": move, **values}:
                story.do(move, **values)
            case {"agreed": move, **values}:
                story.agreed(move, **values)
            case {"refused": move, **values}:
                assert story.refuses(move, **values)
            case {"call": method, **values}:
                getattr(story, method)(**values)
            case {"roll": faces, **values}:
                story.attempt(*faces, **values)
            case expected:
                known = facts(story)
                assert {name: known[name] for name in expected} == expected
