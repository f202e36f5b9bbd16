"""Opening what an answer or a search cites."""

from typing import TYPE_CHECKING

from assistant.host.seats import Seat
from assistant.recordings.sources import sound_files
from memory.words import PLAY, Line
from rules_core.errors import CuecardError, Remedy
from rules_core.frozen import Frozen

if TYPE_CHECKING:
    from assistant.ask.reply import Reply

__all__ = ["Citation", "Reply", "citation"]

_CONTEXT_WORDS = 120  # to each side
_MOST_LINES = 200
_SKIPPED_LINES = 20


class Citation(Frozen):
    lines: tuple[Line, ...]  # with characters for speakers
    sound: bool  # whether they can be heard


def citation(seat: Seat, source: str, first: int, last: int) -> Citation:
    """Some lines, among those before and after them."""
    from assistant.ask.passages import Transcript  # It imports numpy, which most commands do without.

    context = seat.context
    transcript = Transcript(context, seat.viewer)
    lines = transcript.around(source, first, min(last, first + _MOST_LINES), _CONTEXT_WORDS, skipped=_SKIPPED_LINES)
    if not any(first <= line.number <= last for line in lines):
        raise CuecardError("There is no such line.", remedy=Remedy.FIND_LINE)
    return Citation(
        lines=tuple(line.but(speaker=transcript.name(source, line.speaker)) for line in lines),
        sound=source != PLAY and any(path.exists() for path in sound_files(context, source)),
    )
