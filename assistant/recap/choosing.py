"""Which passages are a session's moments."""

from collections.abc import Sequence

import numpy as np

from assistant.recap.passages import Passages
from assistant.text import stems

MARKED_WITHIN = 45  # seconds before a mark

# Chosen on the tuning sessions of evals/recap.py. The costs are on the scale of a sentence's weight.
_SAME = 0.35  # the likeness above which a passage starts to repeat another
_REPEAT_COST = 7.0
_CROWDING_COST = 0.9
_CROWDED_WITHIN = 0.025  # of the session
_WORD_COST = 0.3


def marked(passages: Passages, marks: Sequence[float]) -> list[int]:
    """For each mark, the best of the passages that were said just before it."""
    starts = np.array([passages.talk.sayings[span.start].lines[0].start for span in passages.spans], float)
    found = []
    for mark in marks:
        if len(before := np.flatnonzero(starts <= mark)):
            recent = before[starts[before] >= min(mark - MARKED_WITHIN, starts[before].max())]
            found.append(int(recent[np.argmax(passages.worth[recent] - (mark - starts[recent]) / MARKED_WITHIN)]))
    return found


def choose(passages: Passages, count: int, first: Sequence[int] = ()) -> list[int]:
    """The weightiest, in order and after `first`. Each counts for less the more it repeats those before it."""
    talk, spans = passages.talk, passages.spans
    starts, stops = np.array([each.start for each in spans], int), np.array([each.stop for each in spans], int)
    places = (talk.words.cumsum() / talk.words.sum())[starts]
    content = [{word for word in stems(each.text) if len(word) > 4} for each in talk.sayings]
    scores, repeats, told = passages.worth.copy(), np.zeros(len(spans)), set[str]()
    chosen, waiting = list[int](), list(first)
    while (waiting or len(chosen) < count) and np.isfinite(scores).any():
        at = waiting.pop(0) if waiting else int(np.argmax(scores - _REPEAT_COST * repeats))
        if np.isinf(scores[at]):
            continue
        chosen.append(at)
        scores[(starts < stops[at]) & (stops > starts[at])] = -np.inf
        scores[passages.vectors @ passages.vectors[at] > 0.98] = -np.inf
        scores -= _CROWDING_COST * np.exp(-abs(places - places[at]) / _CROWDED_WITHIN)
        # The third passage about the guards adds less than the first.
        fresh = set().union(*content[starts[at] : stops[at]]) - told
        shared = np.concatenate([[0], np.cumsum([len(each & fresh) for each in content])])
        scores -= _WORD_COST * (shared[stops] - shared[starts])
        told |= fresh
        repeats = np.maximum(repeats, passages.vectors @ passages.vectors[at] - _SAME)
    return chosen
