"""The frame around the Scenes: the table's options, Episodes, Series and the end of the Narrative Arc."""

from collections.abc import Iterator
from typing import ClassVar

from rules_core.decisions import Decision, Field, Number, Purpose, choose, yes_or_no
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.state import Keystone, Options
from rules_core.keystone.tallies import FictionDiceChanged, StressChanged
from rules_core.table import DIRECTOR

SOLO_DICE = 2
HIGHEST_MINIMUM = 30


class OptionsAgreed(Event):
    options: Options

    def apply(self, state: Keystone) -> Keystone:
        return state.but(options=self.options)


class AgreeOptions(Move[Keystone]):
    rule = "options"
    purpose: ClassVar[Purpose] = "setup"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.options is None:
            usual = Options(minimum=len(state.writers), starting_dice=SOLO_DICE)
            yield self.ask(DIRECTOR, "Agree the table's options", *_option_fields(state, usual))

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(OptionsAgreed(options=Options.model_validate(answer.values)))


class ChangeOptions(AgreeOptions):
    """The assistant takes the defaults at once, so its players may change them until there is an Actor."""

    purpose = "options"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.solo and state.options and not state.actors:
            for seat in state.writers:
                yield self.ask(seat, "Change the game's options", *_option_fields(state, state.options))


def _option_fields(state: Keystone, usual: Options) -> list[Field]:
    variant = "Increased difficulty: a shortfall fails, and 1s and 10s swing a raised Threshold"
    minimum, dice = "Fewest Keystones from the Director in an Episode", "Starting Fiction Dice (house rule)"
    fewest = len(state.writers)
    return [
        yes_or_no("variant", variant, usual.variant),
        Number(name="minimum", label=minimum, low=fewest, high=HIGHEST_MINIMUM, default=max(usual.minimum, fewest)),
        *[Number(name="starting_dice", label=dice, low=0, high=SOLO_DICE, default=usual.starting_dice)] * state.solo,
    ]


class EpisodeEnded(Event):
    """With the rest that it brings: one Critical wound heals, and Setbacks expire."""

    notable = True

    def apply(self, state: Keystone) -> Keystone:
        actors = {who: each.but(critical=max(each.critical - 1, 0), setbacks=()) for who, each in state.actors.items()}
        group = state.group and state.group.but(used=False)
        return state.but(
            actors=actors, group=group, episode=state.episode + 1, episode_over=True, directors_keystones=0
        )

    def tell(self, state: Keystone) -> str:
        assert state.options is not None
        told = f"End of Episode {state.episode}."
        if any(actor.critical for actor in state.living):
            told += " One Critical wound each heals."
        if not state.solo and state.directors_keystones < state.options.minimum:
            told += f" The Director fixed {state.directors_keystones} of the {state.options.minimum} Keystones agreed."
        return told


class SeriesEnded(Event):
    notable = True

    def apply(self, state: Keystone) -> Keystone:
        return state.but(series=state.series + 1, episode=1)

    def tell(self, state: Keystone) -> str:
        return f"End of Series {state.series}."


class ArcEnded(Event):
    def apply(self, state: Keystone) -> Keystone:
        return state.but(ended=True)

    def tell(self, state: Keystone) -> str:
        return "The end."


class PlayersReady(Event):
    def apply(self, state: Keystone) -> Keystone:
        return state.but(ready=True)


def _end_episode(play: Play[Keystone]) -> None:
    play.emit(EpisodeEnded())
    for actor in play.state.living:
        if eased := min(actor.sheet.modifiers("stress"), actor.stress):
            play.emit(StressChanged(actor=actor.id, by=-eased, why="Culture Modifier"))


class EndEpisode(Move[Keystone]):
    rule = "episodes"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.between_scenes and state.scene_number and not state.episode_over:
            for seat in state.directing_seats:
                yield self.ask(seat, "End the Episode")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        _end_episode(play)


class EndSeries(Move[Keystone]):
    rule = "episodes"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.between_scenes and state.scene_number and not (state.episode_over and state.episode == 1):
            for seat in state.directing_seats:
                yield self.ask(seat, "End the Series")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        if not play.state.episode_over:
            _end_episode(play)
        play.emit(SeriesEnded())
        for actor in play.state.living:
            if actor.sheet.stars and (dice := actor.sheet.modifiers("fiction_dice")):
                play.emit(FictionDiceChanged(actor=actor.id, by=dice, why="Culture Modifier"))


class EndStory(Move[Keystone]):
    rule = "episodes"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.between_scenes and state.scene_number:
            yield self.ask(DIRECTOR, "Roll the credits")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(ArcEnded())


class NextScene(Move[Keystone]):
    """Solo players need a pause between Scenes, to recover and grow."""

    rule = "scenes"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.between_scenes and not state.ready:
            ways = {"scene": "On to the next Scene", "episode": "End the Episode", "end": "Roll the credits"}
            if state.episode_over:
                del ways["episode"]
            yield self.ask(state.writers[0], "Between Scenes", choose("next", "Next", ways))

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        if answer["next"] == "episode":
            _end_episode(play)
        else:
            play.emit(PlayersReady() if answer["next"] == "scene" else ArcEnded())
