"""Correcting the words of a story: lines and names."""

from assistant.editing import names
from assistant.host.seats import Seat
from memory.story_file import StaleMove


def edit_line(seat: Seat, line: int, text: str, was: str) -> None:
    """Refused if the line is no longer as it `was`."""
    with seat.open.lock():
        if (found := seat.context.file.line(line)) is None or found.text != was:
            raise StaleMove("That line has been changed meanwhile. Look at it again, then repeat your edit.")
        seat.story.edit_line(line, text)


def strike_line(seat: Seat, line: int) -> None:
    with seat.open.lock():
        seat.story.strike_line(line)


def rename(seat: Seat, old: str, new: str, review: names.Review, *, merge: bool) -> tuple[int, list[tuple[str, str]]]:
    """Returns how many places changed, and each part of the old name that was left, with the part that replaces it."""
    with seat.open.lock():
        if count := seat.story.rename(old, new, review=review, merge=merge):
            seat.open.asides.clear()
    return count, names.parts_left(old, new) if count else []
