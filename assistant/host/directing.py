"""What Cuecard offers a Director: suggested outcomes, extras, their prep, and a look at how a line was read."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from assistant.happenings import Happening
from assistant.host import forms
from assistant.host.open_story import Show
from assistant.host.seats import Seat
from assistant.play.directing.prep import Prep as Prep
from assistant.play.directing.prep import PrepPerson as PrepPerson
from assistant.play.directing.prep import PrepSecret as PrepSecret
from assistant.play.line_reading import ReadLine as ReadLine
from assistant.play.prep.extras import Extra, sheet_in_words
from assistant.play.suggestions import Suggestion
from assistant.play.supposed import NothingToAnswer
from memory.story_file import STALE, StaleMove
from rules_core.audience import DIRECTOR
from rules_core.decisions import Decision


def suggest(
    seat: Seat, text: str = "", result: str | None = None, show: Callable[[Suggestion], None] | None = None
) -> list[Suggestion]:
    """With no text they fit the open roll, or else the last thing that the microphone heard.

    Each goes to `show`, and into the snapshot, as soon as it is written.
    """
    story, opened = seat.story, seat.open
    try:
        coming = story.stream_suggestions(text, result)
    except NothingToAnswer:
        heard = story.lines(opened.microphone.session.name, last=1) if opened.microphone else []
        if not heard:
            raise
        coming = story.stream_suggestions(heard[0].text, result)
    written: list[Suggestion] = []
    opened.suggestions = opened.being_suggested = written
    opened.revision += 1
    try:
        for each in coming:
            if opened.suggestions is not written:
                break  # One was taken, or others were asked for.
            if not opened.is_latest(each.version):
                raise StaleMove("The story moved on while those were being written. Ask again.")
            written.append(each)
            opened.revision += 1
            if show:
                show(each)
    finally:
        if opened.being_suggested is written:
            opened.being_suggested = None
        opened.revision += 1
    return written


def take(seat: Seat, text: str, version: int | None = None, show: Show | None = None) -> None:
    """A suggestion is named by its text, since another screen may have asked for three more."""
    chosen = next((each for each in seat.open.suggestions if each.text == text), None)
    if chosen is None:
        raise StaleMove(STALE)
    taken = chosen.but(commands=chosen.commands or chosen.narration)

    def make() -> Iterator[Happening]:
        happenings = seat.story.take(taken)
        seat.open.suggestions, seat.open.being_suggested = [], None
        return happenings

    seat.open.run_move(version, make, show)


def extra(seat: Seat, text: str) -> tuple[Extra, dict[str, str]]:
    """A proposed character, and its sheet in words by heading."""
    seat.open.extra = proposed = seat.story.extra(text)
    return proposed, sheet_in_words(proposed.sheet)


def add_extra(seat: Seat, name: str, show: Show | None = None) -> None:
    """The latest proposal. It is named, since another screen may have asked for another."""
    if (proposed := seat.open.extra) is None or proposed.name != name:
        raise StaleMove("That proposal has been replaced. Ask for the character again.")
    seat.open.run_move(None, lambda: seat.story.bring_in(proposed), show)


def prep(seat: Seat, viewer: str | None = None) -> Prep | None:
    """None unless a person directs, and it is their view that is asked for."""
    directs = seat.story.seat == DIRECTOR == seat.context.seat_named(viewer)
    return seat.story.prep() if directs else None


def start_scene(seat: Seat, number: int, version: int | None = None, show: Show | None = None) -> None:
    seat.open.run_move(version, lambda: seat.story.start_scene(number), show)


def bring_in(seat: Seat, name: str, version: int | None = None, show: Show | None = None) -> None:
    seat.open.run_move(version, lambda: seat.story.bring_in(name), show)


def reveal(seat: Seat, clue: str, words: str = "", show: Show | None = None) -> None:
    seat.open.run_move(None, lambda: seat.story.reveal(clue, words), show)


def add_clock(seat: Seat, name: str, size: int, show: Show | None = None) -> None:
    seat.open.run_move(None, lambda: seat.story.add_clock(name, size), show)


def tick(seat: Seat, clock: int | str, by: int = 1, show: Show | None = None) -> None:
    seat.open.run_move(None, lambda: seat.story.tick(clock, by), show)


def roll(seat: Seat, what: int | str, show: Show | None = None) -> None:
    seat.open.run_move(None, lambda: seat.story.roll(what), show)


def read_line(seat: Seat, decision: Decision, text: str, version: int | None = None) -> ReadLine:
    """How a description would be played. Nothing is recorded until `play_as_read`."""
    with seat.open.lock(version):
        read = seat.open.turns.read(decision, text, version)
    return read._replace(decision=forms.form(read.decision))


def play_as_read(seat: Seat, text: str, changes: Mapping[str, Any], show: Show | None = None) -> None:
    """The line that was last read, with any corrections. It is named by its text, as a suggestion is."""
    seat.open.run_move(None, lambda: seat.open.turns.play_as_read(text, changes), show)
