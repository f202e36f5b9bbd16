"""The time and memory of a warm query in a large story, each size in a process of its own.

Embedding 50,000 lines takes too long to do for every run. So a passage here is two lines of crd3 or locomo drawn at
random, and its vector is the mean of their real vectors. The queries are both sets' own, embedded as they are timed.
"""

import json
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
import psutil

from assistant.models.embedder import open_embedder
from assistant.progress import quietly
from evals import RUNS
from evals.memory_recall import Remembering, new_lines, queries
from memory.search import Search
from memory.story_file import StoryFile
from rules_core.table import DIRECTOR

SIZES = (5_000, 50_000)
SESSION_LINES = 2_500
QUERIES_PER_SET = 100
HITS = 10


def report(data: Path, embedder: Remembering) -> None:
    rng = Random(1)
    sets = [sorted((data / name).glob("*.txt")) for name in ("crd3", "locomo")]
    lines = [line for files in sets for file in files for line in file.read_text(encoding="utf-8").splitlines()]
    labels = ([label["query"] for file in files for label in queries(file)] for files in sets)
    asked = [query for each in labels for query in rng.sample(each, min(QUERIES_PER_SET, len(each)))]
    runs = {}
    print("| Passages | Search | p50 | p95 | Peak memory | Building the index | First query after opening |")
    print("| --- " * 7 + "|")
    for size in SIZES:
        with TemporaryDirectory() as folder:
            path = Path(folder, "story")
            built = _build(path, [rng.sample(lines, 2) for _ in range(size)], embedder)
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                run = runs[size] = {"built": built, **fresh.submit(_measure, path, asked).result()}
        rest = f"{run['megabytes']:.0f} MB | {built:.0f} s | {run['first']:.1f} s"
        for system, times in run["milliseconds"].items():
            p50, p95 = np.percentile(times, (50, 95))
            print(f"| {size:,} | {system} | {p50:.0f} ms | {p95:.0f} ms | {rest} |", flush=True)
            rest = "| |"
    RUNS.mkdir(exist_ok=True)
    (RUNS / "memory_scale.json").write_text(json.dumps(runs), encoding="utf-8")


def _build(path: Path, pairs: list[list[str]], embedder: Remembering) -> float:
    """Make the story, and return the seconds that indexing its ready vectors took."""
    lines = [f"{first} {second.partition(': ')[2]}" for first, second in pairs]
    summed = embedder.embed([first for first, _ in pairs]) + embedder.embed([second for _, second in pairs])
    mixed = Remembering(embedder)
    mixed.known.update(zip(lines, summed / np.linalg.norm(summed, axis=1, keepdims=True), strict=True))
    began = perf_counter()
    with StoryFile.create(path, 1, {}) as story, closing(Search(story, mixed)) as search:
        for first in range(0, len(lines), SESSION_LINES):
            story.add_source(f"from {first}", "session", str(first), new_lines(lines[first : first + SESSION_LINES]))
        search.catch_up()
    return perf_counter() - began


def _measure(path: Path, asked: list[str]) -> dict[str, Any]:
    began = perf_counter()
    embedder = open_embedder(quietly)
    with StoryFile.open(path) as story, closing(Search(story, embedder)) as search:
        search.recall("the first query", DIRECTOR)
        first = perf_counter() - began
        assert search._indexer is not None
        index = search._indexer.index
        systems: dict[str, Callable[[str], object]] = {
            "Cuecard": lambda query: search.recall(query, DIRECTOR, HITS),
            "Plain Chroma": lambda query: index.nearest("line", embedder.embed([query])[0], HITS),
        }
        times: dict[str, list[float]] = {system: [] for system in systems}
        # They take turns, so that a busy machine slows both alike.
        for query in asked:
            for system, run in systems.items():
                began = perf_counter()
                run(query)
                times[system].append(1000 * (perf_counter() - began))
    return {"first": first, "milliseconds": times, "megabytes": _peak_megabytes()}


def _peak_megabytes() -> float:
    if sys.platform == "linux":  # elsewhere, the size at the end stands in for the peak
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return float(psutil.Process().memory_info().rss / 2**20)
