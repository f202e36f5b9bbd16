"""Getting rid of a complication, or past a danger."""

from collections.abc import Iterable, Iterator

from rules_core.decisions import Decision, choose, prose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.complications import describe
from rules_core.screenplay.descriptions import DetailsSpent, full_description, with_detail, with_whole_turn
from rules_core.screenplay.pools import StaminaChanged, one_stamina
from rules_core.screenplay.state import Character, ScreenPlay
from rules_core.screenplay.support import Relieved, others_by_side


def _removable(characters: Iterable[Character]) -> dict[str, str]:
    return {
        str(each.id): f"{character.name}: {describe(character, each)}"
        for character in characters
        for each in character.complications
        if not each.lock
    }


class ComplicationRemoved(Event):
    who: str
    complication: int

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        left = tuple(each for each in state.cast[self.who].complications if each.id != self.complication)
        return state.with_character(self.who, complications=left)

    def tell(self, state: ScreenPlay) -> str:
        gone = next(each for each in state.cast[self.who].complications if each.id == self.complication)
        return f"Removed from {state.name(self.who)}: {gone.name}."


class DangerPassed(Event):
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_stance(self.who, dangers=state.stance(self.who).dangers[1:])

    def tell(self, state: ScreenPlay) -> str:
        return f"No longer in the way of {state.name(self.who)}: {state.stance(self.who).dangers[0]}."


class Remove(Move[ScreenPlay]):
    rule = "removal"
    purpose = "recover"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        character = with_whole_turn(state)
        if character and (removable := _removable((character, *others_by_side(state, character)))):
            fields = prose("Description"), choose("complication", "Complication", removable)
            yield self.ask(character.seat, "Spend the turn removing a complication", *fields, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        who = next(each.id for each in play.state.in_play() if answer["complication"] in _removable([each]))
        with full_description(play, answer):
            play.emit(ComplicationRemoved(who=who, complication=int(answer["complication"])))
            play.emit(Relieved(who=who, how="free of what hampered them"))


class ShakeOff(Move[ScreenPlay]):
    rule = "removal"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        character = with_detail(state)
        if character and character.can_spend and (removable := _removable([character])):
            which, price = choose("complication", "Complication", removable), {**one_stamina(state), "details": 1}
            yield self.ask(character.seat, "Shake off your own complication", which, actor=character.id, price=price)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(DetailsSpent(count=1))
        play.emit(ComplicationRemoved(who=answer.actor, complication=int(answer["complication"])))
        play.emit(StaminaChanged(who=answer.actor, by=-1, why="shaking it off"))


class Overcome(Move[ScreenPlay]):
    rule = "set_pieces"
    purpose = "overcome"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if (character := with_whole_turn(state)) and (dangers := state.stance(character.id).dangers):
            prompt = f"Spend the turn getting past this: {dangers[0]}"
            yield self.ask(character.seat, prompt, prose("Description"), actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        with full_description(play, answer):
            play.emit(DangerPassed(who=answer.actor))
            play.emit(Relieved(who=answer.actor, how="past the obstacle"))
