"""What was said at the table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SpokenLine:
    """One line of a recording or transcript. Times are seconds from its start; None means not known."""

    speaker: str | None
    text: str
    start: float | None
    end: float | None
