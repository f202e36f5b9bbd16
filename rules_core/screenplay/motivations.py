"""Motivations and hindrances. A Writer proposes each change, and the Director agrees to it or not."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Option, Text, choose, yes_or_no
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.pools import MilestonesChanged, MilestonesEarned
from rules_core.screenplay.state import Character, Motivation, ScreenPlay
from rules_core.table import DIRECTOR

_QUESTIONS = {"proposed": "May {} take this motivation", "closing": "Has {} closed this motivation"}


def _writers_cast(state: ScreenPlay) -> Iterator[Character]:
    return (each for each in state.cast.values() if each.writers and each.status != "dead")


class MotivationSet(Event):
    who: str
    index: int
    motivation: Motivation | None

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        before = state.cast[self.who].motivations
        middle = (self.motivation,) if self.motivation else ()
        state = state.with_character(self.who, motivations=(*before[: self.index], *middle, *before[self.index + 1 :]))
        return state.but(motivation_waiting=any(_awaiting(each) is not None for each in state.cast.values()))

    def tell(self, state: ScreenPlay) -> str:
        if self.motivation is None:
            return f"Motivation not approved for {state.name(self.who)}."
        settled = self.motivation.status in ("open", "closed")
        return f"Motivation of {state.name(self.who)}, {self.motivation.status}: {self.motivation.text}" * settled


class HindranceChanged(Event):
    who: str
    text: str
    gained: bool

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        hindrances = list(state.cast[self.who].hindrances)
        if self.gained:
            hindrances.append(self.text)
        else:
            hindrances.remove(self.text)
        return state.with_character(self.who, hindrances=tuple(hindrances))

    def tell(self, state: ScreenPlay) -> str:
        return f"Hindrance {'gained' if self.gained else 'shed'} by {state.name(self.who)}: {self.text}"


class AddMotivation(Move[ScreenPlay]):
    rule = "motivations"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in _writers_cast(state):
            price = [Text(name="hindrance", label="The hindrance that comes with it")] if each.motivations else []
            motivation = Text(name="motivation", label="Motivation")
            yield self.ask(each.seat, "Take another motivation", motivation, *price, actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        hindrance, index = answer.get("hindrance", ""), len(play.state.cast[answer.actor].motivations)
        motivation = Motivation(text=answer["motivation"], hindrance=hindrance, status="proposed" if index else "open")
        play.emit(MotivationSet(who=answer.actor, index=index, motivation=motivation))
        if hindrance:
            play.emit(HindranceChanged(who=answer.actor, text=hindrance, gained=True))


class CloseMotivation(Move[ScreenPlay]):
    rule = "motivations"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in _writers_cast(state):
            unclosed = {str(index): one for index, one in enumerate(each.motivations) if one.status == "open"}
            if unclosed:
                rewards = [Option(value="milestones", label="Take the milestones")]
                if linked := tuple(key for key, one in unclosed.items() if one.hindrance):
                    label = "Shed its hindrance instead"
                    rewards.append(Option(value="hindrance", label=label, only_with={"motivation": linked}))
                which = choose("motivation", "Motivation", {key: one.text for key, one in unclosed.items()})
                reward = Choice(name="reward", label="Reward", options=tuple(rewards))
                yield self.ask(each.seat, "Close a motivation", which, reward, actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        index, status = int(answer["motivation"]), "waiving" if answer["reward"] == "hindrance" else "closing"
        motivation = play.state.cast[answer.actor].motivations[index].but(status=status)
        play.emit(MotivationSet(who=answer.actor, index=index, motivation=motivation))


def _awaiting(character: Character) -> int | None:
    return next((i for i, each in enumerate(character.motivations) if each.status not in ("open", "closed")), None)


class AgreeMotivation(Move[ScreenPlay]):
    rule = "motivations"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for character in state.cast.values() if state.motivation_waiting else ():
            if (index := _awaiting(character)) is not None:
                motivation = character.motivations[index]
                question = _QUESTIONS.get(motivation.status, _QUESTIONS["closing"]).format(character.name)
                agree = yes_or_no("agree", "Agreed", default=True)
                yield self.ask(DIRECTOR, f"{question}? {motivation.text}", agree, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        character, agreed = play.state.cast[answer.actor], answer["agree"] == "yes"
        index = _awaiting(character)
        assert index is not None
        motivation = character.motivations[index]
        if motivation.status == "proposed":
            after, sheds = motivation.but(status="open") if agreed else None, not agreed
        else:
            after, sheds = (
                motivation.but(status="closed" if agreed else "open"),
                agreed and motivation.status == "waiving",
            )
        play.emit(MotivationSet(who=character.id, index=index, motivation=after))
        if sheds:
            play.emit(HindranceChanged(who=character.id, text=motivation.hindrance, gained=False))
        if agreed and motivation.status == "closing":
            nth = 1 + sum(each.status == "closed" for each in character.motivations)
            if play.state.scene:
                play.emit(MilestonesEarned(seat=character.seat, count=nth, why="a closed motivation"))
            else:
                play.emit(MilestonesChanged(seat=character.seat, by=nth, why="a closed motivation"))
