"""What happens between scenes and sessions: rests, the end of an evening, and the end of the story."""

from collections.abc import Iterator

from rules_core.decisions import Decision, choose_several
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.characters import names
from rules_core.screenplay.scenes import StoryEnded, at_rest, directing_seats, recover
from rules_core.screenplay.state import ScreenPlay
from rules_core.table import DIRECTOR


class SessionEnded(Event):
    def apply(self, state: ScreenPlay) -> ScreenPlay:
        cast = {
            who: each.but(complications=tuple(one for one in each.complications if one.lock != "session"))
            for who, each in state.cast.items()
        }
        return state.but(cast=cast, session=state.session + 1, combines={})

    def tell(self, state: ScreenPlay) -> str:
        return f"End of session {state.session}."


class EndSession(Move[ScreenPlay]):
    rule = "sessions"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for seat in directing_seats(state) if state.between_scenes or at_rest(state) else ():
            yield self.ask(seat, "End the session")

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(SessionEnded())


class EndStory(Move[ScreenPlay]):
    rule = "sessions"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if state.between_scenes and state.scene_number:
            yield self.ask(DIRECTOR, "Roll the credits")

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(StoryEnded())


class Rest(Move[ScreenPlay]):
    rule = "recovery"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        # At 1 Stamina half is nothing, so a rest would change nothing.
        tired = names(each for each in state.cast.values() if each.status != "dead" and 1 < each.stamina < each.most)
        if tired and (state.between_scenes or at_rest(state)):
            yield self.ask(DIRECTOR, "Grant a rest", choose_several("who", "Who", tired, default=tuple(tired), least=1))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        for who in answer["who"]:
            recover(play, who)
