"""Whether facts that a player mentions in scene 1 are recalled in scene 30, and undone ones never are."""

import argparse
import json
import os
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import numpy as np

from assistant import Models, Story
from assistant.happenings import PROSE
from evals import RUNS
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR

SCENES = 30
TOP = 3
TUNING_EVERY = 3
MOST_MENTIONS = 4  # of a planted name in later scenes, which say nothing of its fact
STRANGERS = 60
WAYS = ("by_name", "paraphrase")

_MOST_STEPS = 100
_SCENE = {"goal": "Find out more", "place": "The waterfront"}
_MENTIONS = (
    "I ask a passing carter about {}, and get a shrug.",
    "I think about {} while I mend a net.",
    "I overhear two porters arguing about {}.",
    "I change the subject when the talk turns to {}.",
    "I have no time for {} today.",
    "I make a joke about {}, and nobody laughs.",
)
_ERRANDS = (
    "I question {who}, a {trade} from {where}.",
    "I follow {who} as far as {where}, and lose the trail.",
    "I learn that {who} was once a {trade} in {where}.",
    "I leave word with a {trade} that {who} should meet me at {where}.",
)
_PEOPLE = (
    "Anna Hale",
    "Odo Birch",
    "Father Brandt",
    "Captain Reeve",
    "Mina Voss",
    "Jory",
    "Doctor Lisle",
    "Cass Tully",
)
_TRADES = ("diver", "cook", "guard", "gambler", "priest", "courier", "teacher", "miner", "pilot", "judge", "beekeeper")
_PLACES = ("Gull Rock", "the Blue Bell", "Candle Lane", "Fort Ash", "Port Ennis", "Otter Mill", "Swan Bridge", "Redfen")

Case = dict[str, Any]


def report(data: Path | None = None) -> None:
    """`data` is not read: the cases are in planted.toml."""
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    with TemporaryDirectory() as home, patch.dict(os.environ, CUECARD_HOME=home), Models("none") as models:
        if models.embedder is None:
            raise CuecardError("This needs the embedder: run cuecard recall on any story once, to fetch it.")
        with Story.create("planted", models, game="screenplay", seed=1, director="human") as story:
            _play(story, cases)
            rows = list(_refer(story, models, cases))
            print(f"Scene {_scene(story)}, with {len(_lines(story))} lines and {len(story.cards())} cards.")
    RUNS.mkdir(exist_ok=True)
    (RUNS / "planted.json").write_text(json.dumps(rows, indent=1), encoding="utf-8")
    print(f"| Cases | Referred to | In recall's top {TOP} | Plain vectors |\n| --- | --- | --- | --- |")
    for part in ("tuning", "the rest", "undone"):
        for ways in (WAYS[:1], WAYS[1:], WAYS):
            chosen = [row for row in rows if row["part"] == part and row["way"] in ways]
            counts = (sum(row[system] for row in chosen) for system in ("recall", "plain"))
            shares = " | ".join(f"{count}/{len(chosen)} ({count / len(chosen):.0%})" for count in counts)
            print(f"| {part} | {' or '.join(ways).replace('_', ' ')} | {shares} |")


def _play(story: Story, cases: Case) -> None:
    undone = list(cases["undone"])
    for number, fact in enumerate(cases["facts"]):
        _describe(story, fact["line"])
        if number % (len(cases["facts"]) // len(cases["undone"])) == 0 and undone:
            line = undone.pop()["line"]
            _describe(story, line)
            story.recall(line)  # so that the index holds it when it is undone
            while line in _lines(story):
                story.undo()
    if _scene(story) != 1:
        raise CuecardError("The first scene ended before every fact was planted.")
    filler, between = _filler(cases), SCENES - 2
    for scene in range(between):
        _cut(story)
        for line in filler[scene::between]:
            _describe(story, line)
    _cut(story)


def _filler(cases: Case) -> list[str]:
    rng = Random(1)
    lines: list[str] = list(cases["lookalikes"])
    for fact in cases["facts"]:
        lines += [form.format(fact["name"]) for form in rng.sample(_MENTIONS, rng.randint(0, MOST_MENTIONS))]
    for _ in range(STRANGERS):
        who, trade, where = map(rng.choice, (_PEOPLE, _TRADES, _PLACES))
        lines.append(rng.choice(_ERRANDS).format(who=who, trade=trade, where=where))
    rng.shuffle(lines)
    return lines


def _describe(story: Story, text: str) -> None:
    _reach_the_players_turn(story)
    list(story.describe(story.pending()[0], text))


def _cut(story: Story) -> None:
    _reach_the_players_turn(story)
    list(story.play(next(each for each in story.actions(DIRECTOR) if each.purpose == "cut").answer()))
    _reach_the_players_turn(story)


def _reach_the_players_turn(story: Story) -> None:
    """The Director brings in no foe and starts no fight, so that a scene lasts until it is cut."""
    for _ in range(_MOST_STEPS):
        decision = story.pending()[0]
        if decision.purpose == "enrol":
            list(story.play(decision.answer(sheet=story.lead_sheet(story.ready_leads()[0]))))
        elif decision.purpose == "scene":
            words = {field.name: _SCENE[field.role] for field in decision.fields if field.role in _SCENE}
            list(story.play(decision.answer(**words)))
        elif decision.purpose != "describe":
            list(story.delegate(decision))
        elif decision.seat == DIRECTOR:
            list(story.play(next(each for each in story.actions(DIRECTOR) if each.move == "pass").answer()))
        else:
            return
    raise CuecardError("The player's turn never came.")


def _refer(story: Story, models: Models, cases: Case) -> Iterator[Case]:
    assert models.embedder is not None
    lines = _lines(story)
    vectors = models.embedder.embed(lines)
    ids = {each.text: each.line for each in story.script() if each.type in PROSE}
    writer = story.pending()[0].seat
    for number, case in enumerate([*cases["facts"], *cases["undone"]]):
        for way in WAYS:
            hits = story.recall(case[way], TOP, writer)
            nearest = [lines[row] for row in np.argsort(-vectors @ models.embedder.embed([case[way]])[0])[:TOP]]
            texts = [hit.text for hit in hits]
            if "mark" in case:
                part = "undone"
                found, plain = (any(case["mark"] in text for text in each) for each in (texts, nearest))
            else:
                part = "the rest" if number % TUNING_EVERY else "tuning"
                # An excerpt may begin on an earlier line, and a card's fact may be worded afresh.
                found = any(case["line"] in hit.text or hit.line == ids[case["line"]] for hit in hits)
                plain = case["line"] in nearest
            yield {"part": part, "way": way, "case": case, "recall": found, "plain": plain, "hits": texts}


def _lines(story: Story) -> list[str]:
    return [each.text for each in story.script() if each.type in PROSE]


def _scene(story: Story) -> int:
    scene = story.view().scene
    return scene.number if scene else 0


def main(argv: list[str]) -> None:
    argparse.ArgumentParser(prog="python -m evals planted", description=__doc__).parse_args(argv)
    report()
