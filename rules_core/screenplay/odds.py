"""Exact chances of a complication roll."""

import re
from collections import Counter
from fractions import Fraction

from rules_core.errors import CuecardError
from rules_core.screenplay import steps
from rules_core.screenplay.state import Mark

RESULTS = {
    (True, True): "effective_even",
    (True, False): "effective_odd",
    (False, True): "ineffective_even",
    (False, False): "ineffective_odd",
}
DIFFICULTIES = range(1, steps.HARDEST + 1, 2)


def odds(dice: str, difficulty: int | None, threshold: int | None) -> dict[str, Fraction]:
    typed = re.fullmatch(r"(?:1?d)?(4|6|8|10|12)([+-]\d{1,2})?", dice.replace(" ", "").lower())
    if typed is None:
        raise CuecardError("Give one of the dice d4, d6, d8, d10 and d12, with any flat modifier, as in d8+1.")
    if difficulty not in DIFFICULTIES:
        raise CuecardError(f"Give a Difficulty, which is one of {', '.join(map(str, DIFFICULTIES))}.")
    if threshold is not None:
        raise CuecardError("ScreenPlay has no Threshold. Leave it out.")
    sides, flat, mark = int(typed[1]), int(typed[2] or 0), Mark(target=None, difficulty=difficulty)
    counts = Counter(steps.reading(face + flat, mark) for face in range(1, sides + 1))
    return {name: Fraction(counts[result], sides) for result, name in RESULTS.items()}
