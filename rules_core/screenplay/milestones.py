"""What milestones buy: slots, Stamina and comebacks."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Option
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.pools import MilestonesChanged
from rules_core.screenplay.scenes import FRESH_START, LeadsEliminated, StoryEnded, at_rest
from rules_core.screenplay.state import Character, ScreenPlay

SLOT_PRICE = 5
STAMINA_PRICE = 3
COMEBACK_PRICES = {"supporting": 7, "lead": 15}


def _buyers(state: ScreenPlay, price: int) -> Iterator[Character]:
    for character in state.cast.values() if state.between_scenes else ():
        if character.status != "dead" and state.milestones.get(character.seat, 0) >= price:
            yield character


def _could_come_back(state: ScreenPlay) -> Iterator[Character]:
    for character in state.cast.values() if state.between_scenes or at_rest(state) else ():
        gone = character.writers and character.status == "dead" and not character.came_back
        if gone and state.milestones.get(character.seat, 0) >= COMEBACK_PRICES[character.type]:
            yield character


class SlotGained(Event):
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_character(self.who, slots=state.cast[self.who].slots + 1)

    def tell(self, state: ScreenPlay) -> str:
        return f"{state.name(self.who)}: {state.cast[self.who].slots + 1} resource slots."


class MaximumRaised(Event):
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        most = state.cast[self.who].most + 1
        return state.with_character(self.who, most=most, stamina=most)

    def tell(self, state: ScreenPlay) -> str:
        return f"{state.name(self.who)}: maximum {state.stamina_name} {state.cast[self.who].most + 1}."


class CameBack(Event):
    notable = True
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_character(self.who, status="active", stamina=FRESH_START, came_back=True)

    def tell(self, state: ScreenPlay) -> str:
        return f"A comeback! {state.name(self.who)} returns with {FRESH_START} {state.stamina_name}."


class BuySlot(Move[ScreenPlay]):
    rule = "more_slots"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in _buyers(state, SLOT_PRICE):
            yield self.ask(each.seat, "Gain a resource slot", actor=each.id, price={"milestones": SLOT_PRICE})

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(MilestonesChanged(seat=answer.seat, by=-SLOT_PRICE, why="a resource slot"))
        play.emit(SlotGained(who=answer.actor))


class BuyStamina(Move[ScreenPlay]):
    rule = "more_stamina"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in _buyers(state, STAMINA_PRICE):
            if each.stamina == each.most:
                prompt = f"Raise maximum {state.stamina_name} by 1"
                yield self.ask(each.seat, prompt, actor=each.id, price={"milestones": STAMINA_PRICE})

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(MilestonesChanged(seat=answer.seat, by=-STAMINA_PRICE, why=f"maximum {play.state.stamina_name}"))
        play.emit(MaximumRaised(who=answer.actor))


def _come_back(play: Play[ScreenPlay], who: str) -> None:
    character = play.state.cast[who]
    play.emit(MilestonesChanged(seat=character.seat, by=-COMEBACK_PRICES[character.type], why="a comeback"))
    play.emit(CameBack(who=who))


class Comeback(Move[ScreenPlay]):
    rule = "comeback"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in _could_come_back(state):
            price = {"milestones": COMEBACK_PRICES[each.type]}
            yield self.ask(each.seat, "Bring a character back into the story", actor=each.id, price=price)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        _come_back(play, answer.actor)


class LastChance(Move[ScreenPlay]):
    """Before the story ends for want of a lead, a Writer who can pay for a comeback is asked."""

    rule = "comeback"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for lead in _could_come_back(state) if any(LeadsEliminated().offer(state)) else ():
            if lead.type == "lead":
                back = Option(value="yes", label="Make a comeback", price={"milestones": COMEBACK_PRICES["lead"]})
                field = Choice(name="back", label=lead.name, options=(back, Option(value="no", label="End the story")))
                yield self.ask(lead.seat, "Every lead is gone. Is this the end?", field, actor=lead.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        if answer["back"] == "yes":
            _come_back(play, answer.actor)
        else:
            play.emit(StoryEnded())
