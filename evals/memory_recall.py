"""Recall within 600 words: hits are read in order, line by line, until that many words are spent.

A crd3 query scores 1 if a line read lies in its range; all sessions are in one story. A locomo query scores the share
of its evidence that was read; each conversation is a story. Plain Chroma searches 60-word passages by vector alone.
Who plays whom is guessed.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from math import sqrt
from pathlib import Path
from statistics import mean, stdev
from tempfile import TemporaryDirectory
from typing import Any
from uuid import uuid4

import numpy as np

from assistant import Models
from assistant.ask.casts import casts
from assistant.context import Context
from evals import RUNS
from memory.search import Search
from memory.story_file import NewLine, StoryFile
from memory.vectors import Embeds, Floats
from rules_core.table import DIRECTOR

BUDGET = 600
TUNING_FILES = 2
PASSAGE_WORDS = 60
HITS = 60  # more than the budget ever reads
SYSTEMS = ("Cuecard", "Cuecard, no embedder", "Plain Chroma")

Span = tuple[str, int, int]  # a source, with a first and last line
Case = dict[str, Any]


class Remembering:
    """The real embedder, asked only once for each text."""

    def __init__(self, embedder: Embeds) -> None:
        self.name = embedder.name
        self._embedder = embedder
        self.known: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self.known]:
            self.known.update(zip(new, self._embedder.embed(new), strict=True))
        return np.stack([self.known[text] for text in texts])

    @contextmanager
    def between_runs(self) -> Iterator[None]:
        """Start from the vectors of earlier runs, and keep this one's."""
        file = RUNS / f"vectors-{self.name}.npz"
        if file.exists():
            with np.load(file) as kept:
                self.known.update(zip(json.loads(kept["texts"].item()), kept["vectors"], strict=True))
        yield
        if self.known:
            RUNS.mkdir(exist_ok=True)
            np.savez(file, texts=json.dumps(list(self.known)).encode(), vectors=np.stack(list(self.known.values())))


def report(data: Path, embedder: Embeds) -> None:
    files = {name: sorted((data / name).glob("*.txt")) for name in ("crd3", "locomo")}
    cases = {
        "crd3": list(run_story(files["crd3"], embedder)),
        "locomo": [case for file in files["locomo"] for case in run_story([file], embedder)],
    }
    RUNS.mkdir(exist_ok=True)
    (RUNS / "memory_recall.json").write_text(json.dumps(cases), encoding="utf-8")
    print(f"Recall within {BUDGET} words, with standard errors.\n")
    print("| Set | Files | Queries |", " | ".join(SYSTEMS), "|\n" + "| --- " * (3 + len(SYSTEMS)) + "|")
    for name, in_order in files.items():
        for part, chosen in {
            "all": in_order,
            "tuning": in_order[:TUNING_FILES],
            "the rest": in_order[TUNING_FILES:],
        }.items():
            rows = [case["scores"] for case in cases[name] if case["source"] in {file.stem for file in chosen}]
            columns = ([row[system] for row in rows] for system in SYSTEMS)
            figures = " | ".join(f"{mean(each):.3f} ± {stdev(each) / sqrt(len(each)):.3f}" for each in columns)
            print(f"| {name} | {part} | {len(rows)} | {figures} |")


def new_lines(lines: Iterable[str]) -> list[NewLine]:
    return [NewLine(speaker=speaker, text=text) for speaker, _, text in (line.partition(": ") for line in lines)]


def queries(file: Path) -> list[Case]:
    return list(json.loads(file.with_suffix(".labels.json").read_bytes())["queries"])


def run_story(files: Sequence[Path], embedder: Embeds) -> Iterator[Case]:
    sources = {file.stem: file.read_text(encoding="utf-8").splitlines() for file in files}
    with (
        TemporaryDirectory() as folder,
        StoryFile.create(Path(folder, "story"), 1, {}) as story,
        closing(Search(story, embedder)) as search,
    ):
        for name, lines in sources.items():
            story.add_source(name, "session", name, new_lines(lines))
        search.catch_up()
        ours, plain = (search, Search(story, None)), _PlainChroma(sources, embedder)
        guessed = casts(Context(story, Models("none")), DIRECTOR)
        for file in files:
            for label in queries(file):
                hits = (each.recall(label["query"], DIRECTOR, HITS, casts=guessed) for each in ours)
                found = [[(hit.source, hit.first_line, hit.last_line) for hit in each] for each in hits]
                spans = dict(zip(SYSTEMS, [*found, plain.search(label["query"])], strict=True))
                scores = {system: score(label, file.stem, read(each, sources)) for system, each in spans.items()}
                yield {"source": file.stem, "label": label, "hits": spans, "scores": scores}


def read(spans: Iterable[Span], sources: dict[str, list[str]]) -> set[tuple[str, int]]:
    """The lines read within the budget, speakers' names included. The line that spends the last of it counts."""
    seen: set[tuple[str, int]] = set()
    spent = 0
    for source, first, last in spans:
        for number in range(first, last + 1):
            if spent >= BUDGET:
                return seen
            seen.add((source, number))
            spent += len(sources[source][number - 1].split())
    return seen


def score(label: Case, source: str, seen: set[tuple[str, int]]) -> float:
    if "lines" in label:
        return mean(float((source, number) in seen) for number in set(label["lines"]))
    return float(any((source, number) in seen for number in range(label["first_line"], label["last_line"] + 1)))


class _PlainChroma:
    def __init__(self, sources: dict[str, list[str]], embedder: Embeds) -> None:
        import chromadb
        from chromadb.config import Settings

        self._embedder = embedder
        self._spans = [(name, *span) for name, lines in sources.items() for span in _passages(lines)]
        self._collection = chromadb.EphemeralClient(Settings(anonymized_telemetry=False)).create_collection(
            uuid4().hex, configuration={"hnsw": {"space": "cosine"}}, embedding_function=None
        )
        for row in range(0, len(self._spans), 1000):
            texts = ["\n".join(sources[name][first - 1 : last]) for name, first, last in self._spans[row : row + 1000]]
            self._collection.add([str(row + each) for each in range(len(texts))], embedder.embed(texts))

    def search(self, query: str) -> list[Span]:
        found = self._collection.query(self._embedder.embed([query]), n_results=HITS, include=[])
        return [self._spans[int(row)] for row in found["ids"][0]]


def _passages(lines: list[str]) -> Iterator[tuple[int, int]]:
    first, words = 1, 0
    for number, line in enumerate(lines, 1):
        words += len(line.split())
        if words >= PASSAGE_WORDS or number == len(lines):
            yield first, number
            first, words = number + 1, 0
