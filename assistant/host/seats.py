"""Who is calling, and what they may do and see."""

from assistant.context import Context
from assistant.host.open_story import OpenStory
from assistant.story import Story
from rules_core.audience import DIRECTOR, EVERYONE
from rules_core.errors import CuecardError

OWNER = "owner"  # whoever runs Cuecard. They act for every person in the story
PLAYERS = "players"  # a screen that the players share. It acts for every Writer, and sees what they all may


class NotAllowed(CuecardError):
    pass


class Seat:
    """One caller's access to one story: OWNER, PLAYERS, or the id of a person's seat.

    `open`, `story` and `context` are refused unless the seat runs the story, so a call is closed to players unless it
    goes through `shared` and filters what it returns.
    """

    def __init__(self, story: OpenStory, id_: str) -> None:
        self.shared = story
        self.id = id_
        if id_ not in (OWNER, PLAYERS) and not self._is_a_person(id_):
            raise NotAllowed("Nobody in this story has that seat. Choose another.")

    @property
    def runs_story(self) -> bool:
        """The owner, or a person who directs."""
        return self.id in (OWNER, DIRECTOR)

    @property
    def viewer(self) -> str:
        """Whose lines, cards and sheets this seat is shown."""
        return self.shared.context.seat if self.id == OWNER else EVERYONE if self.id == PLAYERS else self.id

    @property
    def renamed_to(self) -> str | None:
        """If the story has been closed since this seat was taken, the name to open it by."""
        return self.shared.closed_as or None

    @property
    def open(self) -> OpenStory:
        if not self.runs_story:
            raise NotAllowed("Only the person who runs this story can do that. Ask them.")
        return self.shared

    @property
    def story(self) -> Story:
        return self.open.story

    @property
    def context(self) -> Context:
        return self.open.context

    def acts_for(self, seat: str) -> bool:
        allowed = self.id in (OWNER, seat) or (self.id == PLAYERS and seat != DIRECTOR)
        return allowed and self._is_a_person(seat)

    def check_acts_for(self, seat: str) -> None:
        if not self.acts_for(seat):
            raise NotAllowed("That move belongs to another seat. Make one of your own.")

    def _is_a_person(self, seat: str) -> bool:
        found = self.shared.context.file.state.seats.get(seat)
        return found is not None and not found.assistant
