"""Kill the real commands at random moments of play, import and indexing, and check what is left.

A run's story is the one that the last kill left, so damage would add up. What a command had printed when it was killed
counts as acknowledged.
"""

import io
import json
import multiprocessing
import os
import sys
import time
from collections import Counter
from contextlib import suppress
from multiprocessing.synchronize import Event
from pathlib import Path
from random import Random
from typing import Any

from assistant import Models, Story
from assistant.models.embedder import open_embedder
from assistant.progress import quietly
from assistant.story_files import delete_story, story_path
from evals.faults_checks import check_story
from memory.chroma_index import index_folder
from rules_core.games import GAMES

WORK = ("play", "add", "import", "index")
KILLS_A_STORY = 20

_DEEDS = ("I punch the nearest one.", "I search {} for a clue.", "I ask about {}.", "I warn them that {} is coming.")
_THINGS = ("the boat", "a letter", "the bell", "a debt", "the well", "an oath", "the gate", "a wolf", "the map")
_SYLLABLES = ("ka", "lor", "mi", "then", "vo", "rus", "zel", "pa", "dun", "gri")
_PRELOADED = ["assistant.cli.main", "assistant.models.embedder", "memory.search", "chromadb", "onnxruntime"]


class Trial:
    """One story, and the commands that are run on it."""

    def __init__(self, name: str, game: str, chance: Random) -> None:
        self.name, self._game, self._chance = name, game, chance
        self._folder = story_path(name).parent
        self.acknowledged: list[dict[str, Any]] = []
        self.sessions: dict[str, list[str]] = {}

    def command(self, work: str) -> tuple[list[str], list[str]]:
        """Its arguments, and its input."""
        if work == "play":
            lines = [self._chance.choice(_DEEDS).format(self._name()) for _ in range(12)]
            return ["play", self.name, "--game", self._game, "--auto", "--seed", "1"], lines
        if work == "add":
            return ["add", self.name, *(str(self._session()) for _ in range(3))], []
        with Story.open(self.name, Models("none")) as story:
            if work == "import":
                delete_story("copy")
                return ["import", str(story.export("json", self._folder / "export.json")), "copy"], []
            self.acknowledged.append({"source": story.add(self._session()).source.name})
        return ["recall", self.name], list(_THINGS[:2])

    def _name(self) -> str:
        return "".join(self._chance.choices(_SYLLABLES, k=4)).title()

    def _session(self) -> Path:
        name, pick, hero = f"session-{len(self.sessions)}", self._chance.choice, self._name()
        self.sessions[name] = [f"Then {hero} trades {pick(_THINGS)} to {self._name().lower()}." for _ in range(60)]
        path = self._folder / f"{name}.txt"
        path.write_text("".join(f"{pick(('Ann', 'Ben'))}: {line}\n" for line in self.sessions[name]), encoding="utf-8")
        return path


def kill(kills: int, chance: Random, *, keywords: bool) -> tuple[dict[str, Counter[str]], list[str]]:
    """The counts for each command, and the faults."""
    counts = {work: Counter[str]() for work in WORK}
    faults: list[str] = []
    if kills and not keywords:
        open_embedder(quietly)
    models, usual = Models("none"), dict.fromkeys(WORK, 0.0)
    for number in range(kills):
        if number % KILLS_A_STORY == 0:
            trial = Trial(f"story-{number}", list(GAMES)[number // KILLS_A_STORY % len(GAMES)], chance)
            usual = {work: _run(trial, work, None)[0] for work in WORK}
        work = WORK[number % len(WORK)]
        while not _run(trial, work, chance.uniform(0, usual[work]))[1]:
            usual[work] *= 0.9  # It had finished, so that was no kill.
        counts[work].update(_traces(trial.name))
        found = check_story(trial.name, models, trial.acknowledged, trial.sessions, copied=work == "import")
        counts[work].update(kills=1, faults=bool(found))
        faults += [f"kill {number + 1}, in the command {work}: {fault}" for fault in found]
        print(f"\r{number + 1} of {kills}", end="", file=sys.stderr, flush=True)
    return counts, faults


def _context() -> Any:
    """A fork server saves each command two seconds of imports, in which a kill could harm nothing."""
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload(_PRELOADED)
    return context


def _killed(target: Any, arguments: tuple[Any, ...], after: float | None) -> tuple[float, bool]:
    """How long it ran, and whether it was still running when it was killed."""
    context = _context()
    started = context.Event()
    process = context.Process(target=target, args=(started, *arguments))
    process.start()
    started.wait()
    began = time.perf_counter()
    process.join(after)
    seconds, alive = time.perf_counter() - began, process.is_alive()
    process.kill()
    process.join()
    if not alive and process.exitcode:
        raise RuntimeError(f"{arguments[0]} failed by itself, with status {process.exitcode}.")
    return seconds, bool(process.exitcode)


def _run(trial: Trial, work: str, after: float | None) -> tuple[float, bool]:
    printed = story_path(trial.name).with_name("printed")
    printed.write_bytes(b"")
    result = _killed(_cuecard, (*trial.command(work), printed, dict(os.environ)), after)
    for line in printed.read_text(encoding="utf-8").splitlines():
        with suppress(ValueError):  # The last line may be cut short.
            trial.acknowledged.append(json.loads(line))
    return result


def _cuecard(started: Event, arguments: list[str], lines: list[str], printed: Path, variables: dict[str, str]) -> None:
    from assistant.cli.main import main as cuecard

    os.environ.update(variables)
    sys.argv, sys.stdin = ["cuecard", *arguments, "--json"], io.StringIO("".join(f"{line}\n" for line in lines))
    with printed.open("w", encoding="utf-8") as sys.stdout, printed.with_name("progress").open("w") as sys.stderr:
        started.set()
        cuecard()


def _traces(name: str) -> dict[str, int]:
    path = story_path(name)
    index = index_folder(path.resolve())
    journals = list(path.parent.glob("*-journal"))
    for draft in path.parent.glob(".*.draft*"):
        draft.unlink()
    indexing = (index / "chroma").exists() and not (index / "seal").exists()
    return {"writing": int(bool(journals)), "indexing": int(indexing)}


def plain_save_is_lost(folder: Path, chance: Random) -> bool:
    (path := folder / "plain.json").write_text("[]", encoding="utf-8")
    _killed(_save_plainly, (path,), chance.uniform(0.01, 0.1))
    try:
        return not isinstance(json.loads(path.read_bytes()), list)
    except ValueError:
        return True


def _save_plainly(started: Event, path: Path) -> None:
    started.set()
    for count in range(1_000_000):
        path.write_text(json.dumps([_DEEDS] * count), encoding="utf-8")
