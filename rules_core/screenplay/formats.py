"""The formats and optional rules that a table agrees before making characters."""

from collections.abc import Iterator
from typing import ClassVar

from rules_core.decisions import Decision, Field, Purpose, Text, choose, yes_or_no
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
    purpose: ClassVar[Purpose] = "setup"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if state.formats is not None:
            return
        yield self.ask(DIRECTOR, "Agree the story's formats", *_fields(state, Formats(solo_challenges=True)))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        formats = Formats.model_validate(answer.values)
        play.emit(FormatsSet(formats=formats))
        challenges = max(len(play.state.writers), SOLO_CHALLENGES * formats.solo_challenges)
        why = "solo house rule" if formats.solo_challenges else "new story"
        if challenges != play.state.challenges:
            play.emit(ChallengesChanged(by=challenges - play.state.challenges, why=why))


class ChangeFormats(SetFormats):
    """The assistant takes the defaults at once, so its Writers may change them until there is a character."""

    purpose = "options"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if state.solo and state.formats and not state.enrolled:
            for seat in state.writers:
                yield self.ask(seat, "Change the game's options", *_fields(state, state.formats))


def _fields(state: ScreenPlay, usual: Formats) -> list[Field]:
    label = "Start with 3 challenges and top up to 1 each scene (house rule)"
    return [
        Text(name="genre", label="Genre", role="genre", default=usual.genre),
        Text(name="style", label="Style", role="style", default=usual.style),
        # Once it is set, the rating is one of the story's limits, and is changed there.
        Text(name="rating", label="Rating", role="rating", default=usual.rating, optional=bool(state.formats)),
        choose("length", "Length", LENGTHS, default=usual.length),
        yes_or_no("building", "Building Potentials: the die is limited by the details used", usual.building),
        Text(name="stamina_name", label="What Stamina is called", default=usual.stamina_name),
        *[yes_or_no("solo_challenges", label, usual.solo_challenges)] * state.solo,
    ]
