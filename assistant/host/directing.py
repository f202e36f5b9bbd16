"""What Cuecard offers a Director: suggested outcomes and extras."""

from assistant.host.open_story import Show
from assistant.host.seats import Seat
from assistant.play.prep.extras import Extra, sheet_in_words
from assistant.play.suggestions import Suggestion
from memory.story_file import STALE, StaleMove
from rules_core.errors import CuecardError


def suggest(seat: Seat, text: str = "", result: str | None = None) -> list[Suggestion]:
    """With no text they fit the open roll, or else the last thing that the microphone heard."""
    story, microphone = seat.story, seat.open.microphone
    try:
        suggestions = story.suggest(text, result)
    except CuecardError:
        heard = story.lines(microphone.session.name, last=1) if microphone and not text else []
        if not heard:
            raise
        suggestions = story.suggest(heard[0].text, result)
    seat.open.suggestions = suggestions
    seat.open.revision += 1
    if not seat.open.is_latest(suggestions[0].version):
        raise StaleMove("The story moved on while those were being written. Ask again.")
    return suggestions


def take(seat: Seat, text: str, version: int | None = None, show: Show | None = None) -> None:
    """A suggestion is named by its text, since another screen may have asked for three more."""
    chosen = next((each for each in seat.open.suggestions if each.text == text), None)
    if chosen is None:
        raise StaleMove(STALE)
    taken = chosen.but(commands=chosen.commands or chosen.narration)
    seat.open.run_move(version, lambda: seat.story.take(taken), show)


def extra(seat: Seat, text: str) -> tuple[Extra, dict[str, str]]:
    """A proposed character, and its sheet in words by heading."""
    proposed = seat.story.extra(text)
    return proposed, sheet_in_words(proposed.sheet)
