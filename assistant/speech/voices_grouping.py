"""Sort pieces of speech into voices, given a unit vector and a weight for each."""

import numpy as np
from numpy.typing import NDArray

from assistant.models.voice_encoder import Floats, unit

Groups = NDArray[np.intp]


def group(vectors: Floats, weights: Floats, count: int) -> Groups:
    rng = np.random.default_rng(0)
    best, fit = np.zeros(len(vectors), np.intp), -1.0
    for _ in range(20):
        centres = vectors[rng.choice(len(vectors), min(count, len(vectors)), replace=False)]
        for _ in range(10):
            groups = (vectors @ centres.T).argmax(axis=1)
            centres = centres_of(vectors, weights, groups, len(centres))
        if (score := float((vectors @ centres.T).max(axis=1) @ weights)) > fit:
            best, fit = groups, score
    return best


def centres_of(vectors: Floats, weights: Floats, groups: Groups, count: int) -> Floats:
    return unit(((groups == np.arange(count)[:, None]) * weights) @ vectors)
