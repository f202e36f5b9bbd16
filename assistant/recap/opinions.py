"""The built-in model's opinion of each sentence: whether it is an event, and whether it leaves something open.

The model is asked nothing. A linear fit to the examples in table_talk.toml reads the answer from its hidden states,
which needs half of its layers and no writing, so it has time for most of a session.
"""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from zlib import crc32

import numpy as np

from assistant.folders import models_folder
from assistant.models.batch import BatchModel
from assistant.progress import Progress, Step
from assistant.recap.material import Material
from assistant.recap.talk import EVENTS, THREADS, Scores
from assistant.recordings.sayings import Saying
from assistant.sentence_classifier import Matrix
from memory import recaps
from prompts.table_talk import examples

_QUESTIONS = {"event": EVENTS, "thread": THREADS}
_PENALTY = 1.0
_BATCH_WORDS = 500
_NAME = re.compile(r"\b[A-Z][\w'-]*(?: [A-Z][\w'-]*)*")


def opinions_of(sayings: Sequence[Saying], material: Material, model: BatchModel, progress: Progress) -> Scores:
    """A row for each question, of about 0 for no and 1 for yes. They are kept until their sentences change."""
    database, places = material.file.database, list(map(_place, sayings))
    with database.read_transaction() as sql:
        saved = recaps.read(sql, material.source, "opinions") or {}
    known: dict[str, dict[str, float]] = {question: saved.get(question, {}) for question in _QUESTIONS}
    new = {place: each.text for place, each in zip(places, sayings, strict=True) if place not in known["event"]}
    if new:
        fit, keys = _fit(model, progress), list(new)
        for batch, states in _read(list(new.values()), model, progress, "Finding the key moments"):
            for answers, scores in zip(known.values(), _answers(fit, states), strict=True):
                answers.update({keys[at]: round(float(score), 2) for at, score in zip(batch, scores, strict=True)})
            with database.write_transaction() as sql:
                if material.source in (each.name for each in material.file.sources()):
                    recaps.write(sql, material.source, "opinions", known)
    return np.array([[answers[place] for place in places] for answers in known.values()], float)


def _read(
    texts: Sequence[str], model: BatchModel, progress: Progress, label: str
) -> Iterator[tuple[list[int], Matrix]]:
    """In batches of texts that are about as long as each other."""
    order = np.argsort([len(text) for text in texts], kind="stable")
    words = np.cumsum([len(texts[at].split()) + 3 for at in order])
    for batch in np.split(np.arange(len(order)), np.flatnonzero(np.diff(words // _BATCH_WORDS)) + 1):
        states = model.states([texts[at].replace('"', "") for at in order[batch]])
        yield order[batch].tolist(), states
        progress(Step(label, int(words[batch[-1]]), int(words[-1])))


def _fit(model: BatchModel, progress: Progress) -> Matrix:
    """Rows of the states' means, their spreads, and each question's weights, which end in its base rate."""
    labelled = [(row, kind) for kind, rows in examples().items() for row in rows.strip().splitlines()]
    path = models_folder() / f"moments-{hashlib.sha256(repr((labelled, _QUESTIONS)).encode()).hexdigest()[:16]}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path), np.float32)
    batches = list(_read([row for row, _ in labelled], model, progress, "Learning what an event is (only once)"))
    states = np.vstack([each for _, each in batches])
    wanted = np.array(
        [[labelled[at][1] in kinds for kinds in _QUESTIONS.values()] for batch, _ in batches for at in batch]
    )
    centre, spread, rates = states.mean(axis=0), states.std(axis=0) + 1e-3, wanted.mean(axis=0)
    known = _standard(states, centre, spread)
    weights = known.T @ np.linalg.solve(known @ known.T + _PENALTY * np.eye(len(known)), wanted - rates)
    fit = np.column_stack([np.vstack([centre, spread, weights.T]), [0, 0, *rates]]).astype(np.float32)
    with suppress(OSError):
        np.save(path, fit)
    return fit


def _answers(fit: Matrix, states: Matrix) -> Matrix:
    return np.asarray(fit[2:, :-1] @ _standard(states, fit[0, :-1], fit[1, :-1]).T + fit[2:, -1:], np.float32)


def _standard(states: Matrix, centre: Matrix, spread: Matrix) -> Matrix:
    scaled = (states - centre) / spread
    return np.asarray(scaled / np.maximum(np.linalg.norm(scaled, axis=1, keepdims=True), 1e-6), np.float32)


def _place(saying: Saying) -> str:
    """A name makes no sentence an event, so a rename costs few opinions. The checksum is too short to hold words."""
    return f"{saying.lines[0].id}.{saying.part}.{crc32(_NAME.sub('', saying.text).encode()) & 0xFFFF:x}"
