"""Telling what came of adding a file."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from assistant.speech.lines import Gap, clock

if TYPE_CHECKING:
    from assistant.scribe.adding import Added

_MOST_LISTED = 12


def in_words(added: "Added") -> str:
    source = added.source
    verb = "Replaced" if added.replaced else "Added" if added.new else "The story already has"
    size = f"{source.count:,} line{'' if source.count == 1 else 's'}"
    return f"{verb} {source.name} ({'secret ' if source.secret else ''}{source.kind}, {size})."


def doubts(gaps: Sequence[Gap], doubtful: Sequence[tuple[int, float | None]]) -> Iterator[str]:
    """Where words may be missing, and which lines, given by number and time, may be wrong."""
    if gaps:
        longest = sorted(sorted(gaps, key=lambda gap: gap.start - gap.end)[:_MOST_LISTED], key=lambda gap: gap.start)
        places = [f"{clock(gap.start)}-{clock(gap.end)} ({gap.why}, {gap.file!r})" for gap in longest]
        yield f"Words may be missing at {_some(places, len(gaps))}"
    if doubtful:
        lines = [f"{number}{'' if start is None else f' at {clock(start)}'}" for number, start in doubtful]
        yield f"Doubtful lines: {_some(lines[:_MOST_LISTED], len(lines))}"


def _some(shown: Sequence[str], count: int) -> str:
    more = f", and {count - len(shown):,} more, which --json lists" if count > len(shown) else ""
    return f"{', '.join(shown)}{more}."
