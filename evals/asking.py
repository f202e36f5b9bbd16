"""Questions about sessions and played stories: whether the passages hold the answer, and the words are right.

`run` saves each reply, `sheet` writes them out for a labeller, with the systems shuffled, and `score` reads the labels.
The baseline is the first three hits of `recall`. All of a set's sessions are in one story, with guessed casts.
"""

import argparse
import json
import os
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any
from zlib import crc32

from assistant import Models, Story
from evals import RUNS
from evals.memory_recall import Remembering
from memory import passages, words
from memory.search import Hit
from rules_core.table import DIRECTOR

CASES = Path(__file__).parent / "cases"
LABELS = Path(__file__).parent / "labels" / "asking.json"
SETS = {"tuning": "crd3", "held_out": "crd3-unseen"}
FIRST = 3  # passages
AT_ONCE = 8  # questions, on a capable model

INSTRUCTIONS = """\
Each question has its true answer, or none, and then replies from different systems. For each reply give two labels.
"holds": true if a player who reads its passages learns the true answer, or the main part of it. False if there is none.
"words": null if the reply has no "In words". Otherwise "right" if those words give the true answer or its main part,
or rightly correct what the question assumes, and "wrong" if they are false, beside the point or make no sense.
Write one JSON object: {"REPLY ID": {"holds": true, "words": null}, ...}
"""

Json = dict[str, Any]


def cases(name: str) -> list[Json]:
    return list(tomllib.loads((CASES / f"asking_{name}.toml").read_text(encoding="utf-8"))["questions"])


def played_story(name: str, record: Json, models: Models) -> Story:
    """The story's lead, and the lines of one scene as they were played. It has no cards."""
    with Models("none") as plain, Story.create(name, plain, treatment=record["treatment"], seed=1) as story:
        list(story.resume())
        lead = next(each for each in story.ready_leads() if each.name == record["lead"])
        story.play(story.pending()[0].answer(sheet=story.lead_sheet(lead)))
        with story._file.database.write_transaction() as sql:
            for speaker, text in record["lines"]:
                seat = story.seat if speaker == lead.name else DIRECTOR
                passages.add_lines(sql, words.lines_in(words.keep_line(sql, text, speaker, seat, 0)))
    return Story.open(name, models)


def run(data: Path, name: str, models: Models, every: float = 1) -> list[Json]:
    asked = cases(name)
    asked = [asked[int(at * every)] for at in range(round(len(asked) / every))]
    played = json.loads((CASES / "asking_played.json").read_bytes())
    assert models.embedder is not None
    models.embedder = embedder = Remembering(models.embedder)
    with ExitStack() as stack:
        os.environ["CUECARD_HOME"] = stack.enter_context(TemporaryDirectory())
        stack.enter_context(embedder.between_runs())
        with Models("none") as plain, Story.open_or_start("sessions", plain) as story:
            plain.embedder = None
            for file in sorted((data / SETS[name]).glob("*.txt")):
                story.add(file)
        sessions = stack.enter_context(Story.open("sessions", models))
        sessions.index()
        names = {case["source"] for case in asked} & set(played)
        stories = {each: stack.enter_context(played_story(each, played[each], models)) for each in names}

        def reply_to(case: Json) -> Json:
            story, began = stories.get(case["source"], sessions), process_time()
            reply = story.ask(case["question"])
            return case | {
                "played": case["source"] in played,
                "seconds": process_time() - began,
                "found": reply.answer is not None,
                "words": None if reply.quoted else reply.answer,
                "passages": _cited(reply.evidence),
                "recalled": _cited(story.recall(case["question"], FIRST)),
            }

        with ThreadPoolExecutor(AT_ONCE if models.capable else 1) as pool:
            return list(pool.map(reply_to, asked))


def _cited(hits: tuple[Hit, ...] | list[Hit]) -> list[Json]:
    return [hit.model_dump(include={"source", "first_line", "last_line", "text"}) for hit in hits[:FIRST]]


def replies(name: str) -> Iterator[tuple[str, Json]]:
    """Each saved reply with its system. A reply's id is a checksum, so a label fits only the words that it was for."""
    for file in sorted(RUNS.glob(f"asking-{name}-*.json")):
        system = file.stem.rpartition("-")[2]
        for row in json.loads(file.read_bytes()):
            shown = {system: row}
            if system == "builtin":
                shown["recall"] = row | {"passages": row["recalled"], "words": None, "found": True}
            for each, reply in shown.items():
                read = json.dumps([reply["question"], reply["words"], [hit["text"] for hit in reply["passages"]]])
                yield each, reply | {"id": f"{crc32(read.encode()):08x}"}


def sheet(name: str) -> str:
    """The replies that have no label yet."""
    labelled = _labels()
    by_question: dict[str, dict[str, Json]] = {}
    for _, reply in replies(name):
        if reply["id"] not in labelled and (reply["answer"] or reply["words"]):
            by_question.setdefault(reply["question"], {})[reply["id"]] = reply
    parts, rng = [INSTRUCTIONS], Random(1)
    for question, found in by_question.items():
        shuffled = rng.sample(list(found.values()), len(found))
        parts.append(f"## {question}\nTrue answer: {shuffled[0]['answer'] or '(the story has none)'}")
        for reply in shuffled:
            rows = [f"In words: {reply['words']}"] * bool(reply["words"])
            rows += [f"- {' / '.join(hit['text'].splitlines())}" for hit in reply["passages"]]
            parts.append("\n".join([f"### {reply['id']}", *rows]))
    return "\n\n".join(parts)


def score(name: str) -> None:
    labels = _labels()
    columns = ("First three hold it", "Cite its line", "Right in words", "Wrong in words", "None, and says so")
    print("| System | Questions |", " | ".join(columns), "|\n" + "| --- " * 7 + "|")
    every = list(replies(name))
    for system in dict.fromkeys(each for each, _ in every):
        for part, wanted in {"all": (False, True), "sessions": (False,), "played": (True,)}.items():
            rows = [reply for each, reply in every if each == system and reply["played"] in wanted]
            known = [row for row in rows if row["answer"]]
            judged = [row for row in rows if row["id"] in labels or not (row["answer"] or row["words"])]
            words_of = {row["id"]: labels.get(row["id"], {}).get("words") for row in judged}
            shares = (
                [labels[row["id"]]["holds"] for row in known if row["id"] in labels],
                [_cites(row) for row in known if not row["played"]],
                [words_of[row["id"]] == "right" for row in known if row["id"] in labels],
                [words_of[row["id"]] == "wrong" for row in judged],
                [not row["found"] for row in rows if not row["answer"]],
            )
            print(f"| {system} | {part} |", " | ".join(f"{sum(each)} of {len(each)}" for each in shares), "|")


def _cites(row: Json) -> bool:
    hits = (hit for hit in row["passages"] if hit["source"] == row["source"])
    return any(hit["first_line"] <= line <= hit["last_line"] for hit in hits for line in row["lines"])


def _labels() -> Json:
    return dict(json.loads(LABELS.read_bytes())) if LABELS.exists() else {}


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals asking", description=__doc__)
    parser.add_argument("step", choices=("run", "sheet", "score"))
    parser.add_argument("--cases", choices=SETS, default="held_out")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds crd3/ and crd3-unseen/")
    parser.add_argument("--model", default="builtin", help="the built-in chat model is never started")
    parser.add_argument("--every", type=float, default=1, help="ask one in this many")
    options = parser.parse_args(argv)
    if options.step == "sheet":
        print(sheet(options.cases))
        return
    if options.step == "run":
        with Models(options.model) as models:
            rows = run(options.data, options.cases, models, options.every)
            file = RUNS / f"asking-{options.cases}-{'capable' if models.capable else 'builtin'}.json"
        file.write_text(json.dumps(rows, indent=1), encoding="utf-8")
    score(options.cases)
