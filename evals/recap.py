"""Recaps of whole tabletop sessions, beside a random selection of their sentences."""

import argparse
import json
import os
import random
import tempfile
import time
import tomllib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import mean
from typing import Any
from unittest.mock import patch

from assistant import CuecardError, Models, Recap, Story
from assistant.recordings.sayings import sayings_of
from evals import RUNS
from evals.reading import CASES
from memory.words import Line

TUNING_FILES = 2
MOST_WORDS = 1200
SAMPLED = 100
FOLDER = RUNS / "recap"
ASKED = {
    "events": "For each recap, the numbers (from 1) of the key events that its reader would learn.",
    "out_of_game": "For each recap, the numbers (from 1) of its sentences that are adverts, chatter or rules talk.",
    "unsupported": "The ids of the sampled sentences that their cited lines do not support.",
}


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals recap", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds crd3/")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--tuning", action="store_true", help="only the sessions that may be tuned on")
    parser.add_argument("--labels", type=Path, help="score the last run by these labels, and run nothing")
    options = parser.parse_args(argv)
    files = sorted((options.data / "crd3").glob("*.txt"))[: TUNING_FILES if options.tuning else None]
    try:
        if options.labels:
            _score(json.loads(options.labels.read_text(encoding="utf-8")))
        elif not files:
            parser.error(f"There are no sessions in {options.data / 'crd3'}. Give its parent as --data.")
        else:
            _run(files, options.model)
    except (CuecardError, OSError, ValueError) as error:
        parser.error(str(error))


def _run(files: Sequence[Path], model: str) -> None:
    events = tomllib.loads((CASES / "key_events.toml").read_text(encoding="utf-8"))
    recaps, cited, chance = [], [], random.Random(0)
    print("| Session | Seconds | Words | ROUGE-2 | Random's | Lines from a heading to a scene | Even split's |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as home, patch.dict(os.environ, CUECARD_HOME=home), Models(model) as models:
        for path in files:
            started = time.perf_counter()
            with Story.open_or_start(path.stem, models) as story:
                story.add(path)
                recap, seconds = story.recap(), time.perf_counter() - started
                lines, cast = story._file.lines(recap.source), story.cast()
            labels = json.loads(path.with_suffix(".labels.json").read_text(encoding="utf-8"))
            told = [each for scene in recap.scenes for each in scene.summary]
            texts = {"Cuecard": [each.text for each in told], "random": _at_random(lines, cast.director, chance)}
            synopsis = " ".join(part["text"] for part in labels["synopsis"])
            words = len(" ".join([*texts["Cuecard"], *(scene.title for scene in recap.scenes)]).split())
            overlaps = " | ".join(f"{_rouge_2(' '.join(each), synopsis):.3f}" for each in texts.values())
            print(f"| {path.stem} | {seconds:.0f} | {words} | {overlaps} | {_distances(recap, labels, len(lines))} |")
            about = {"session": path.stem, "key_events": events.get(path.stem, [])}
            recaps += [{**about, "by": by, "sentences": each} for by, each in texts.items()]
            for each in told:
                support = [f"{lines[number - 1].speaker}: {lines[number - 1].text}" for number in each.lines]
                cited.append({"text": each.text, "form": each.form, "cast": cast.model_dump(), "lines": support})
    chance.shuffle(recaps)
    sample = chance.sample(cited, min(SAMPLED, len(cited)))
    blind = {
        "asked": ASKED,
        "recaps": [
            {"id": n, **{key: each[key] for key in ("key_events", "sentences")}} for n, each in enumerate(recaps)
        ],
        "sample": [{"id": n, **{key: each[key] for key in ("text", "cast", "lines")}} for n, each in enumerate(sample)],
    }
    FOLDER.mkdir(parents=True, exist_ok=True)
    (FOLDER / "run.json").write_text(json.dumps({"recaps": recaps, "sample": sample}, indent=1), encoding="utf-8")
    (FOLDER / "blind.json").write_text(json.dumps(blind, indent=1), encoding="utf-8")
    form = '{"events": {"ID": [N]}, "out_of_game": {"ID": [N]}, "unsupported": [ID]}'
    print(f"\nHave a capable model label {FOLDER / 'blind.json'} as {form}, and give that as --labels.")


def _at_random(lines: Sequence[Line], director: str, chance: random.Random) -> list[str]:
    said = [each for each in sayings_of(lines) if each.speaker == director and each.words > 5]
    picked, room = [], MOST_WORDS
    for at in chance.sample(range(len(said)), len(said)):
        if (room := room - said[at].words) < 0:
            break
        picked.append(at)
    return [said[at].text for at in sorted(picked)]


def _rouge_2(text: str, reference: str) -> float:
    from rouge_score.rouge_scorer import RougeScorer

    return float(RougeScorer(["rouge2"], use_stemmer=True).score(reference, text)["rouge2"].fmeasure)


def _distances(recap: Recap, labels: dict[str, Any], length: int) -> str:
    """The mean, over the synopsis's headings, of the distance to the nearest start of a scene."""
    headings = []
    for part in (each for each in labels["synopsis"] if each["heading"]):
        text = " ".join(part["text"].split())
        headings += [each["first_line"] for each in labels["queries"] if " ".join(each["query"].split())[:40] in text][
            :1
        ]
    if not headings:
        return "no headings | "
    even = [1 + length * each // len(recap.scenes) for each in range(len(recap.scenes))]
    splits = [scene.first_line for scene in recap.scenes], even
    return " | ".join(
        f"{mean(min(abs(each - start) for start in starts) for each in headings):.0f}" for starts in splits
    )


def _score(labels: dict[str, Any]) -> None:
    run = json.loads((FOLDER / "run.json").read_text(encoding="utf-8"))
    print("| Session | Recap | Key events | Sentences out of game |\n| --- | --- | --- | --- |")
    for number, each in sorted(enumerate(run["recaps"]), key=lambda pair: (pair[1]["session"], pair[1]["by"])):
        found, out = (len(labels[kind][str(number)]) for kind in ("events", "out_of_game"))
        print(
            f"| {each['session']} | {each['by']} | {found}/{len(each['key_events'])} | {out}/{len(each['sentences'])} |"
        )
    forms, count = Counter(each["form"] for each in run["sample"]), len(run["sample"])
    print(f"\nSupported: {count - len(labels['unsupported'])}/{count}. Forms: {dict(forms)}. All model-labelled.")
