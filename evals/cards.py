"""The cards that are proposed from a recorded session: whether they are right, and whether what matters gets one.

`run` saves one system's cards, `sheet` lists those of every system for a labeller, and `score` reads the labels.
Each session is a story of its own.
"""

import argparse
import json
import os
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

from assistant.cards.mentions import key_of
from evals import RUNS

MATTER = Path(__file__).parent / "cases" / "cards_that_matter.toml"
LABELS = Path(__file__).parent / "labels" / "cards.json"

INSTRUCTIONS = """\
These index cards were proposed from recorded game sessions. Check each against its session's transcript.
"real": it is a person, creature, group, place or thing in the story, and not a spell, a rules term, an ordinary word,
or somebody or something from the real world.
"kind": person fits people, creatures and gods, place fits places, and thing fits objects, groups and the rest.
"true": its fact is about it, and is true to the transcript. A fact may be a quotation.
"useful": the fact tells a reader who or what it is, or something lasting about it.
Write one JSON object: {"CARD ID": {"real": true, "kind": true, "true": true, "useful": false}, ...}
"""

# It uses only the public API, so that a release can be the baseline.
_PROPOSE = """
import json, pathlib, sys
from assistant import Models, Story
with Models(sys.argv[2]) as models, Story.open_or_start("cards", models) as story:
    story.add(pathlib.Path(sys.argv[1]))
    lines = {line.id: line.number for line in story.lines(story.sessions()[0])}
    facts = [(card, card.facts[0]) for card in story.cards()]
    print(json.dumps([dict(name=c.name, kind=c.kind, fact=f.text, line=lines[f.line]) for c, f in facts]))
"""

Json = dict[str, Any]


def run(file: Path, system: str, model: str, python: str) -> None:
    with TemporaryDirectory() as home:
        own = {"PYTHONPATH": str(Path(__file__).parent.parent) if python == sys.executable else ""}
        command, env = [python, "-c", _PROPOSE, str(file.resolve()), model], {**os.environ, "CUECARD_HOME": home, **own}
        cards = subprocess.run(command, cwd=home, env=env, check=True, stdout=subprocess.PIPE).stdout
    RUNS.mkdir(exist_ok=True)
    (RUNS / f"cards-{system}-{file.stem}.json").write_bytes(cards)


def proposed() -> Iterator[tuple[str, str, Json]]:
    """Each card with its system and session. Its id is a checksum, so a label fits only the card that it was for."""
    for file in sorted(RUNS.glob("cards-*-*.json")):
        _, system, session = file.stem.split("-", 2)
        for card in json.loads(file.read_bytes()):
            yield system, session, card | {"id": f"{crc32(json.dumps([session, card]).encode()):08x}"}


def sheet() -> str:
    labels = _labels()
    rows = {
        f"{session} | {card['name']} | {card['id']} | {card['kind']} | line {card['line']} | {card['fact']}"
        for _, session, card in proposed()
        if card["id"] not in labels
    }
    return "\n".join([INSTRUCTIONS, "session | name | CARD ID | kind | cited line | fact", *sorted(rows)])


def score() -> None:
    labels, matter, every = _labels(), tomllib.loads(MATTER.read_text(encoding="utf-8")), list(proposed())
    print("| System | Real | And of the right kind | And true | And useful | Those that matter with a card |")
    print("| --- " * 6 + "|")
    for system in dict.fromkeys(each for each, _, _ in every):
        cards = [(session, card) for each, session, card in every if each == system]
        judged = [labels[card["id"]] for _, card in cards if card["id"] in labels]
        tests = ("real", "kind", "true", "useful")
        shares = [[all(label[test] for test in tests[:count]) for label in judged] for count in range(1, 5)]
        shares.append([
            any(_same(name, card["name"]) for name in names for each, card in cards if each == session)
            for session in dict.fromkeys(session for session, _ in cards)
            for names in matter[session]["matter"]
        ])  # fmt: skip
        print(f"| {system} |", " | ".join(f"{sum(each)} of {len(each)}" for each in shares), "|")


def _same(name: str, carded: str) -> bool:
    """The card has every word of one of the listed names."""
    return set(key_of(name)) <= set(key_of(carded))


def _labels() -> Json:
    return dict(json.loads(LABELS.read_bytes())) if LABELS.exists() else {}


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals cards", description=__doc__)
    parser.add_argument("step", choices=("run", "sheet", "score"))
    parser.add_argument("sessions", type=Path, nargs="*", help="for run: transcripts from crd3-unseen/")
    parser.add_argument("--system", default="builtin", help="a name for this run, with no hyphen")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--python", default=sys.executable, help="that of another installed Cuecard")
    options = parser.parse_args(argv)
    for file in options.sessions if options.step == "run" else ():
        run(file, options.system, options.model, options.python)
    if options.step == "sheet":
        print(sheet())
    elif options.step == "score":
        score()
