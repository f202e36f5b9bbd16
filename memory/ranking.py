"""How well each line, and each card's fact, fits a query. Both are scored on one scale.

The weights were chosen on the tuning files and cases of `python -m evals memory`.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from memory.script import REACHES, Ints, Scores, Script
from memory.vectors import Floats, Vectors

UNRELATED = 0.1  # a likeness below this is chance
SPEAKER = 2.5  # said by, or of, a speaker whom the query names
CHARACTER = 0.4  # said by, or to, the player of a character whom the query names

_OWN_WORDS = 1.0
_WORDS_NEARBY = dict(zip(REACHES, (1.5, 3.2, 2.6, 3.0), strict=True))
_OWN_MEANING = 4.0
_MEANING_NEARBY = dict(zip(REACHES[1:3], (0.7, 1.5), strict=True))
_QUESTIONS_WORDS = 0.7  # an answer seldom repeats its question
_QUESTIONS_MEANING = 2.0
_LENGTH = 0.15
_SPEECH_COST = 0.005  # for each word of a recorded line: a long speech has some words of any query
_LONGEST_SPEECH = 300
_SATURATION = 1.2  # BM25's k1
_USUAL_WORDS = 30
_CONVINCING_TERMS = 4

_WEIGHTIEST_LINE = 40  # words: a longer line counts for no more in an exchange

_WORDS_ALONE = 2.0
_MEANING_ALONE = 12.0
_NEARBY_IN_PLAY = 0.08
_ON_A_CARD = 1.5
_PINNED = 1.2

_Worth = TypeVar("_Worth", float, Scores)


class Ranking(NamedTuple):
    scores: Scores
    matches: NDArray[np.bool_]  # the line itself has something of the query, or answers a question that does
    rarities: list[float]  # of each term
    best_words: float  # what the words of a line that fits well add up to
    chance: float  # the likeness that a line has to pass


def rank_lines(script: Script, postings: Sequence[Ints], likeness: Scores, chance: float) -> Ranking:
    """Score every line, given the places of the lines that hold each term, and each line's likeness to the query."""
    count = len(script)
    rarities = [_rarity(len(places), count) for places in postings]
    words = np.zeros(count)
    for places, rarity in zip(postings, rarities, strict=True):
        words[places] += rarity
    words *= _brevity(0.6 + 0.4 * script.words / _USUAL_WORDS)
    # One stray word in common must not count as a perfect match just because nothing matches better.
    convincing = sum(sorted(rarities)[-_CONVINCING_TERMS:])
    best_words = max(words.max(initial=0), convincing, 1e-9)
    trust = words.max(initial=0) / best_words
    words /= best_words
    meaning = np.maximum(likeness - chance, 0)
    asked = script.replies * np.roll(_QUESTIONS_WORDS * words + _QUESTIONS_MEANING * meaning, 1)

    nearby = sum(weight * _to_one(_words_nearby(script, postings, reach)) for reach, weight in _WORDS_NEARBY.items())
    running = np.concatenate(([0], np.cumsum(meaning)))
    for reach, weight in _MEANING_NEARBY.items():
        first, past = script.windows[reach]
        nearby += weight * _to_one(running[past] - running[first])
    alone = _alone(words, meaning) + _NEARBY_IN_PLAY * nearby
    # The less of the query that any line has in words, the more that meaning decides.
    in_talk = trust * (_OWN_WORDS * words + _OWN_MEANING * meaning + nearby) + (1 - trust) * alone
    in_talk -= _SPEECH_COST * np.minimum(script.words, _LONGEST_SPEECH)
    scores = np.where(script.recorded, in_talk, alone) + asked + _LENGTH * np.log(script.words)
    return Ranking(scores, (words > 0) | (meaning > 0) | (asked > 0), rarities, best_words, chance)


def rank_exchanges(script: Script, places: Ints, query: Floats, vectors: Vectors) -> Scores:
    """Score some lines by meaning alone: that of the mean of their vector and their neighbours'."""
    first, past = script.windows[min(REACHES)]
    stretches = {place: np.arange(first[place], past[place]) for place in places.tolist()}
    known = vectors.of({passage for each in stretches.values() for passage in script.passages[each].tolist()})
    scores = np.zeros(len(script))
    for place, stretch in stretches.items():
        rows = [known.get(passage, np.zeros_like(query)) for passage in script.passages[stretch].tolist()]
        mean = np.minimum(script.words[stretch], _WEIGHTIEST_LINE) @ np.array(rows)
        scores[place] = _MEANING_ALONE * (mean @ query / max(float(np.linalg.norm(mean)), 1e-9) - UNRELATED)
    return scores


def rank_fact(lines: Ranking, terms: Sequence[int], likeness: float, pinned: bool) -> float:
    """Score a card's fact that has these of the query's terms."""
    words = min(sum(lines.rarities[term] for term in terms) / lines.best_words, 1)
    return _alone(words, max(likeness - lines.chance, 0)) + _ON_A_CARD + _PINNED * pinned


def _alone(words: _Worth, meaning: _Worth) -> _Worth:
    """Recorded talk is in scraps that lean on each other. A line of play, or a fact, stands or falls by itself."""
    return _WORDS_ALONE * words + _MEANING_ALONE * meaning


def _words_nearby(script: Script, postings: Sequence[Ints], reach: int) -> Scores:
    """BM25 of the window around each line. A term's count changes only at the edges of its own lines' windows."""
    first, past = script.windows[reach]
    changes = np.zeros(len(script) + 1)
    for places in filter(len, postings):
        edges = np.concatenate((first[places], past[places]))
        order = np.argsort(edges, kind="stable")
        edges, counts = edges[order], np.cumsum(np.where(order < len(places), 1, -1))
        covered = np.diff(script.words_before[edges]) @ (counts[:-1] > 0) / script.words_before[-1]
        worth = -np.log(0.98 * covered + 0.002) * counts / (counts + _SATURATION)
        np.add.at(changes, edges, np.diff(worth, prepend=0))
    length = script.words_before[past] - script.words_before[first]
    return np.cumsum(changes[:-1]) * _brevity(0.25 + 0.75 * length / (2 * reach + 20))


def _rarity(holding: int, among: int) -> float:
    return float(np.log(1 + (among - holding + 0.5) / (holding + 0.5)))


def _brevity(relative_length: Scores) -> Scores:
    return (1 + _SATURATION) / (1 + _SATURATION * relative_length)


def _to_one(scores: Scores) -> Scores:
    return scores / max(float(scores.max(initial=0)), 1e-9)
