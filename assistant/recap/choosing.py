"""Which sentences go into a recap."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from assistant.recap.shapes import Sentence
from assistant.recap.talk import Scores, Talk
from assistant.recordings.sayings import Saying
from assistant.text import stems

MOST_WORDS = 1100  # which leaves room for titles within 1,200
_LEAST_WORDS = 120
_SHARE = 0.15  # of a short session
_WORDS_A_CANDIDATE = 4.5  # so about four are judged for each that fits
_OPINION = 0.35
_SHORTEST = 5
_SAME = 0.5  # the likeness above which a sentence starts to repeat another
_REPEAT_COST = 3.0  # in standard deviations of weight
_CROWDING_COST = 0.15
_CROWDED_WITHIN = 0.02  # of the session
_WORD_COST = 0.05
_LENGTH_COST = 0.022
_LEAST_A_SCENE = 1
_RETRACTS = re.compile(
    r"\b(?:scratch that|never mind|I take (?:that|it) back|retcon)\b|^(?:no,? |wait,? )*actually,? (?:no|instead)\b",
    re.I,
)
_RETRACTS_WITHIN = 3  # lines


def reconsidered(talk: Talk, weights: Scores, judge: Callable[[Sequence[Saying]], Sequence[float]]) -> Scores:
    """The weights, with a second opinion on the sentences that are in the running."""
    running = np.sort(np.argsort(-weights)[: int(_room(talk) / _WORDS_A_CANDIDATE)])
    opinions = np.array(judge([talk.sayings[at] for at in running]))
    weights = weights.copy()
    weights[running] += _OPINION * (opinions - np.median(opinions))
    return weights


def choose(talk: Talk, weights: Scores, spans: Sequence[range], tell: Callable[[int], Sentence]) -> dict[int, Sentence]:
    """The weightiest that fit, each less welcome the more it repeats what is already in. Every scene gets its say."""
    scores = (weights - weights.mean()) / (weights.std() or 1) - _LENGTH_COST * talk.words
    out_of_game = talk.kinds["chatter"] + talk.kinds["rules"] > 0.5
    scores[(talk.words < _SHORTEST) | out_of_game] = -np.inf
    scores[_retracted(talk.sayings)] = -np.inf
    room = _room(talk)
    places, repeats = talk.words.cumsum() / talk.words.sum(), np.zeros(len(scores))
    content = [{word for word in stems(each.text) if len(word) > 4} for each in talk.sayings]
    told_of: set[str] = set()
    chosen: dict[int, Sentence] = {}
    whole = range(len(scores))
    for span in [*spans] * _LEAST_A_SCENE + [whole] * len(scores):
        worth = (scores - _REPEAT_COST * repeats)[span.start : span.stop]
        at = span.start + int(worth.argmax())
        if np.isinf(worth.max()) and span is not whole:
            continue
        if np.isinf(worth.max()) or (room := room - len((told := tell(at)).text.split())) < 0:
            break
        chosen[at], scores[at] = told, -np.inf
        for neighbour in (n for n in (at - 1, at + 1) if n in whole and talk.sayings[n].turn == talk.sayings[at].turn):
            if talk.sayings[neighbour].text.strip('".') in told.text or told.text.strip("“”.") in tell(neighbour).text:
                scores[neighbour] = -np.inf
        scores -= _CROWDING_COST * np.exp(-abs(places - places[at]) / _CROWDED_WITHIN)
        # The third sentence about the guards adds less than the first.
        fresh = content[at] - told_of
        scores -= _WORD_COST * np.array([len(each & fresh) for each in content])
        told_of |= fresh
        repeats = np.maximum(repeats, talk.vectors @ talk.vectors[at] - _SAME)
    return dict(sorted(chosen.items()))


def _room(talk: Talk) -> float:
    return float(np.clip(_SHARE * talk.words.sum(), _LEAST_WORDS, MOST_WORDS))


def _retracted(sayings: Sequence[Saying]) -> list[int]:
    """What a speaker last said before taking it back."""
    taken_back: list[int] = []
    for at, each in enumerate(sayings):
        if not each.voiced and _RETRACTS.search(each.text):
            since = each.lines[0].number - _RETRACTS_WITHIN
            theirs = (n for n in range(at - 1, max(at - 20, -1), -1) if sayings[n].speaker == each.speaker)
            taken_back += [n for n in theirs if sayings[n].lines[-1].number >= since and sayings[n].words >= _SHORTEST][
                :1
            ]
    return taken_back
