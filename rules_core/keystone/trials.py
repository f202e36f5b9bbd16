"""Trials: a pool of d10s against a Threshold, the six results, and their exact odds."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb
from typing import Literal, NamedTuple

from rules_core.errors import CuecardError
from rules_core.frozen import Frozen
from rules_core.results import Grade

SIDES = 10
DIFFICULTY = 8
EASIEST = 5
MOST_DICE = 30

TrialResult = Literal["exceptional", "optimal", "minimum", "unsatisfactory", "debilitating", "failure"]


class Row(NamedTuple):
    margin: int  # successes less the Threshold; the first and last rows also take everything beyond them
    grade: Grade
    fiction_dice: int
    stress: int


RESULTS: dict[TrialResult, Row] = {
    "exceptional": Row(2, "success", 2, 0),
    "optimal": Row(1, "success", 1, 0),
    "minimum": Row(0, "success", 0, 0),
    "unsatisfactory": Row(-1, "mixed", 0, 0),
    "debilitating": Row(-2, "mixed", 0, 1),
    "failure": Row(-3, "failure", 0, 2),
}


class Trial(Frozen):
    dice: int
    difficulty: int = DIFFICULTY
    threshold: int = 1
    swingy: bool = False  # under the variant, on a Threshold raised by choice
    faces: tuple[int, ...] = ()

    @property
    def successes(self) -> int:
        hits = sum(face >= self.difficulty for face in self.faces)
        return _swung(hits, self.faces.count(1), self.faces.count(SIDES), len(self.faces)) if self.swingy else hits


def _swung(hits: int, ones: int, tens: int, dice: int) -> int:
    """Each 1 spoils a success, and then each 10 rescues a die that failed by itself."""
    return hits - min(ones, hits) + min(tens, dice - hits)


def result_of(successes: int, threshold: int) -> TrialResult:
    return next((result for result, row in RESULTS.items() if successes - threshold >= row.margin), "failure")


def fiction_dice_for(result: TrialResult, raised: int) -> int:
    """The result's own reward, plus one for each point by which a met Threshold was raised by choice."""
    row = RESULTS[result]
    return row.fiction_dice + (raised if row.margin >= 0 else 0)


@cache
def _ways(dice: int, difficulty: int, swingy: bool) -> Counter[int]:
    """How many of the pool's rolls give each number of successes."""
    ways: Counter[int] = Counter()
    for hits in range(dice + 1):
        misses, placed = dice - hits, comb(dice, hits)
        for tens, ones in product(range(hits + 1), range(misses + 1)):
            high = comb(hits, tens) * (SIDES - difficulty) ** (hits - tens)
            low = comb(misses, ones) * (difficulty - 2) ** (misses - ones)
            ways[_swung(hits, ones, tens, dice) if swingy else hits] += placed * high * low
    return ways


def chances(trial: Trial) -> dict[TrialResult, Fraction]:
    ways = dict.fromkeys(RESULTS, 0)
    for successes, count in _ways(trial.dice, trial.difficulty, trial.swingy).items():
        ways[result_of(successes, trial.threshold)] += count
    return {result: Fraction(count, SIDES**trial.dice) for result, count in ways.items()}


def odds(dice: str, difficulty: int | None, threshold: int | None) -> dict[str, Fraction]:
    """The chance of each result, for a pool typed as "4" or "4d10"."""
    typed = re.fullmatch(r"(\d{1,3})(?:\s*d10)?|d10", dice.strip().lower())
    pool = int(typed[1] or 1) if typed else 0
    difficulty = DIFFICULTY if difficulty is None else difficulty
    threshold = 1 if threshold is None else threshold
    if not 1 <= pool <= MOST_DICE:
        raise CuecardError(f"Keystone rolls a pool of d10s. Give their number, from 1 to {MOST_DICE}, as 4 or 4d10.")
    if not EASIEST <= difficulty <= SIDES:
        raise CuecardError(f"Give a difficulty from {EASIEST} to {SIDES}. The usual one is {DIFFICULTY}.")
    if not 1 <= threshold <= MOST_DICE:
        raise CuecardError(f"Give a Threshold from 1 to {MOST_DICE}.")
    trial = Trial(dice=pool, difficulty=difficulty, threshold=threshold)
    return {str(result): chance for result, chance in chances(trial).items()}
