"""Where a session's scenes begin, what to call them, and who was in them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from assistant.recap.talk import Scores, Talk
from assistant.recap.weighing import nearby
from assistant.recordings.cast import Cast
from assistant.recordings.recurring_names import Name
from assistant.recordings.sayings import Saying
from assistant.text import capitalised
from prompts.lexicon import words

_ROOT_WORDS_A_SCENE = 21  # 30,000 words make 8 scenes, and 3,000 make 3
_SHORTEST = 0.35  # of an even share
_MOST_CUTS = 300  # that are weighed against each other
_MOVING_ON = 1.0  # how much a narrated change of time or place counts, beside a change of subject
_BREAK_LINES = 8
_MOST_NAMES = 6

_TIME_PASSES = re.compile(
    r"\b(?:next (?:morning|day)|(?:hours?|days?|weeks?) (?:later|pass)|meanwhile|that (?:night|evening)|wake up"
    r"|make your way|arrive|head (?:back|over|out|to)|(?:we|let's) cut to|new scene|roll (?:for )?initiative)\b",
    re.I,
)
_AT_A_PLACE = re.compile(
    r"\b(?:in|at|into|inside|outside|to|toward|towards|of|enter|reach|leave) the ((?:[A-Z][\w']+ ?)+|[a-z]{3,})"
)


def scene_starts(talk: Talk, cast: Cast) -> list[int]:
    """The cuts that leave each scene most of a piece, as places among the sayings. The first is 0."""
    count = round(talk.words.sum() ** 0.5 / _ROOT_WORDS_A_SCENE)
    if count < 2:
        return [0]
    moving = _moving_on(talk, cast)
    openers = [at for at, each in enumerate(talk.sayings) if at and each.lines[0] != talk.sayings[at - 1].lines[-1]]
    likeliest = (max(each, key=moving.__getitem__) for each in np.array_split(openers, _MOST_CUTS) if len(each))
    cuts = np.array([0, *likeliest, len(talk.sayings)], int)
    # Short remarks and rules talk are the same in every scene.
    weights = np.minimum(talk.words / 15, 1) * (1 - talk.kinds["rules"] - talk.kinds["small"])
    centred = (talk.vectors - np.average(talk.vectors, axis=0, weights=weights)) * weights[:, None]
    sums, mass, length = (
        np.concatenate([np.zeros_like(each[:1]), each.cumsum(axis=0)])[cuts] for each in (centred, weights, talk.words)
    )
    overlap = sums @ sums.T
    apart = overlap.diagonal() + overlap.diagonal()[:, None] - 2 * overlap
    gain = apart / np.maximum(mass - mass[:, None], 1) + _MOVING_ON * np.append(moving, 0)[cuts]
    gain[length - length[:, None] < _SHORTEST * length[-1] / count] = -np.inf
    best, before = gain[0], []
    for _ in range(count - 1):
        if np.isinf((through := best[:, None] + gain)[:, -1]).all():
            break
        before.append(through.argmax(axis=0))
        best = through.max(axis=0)
    chosen = [len(cuts) - 1]
    for each in reversed(before):
        chosen.append(each[chosen[-1]])
    return [0, *(int(cuts[each]) for each in chosen[:0:-1])]


def _moving_on(talk: Talk, cast: Cast) -> Scores:
    """For each turn's first saying, how far that turn moves the story to another time or place."""
    moving, opener = np.zeros(len(talk.sayings)), 0
    for at, (earlier, each) in enumerate(pairwise(talk.sayings), 1):
        opener = at if each.turn != earlier.turn else opener
        if (cast.directs(each.speaker) or not cast.director) and not each.voiced:
            moving[opener] = max(moving[opener], talk.kinds["journey"][at] + 0.5 * bool(_TIME_PASSES.search(each.text)))
        if each.lines[0].number - earlier.lines[-1].number > _BREAK_LINES:
            moving[at] = 2
    return moving * (1 + nearby(talk.kinds["scenery"], 5))


def title_of(span: range, sayings: Sequence[Saying], others: Sequence[Name], taken: Sequence[str]) -> str:
    """The place and the person that are most this scene's own."""
    everywhere = Counter(place.strip() for each in sayings for place in _AT_A_PLACE.findall(each.text))
    here = Counter(place.strip() for at in span for place in _AT_A_PLACE.findall(sayings[at].text))
    people = {name.text for name in others if len(name.acting) > 1 and not name.place}
    unfit = words("vague") | words("body") | words("person") | words("placeless")
    places = [each for each in here if each not in people and each.casefold() not in unfit and here[each] > 1]
    places = places or [each for each in here if each[0].isupper() and each not in people]
    places.sort(key=lambda each: -(here[each] ** 1.5) / everywhere[each] ** 0.5 * (1 + each[0].isupper()))
    met = [name.shown for name in _actors(span, others)]
    titles = [f"the {place}, with {name}" for name in met[:2] for place in places[:2]]
    titles += [f"the {place}" for place in places] + met
    return next((title for title in map(capitalised, titles) if title not in taken), f"Scene {len(taken) + 1}")


def present(span: range, sayings: Sequence[Saying], cast: Cast, others: Sequence[Name]) -> tuple[str, ...]:
    spoke = {sayings[at].speaker.casefold() for at in span}
    players = [name for speaker, name in cast.plays if name and speaker.casefold() in spoke]
    narrated = [at for at in span if cast.directs(sayings[at].speaker) and not sayings[at].voiced]
    return (*players, *(name.shown for name in _actors(narrated, others)[:_MOST_NAMES]))


def introduced(span: range, new: Sequence[Name], least: int) -> tuple[str, ...]:
    return tuple(
        name.shown for name in _distinct([each for each in new if each.at[0] in span and len(each.at) >= least])
    )[:_MOST_NAMES]


def _actors(within: Sequence[int], others: Sequence[Name]) -> list[Name]:
    inside = set(within)
    acts = {name: len(inside.intersection(name.acting)) for name in others if not name.place}
    return _distinct(sorted((name for name in acts if acts[name] > 1), key=lambda name: -acts[name]))


def _distinct(names: Sequence[Name]) -> list[Name]:
    """Gustav and Gustav Fletching are one."""
    kept: list[Name] = []
    for name in names:
        if all(set(name.text.split()).isdisjoint(each.text.split()) for each in kept):
            kept.append(name)
    return kept
