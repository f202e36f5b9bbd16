"""What kind of action a line is: logistic regression on its words and its vector, fitted to prompts/intents.toml."""

import hashlib
import re
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from assistant.director.clauses import pieces
from assistant.folders import models_folder
from prompts.intents import phrasebook

if TYPE_CHECKING:
    from memory.vectors import Embeds

HOSTILE = ("attack", "shoot", "trick", "pressure", "steal")

_PENALTY = 0.05
_STEPS = 30
_WORD_WEIGHT = 0.7
_CUE_WEIGHT = 0.25
_ROLL_ABOVE = 0.5
_SURELY = 0.85
_SOMEONE = frozenset({"him", "her", "them", "his", "their", "em"})
_SPOKEN_TO = re.compile(r"\b(?:you|your|friend)\b", re.I)
_THREAT = re.compile(
    r"\b(?:or|unless|if)\b.*(?:'ll|\bwill\b)|(?:'ll|\bwill\b).*\b(?:unless|if)\b|\bor (?:I|else)\b", re.I
)

Matrix = NDArray[np.float32]

_FITTED: dict[str, "_Classifier"] = {}


def classify(text: str, embedder: "Embeds | None") -> str:
    if not re.search(r"\w", text):
        return "other"
    clauses = [clause for clause in pieces(text)[::2] if len(clause.split()) > 2]
    rows = _classifier(embedder).scores([text, *(clauses if len(clauses) > 1 else ())])
    hostility = [sum(row[name] for name in HOSTILE) for row in rows]
    # A blow that nobody meant is the worst misreading, so a quiet verb with no hostile word gets the benefit of doubt.
    cued = {name for name in rows[0] if cue_at(text, name) is not None}
    bar = (
        _SURELY
        if cued and cued.isdisjoint(HOSTILE) and max(HOSTILE, key=rows[0].__getitem__) == "attack"
        else _ROLL_ABOVE
    )
    # One blow among several quiet clauses is still a blow.
    for row, score in zip(rows, hostility, strict=True):
        if score > (bar if row is rows[0] else _SURELY):
            return max(HOSTILE, key=row.__getitem__)
    return max((name for name in rows[0] if name not in HOSTILE), key=rows[0].__getitem__)


def cue_at(text: str, intent: str) -> int | None:
    """Where the first word that hints at an intent starts."""
    words = list(re.finditer(r"[\w']+", text))
    for at, word in enumerate(words):
        pair = "_".join(_stem(each[0]) for each in words[at : at + 2])
        if {_stem(word[0]), pair} & _cues()[intent]:
            return word.start()
    return None


def _stem(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word.casefold()))


@cache
def _cues() -> dict[str, set[str]]:
    return {
        name: {"_".join(map(_stem, cue.split("_"))) for cue in intent.cues.split()}
        for name, intent in phrasebook().intents.items()
    }


def _terms(text: str) -> set[str]:
    words = [_stem(word) for word in re.findall(r"[\w']+|[?\"]", text)]
    return {*words, *map("_".join, pairwise(words))}


def _hints(text: str, terms: set[str]) -> list[bool]:
    """Each kind of cue, alone and with somebody to do it to: "I kick the door" is not "I kick him"."""
    cued = [bool(terms & cues) for cues in _cues().values()]
    someone = bool(terms & _SOMEONE)
    places = [cue_at(text, name) if each else None for name, each in zip(_cues(), cued, strict=True)]
    first = min((place for place in places if place is not None), default=-1)
    return [
        *cued,
        *(each and someone for each in cued),
        *(place == first for place in places),
        *(someone, '"' in text, "?" in text, bool(_SPOKEN_TO.search(text)), bool(_THREAT.search(text)), True),
    ]


class _Classifier:
    def __init__(self, embedder: "Embeds | None") -> None:
        intents = phrasebook().intents
        labelled = [(line, name) for name, intent in intents.items() for line in intent.phrases.strip().splitlines()]
        phrases = [line for line, _ in labelled]
        self._embedder = embedder
        self._columns = {term: at for at, term in enumerate(sorted(set().union(*map(_terms, phrases))))}
        known = self._features(phrases, _phrase_vectors(embedder, phrases) if embedder else None)
        wanted = np.array([[label == name for name in intents] for _, label in labelled], np.float32)
        self._weights = _fit(known, wanted)

    def scores(self, texts: list[str]) -> list[dict[str, float]]:
        rows = self._features(texts, self._embedder.embed(texts) if self._embedder else None) @ self._weights
        return [dict(zip(phrasebook().intents, row.tolist(), strict=True)) for row in _chances(rows)]

    def _features(self, texts: list[str], vectors: Matrix | None) -> Matrix:
        words, hints = np.zeros((len(texts), len(self._columns)), np.float32), []
        for row, text in zip(words, texts, strict=True):
            terms = _terms(text)
            row[[self._columns[term] for term in terms if term in self._columns]] = max(len(terms), 1) ** -0.5
            hints.append(_hints(text, terms))
        parts = [_WORD_WEIGHT * words, _CUE_WEIGHT * np.array(hints, np.float32)]
        return np.hstack(parts if vectors is None else [*parts, vectors])


def _chances(scores: Matrix) -> Matrix:
    raised = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=1, keepdims=True), np.float32)


def _fit(known: Matrix, wanted: Matrix) -> Matrix:
    """Newton's method with a fixed curvature, solved by phrase because there are fewer phrases than features."""
    alike = known @ known.T
    step = np.linalg.inv(alike / 4 + _PENALTY * np.eye(len(known), dtype=np.float32))
    shares = np.zeros_like(wanted)
    for _ in range(_STEPS):
        shares += step @ (wanted - _chances(alike @ shares) - _PENALTY * shares)
    return known.T @ shares


def _classifier(embedder: "Embeds | None") -> _Classifier:
    name = embedder.name if embedder else ""
    if name not in _FITTED:
        _FITTED[name] = _Classifier(embedder)
    return _FITTED[name]


def _phrase_vectors(embedder: "Embeds", phrases: list[str]) -> Matrix:
    """Kept beside the models, since embedding every phrase would hold up each sitting's first turn."""
    digest = hashlib.sha256("\n".join([embedder.name, *phrases]).encode()).hexdigest()[:16]
    path = models_folder() / f"intents-{digest}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path), np.float32)
    vectors = embedder.embed(phrases)
    with suppress(OSError):
        np.save(path, vectors)
    return vectors
