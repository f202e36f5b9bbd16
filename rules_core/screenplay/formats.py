"""The formats and optional rules that a table agrees before making characters."""

from collections.abc import Iterator

from rules_core.decisions import Decision, Text, choose, yes_or_no
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.pools import ChallengesChanged
from rules_core.screenplay.state import Formats, ScreenPlay
from rules_core.table import DIRECTOR

LENGTHS = {
    "episode": "TV episode: about 3 sessions, 10 to 12 scenes",
    "film": "Film: about 10 sessions, 30 scenes",
    "open": "As long as it takes: 3 or 4 scenes a session",
}
SOLO_CHALLENGES = 3


class FormatsSet(Event):
    formats: Formats

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.but(formats=self.formats)


class SetFormats(Move[ScreenPlay]):
    rule = "formats"
    purpose = "setup"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if state.formats is not None:
            return
        solo = yes_or_no("solo_challenges", "Start with 3 challenges and top up to 1 each scene (house rule)", True)
        yield self.ask(
            DIRECTOR,
            "Agree the story's formats",
            Text(name="genre", label="Genre", role="genre", default=""),
            Text(name="style", label="Style", role="style", default=""),
            Text(name="rating", label="Rating", role="rating", default=""),
            choose("length", "Length", LENGTHS),
            yes_or_no("building", "Building Potentials: the die is limited by the details used"),
            Text(name="stamina_name", label="What Stamina is called", default="Stamina"),
            *([solo] if state.solo else []),
        )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        formats = Formats.model_validate(answer.values)
        play.emit(FormatsSet(formats=formats))
        challenges = max(len(play.state.writers), SOLO_CHALLENGES * formats.solo_challenges)
        play.emit(ChallengesChanged(by=challenges, why="solo house rule" if formats.solo_challenges else "new story"))
