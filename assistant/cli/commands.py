"""What every group of slash commands has."""

from assistant.cli.questions import Questions
from assistant.cli.screen import Screen
from assistant.host.seats import Seat


class Commands:
    """Each public method is a command. Its docstring is its line of /help: the usage, a colon, and its job."""

    def __init__(self, seat: Seat, screen: Screen, questions: Questions) -> None:
        self._seat, self._story = seat, seat.story
        self._screen = screen
        self._questions = questions
