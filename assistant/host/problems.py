"""An error as a screen shows it."""

from collections.abc import Mapping

from rules_core.errors import CuecardError, Remedy
from rules_core.frozen import Frozen

Wording = Mapping[Remedy, str]


class Problem(Frozen):
    text: str
    remedy: str | None  # a `Remedy`'s name, for a shell that offers a button for it


def problem(error: CuecardError, wording: Wording) -> Problem:
    return Problem(text=error.worded(wording), remedy=error.remedy.name if error.remedy else None)
