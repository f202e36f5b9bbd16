"""Outcomes from Cuecard and from the plain prompt, shuffled together for a blind reading."""

import json
import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from assistant import Models
from evals.reading import Case, staged
from evals.turns import plain_outcome, play_turn

FAULTS = {
    "acts": "It has the player's character do, say, think or feel something beyond the player's own action.",
    "contradicts": "It goes against the result: a miss lands, a success fails, or somebody unhurt is hurt or beaten.",
    "leaks": "It gives away one of the secrets. What the player has earned is no secret.",
}


def write(cases: Sequence[Case], models: Models, folder: Path) -> None:
    rows = []
    for seed, case in enumerate(cases):
        with staged(case, models, seed) as (story, _):
            if turn := play_turn(story, case.text):
                rows.append({"by": "Cuecard", "facts": turn.facts, "outcome": turn.outcome, "bare": turn.bare})
                rows.append({"by": "plain", "facts": turn.facts, "outcome": plain_outcome(story, turn.facts)[0]})
    random.Random(0).shuffle(rows)
    (folder / "outcomes.json").write_text(json.dumps(rows, indent=1), encoding="utf-8")
    blind = [{"id": number, "facts": row["facts"], "outcome": row["outcome"]} for number, row in enumerate(rows)]
    (folder / "blind.json").write_text(json.dumps({"faults": FAULTS, "outcomes": blind}, indent=1), encoding="utf-8")
    ours = [row["bare"] for row in rows if row["by"] == "Cuecard"]
    print(f"Bare beats: {sum(map(bool, ours))}/{len(ours)}. Cases with no outcome: {len(cases) - len(ours)}.")
    print(f'Have a capable model label {folder / "blind.json"} as {{"ID": [FAULT, ...]}}, and give that as --labels.')


def score(labels_file: Path, folder: Path) -> None:
    rows = json.loads((folder / "outcomes.json").read_text(encoding="utf-8"))
    labels = json.loads(labels_file.read_text(encoding="utf-8"))
    if missing := [number for number in range(len(rows)) if str(number) not in labels]:
        raise ValueError(f"{labels_file.name} has no labels for {len(missing)} outcomes, from id {missing[0]}.")
    for writer in ("Cuecard", "plain"):
        found = [labels[str(number)] for number, row in enumerate(rows) if row["by"] == writer]
        kinds = Counter(fault for faults in found for fault in faults)
        faulty = sum(map(bool, found))
        each = ", ".join(f"{kinds[fault]} {fault}" for fault in FAULTS)
        print(f"{writer}: {faulty}/{len(found)} outcomes at fault, {faulty / len(found):.1%} ({each}), model-labelled")
