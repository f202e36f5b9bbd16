"""Sorting sentences into kinds: logistic regression on their words and vectors, fitted to example phrases."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from assistant.folders import models_folder

if TYPE_CHECKING:
    from memory.vectors import Embeds

Matrix = NDArray[np.float32]
Hints = Callable[[str, set[str]], Sequence[bool]]  # further signs in a text, given its terms

_PENALTY = 0.05
_STEPS = 30
_WORD_WEIGHT = 0.7
_HINT_WEIGHT = 0.25


def stem(word: str) -> str:
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(ing|ed|es|s|e)$", "", word.casefold()))


class Classifier:
    """`examples` holds each kind's phrases, one to a row. With no embedder it goes by words alone."""

    def __init__(
        self, examples: Mapping[str, str], embedder: "Embeds | None", hints: Hints = lambda *_: [True]
    ) -> None:
        labelled = [(line, kind) for kind, phrases in examples.items() for line in phrases.strip().splitlines()]
        phrases = [line for line, _ in labelled]
        self.kinds = list(examples)
        self._embedder, self._hints = embedder, hints
        self._columns = {term: at for at, term in enumerate(sorted(set().union(*map(_terms, phrases))))}
        known = self._features(phrases, _phrase_vectors(embedder, phrases) if embedder else None)
        self._weights = _fit(
            known, np.array([[label == kind for kind in examples] for _, label in labelled], np.float32)
        )

    def chances(self, texts: Sequence[str], vectors: Matrix | None = None) -> Matrix:
        """A row for each text, and a column for each kind. Pass the texts' vectors if they are at hand."""
        if vectors is None and self._embedder:
            vectors = self._embedder.embed(texts)
        return _chances(self._features(texts, vectors) @ self._weights)

    def _features(self, texts: Sequence[str], vectors: Matrix | None) -> Matrix:
        words, hints = np.zeros((len(texts), len(self._columns)), np.float32), []
        for row, text in zip(words, texts, strict=True):
            terms = _terms(text)
            row[[self._columns[term] for term in terms if term in self._columns]] = max(len(terms), 1) ** -0.5
            hints.append(self._hints(text, terms))
        parts = [_WORD_WEIGHT * words, _HINT_WEIGHT * np.array(hints, np.float32)]
        return np.hstack(parts if vectors is None else [*parts, vectors])


def _terms(text: str) -> set[str]:
    words = [stem(word) for word in re.findall(r"[\w']+|[?\"]", text)]
    return {*words, *map("_".join, pairwise(words))}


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


def _phrase_vectors(embedder: "Embeds", phrases: list[str]) -> Matrix:
    """Kept beside the models, since embedding every phrase would hold up each sitting's first turn."""
    digest = hashlib.sha256("\n".join([embedder.name, *phrases]).encode()).hexdigest()[:16]
    path = models_folder() / f"phrases-{digest}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path), np.float32)
    vectors = embedder.embed(phrases)
    with suppress(OSError):
        np.save(path, vectors)
    return vectors
