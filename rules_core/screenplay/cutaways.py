"""Cutaways, which give each Writer an equal run of descriptions; and the free talk of a dialogue scene."""

from collections.abc import Iterator

from rules_core.decisions import Decision, Field, Number, choose, choose_several, prose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.characters import names
from rules_core.screenplay.descriptions import say
from rules_core.screenplay.state import Character, Cutaway, ScreenPlay
from rules_core.screenplay.turns import yet_to_act
from rules_core.table import DIRECTOR

SHORTEST_RUN = 3
LONGEST_RUN = 8


def _on_stage(state: ScreenPlay) -> list[Character]:
    return [state.cast[who] for who in state.here.present if state.cast[who].status in ("active", "helpless")]


def _writers(state: ScreenPlay) -> dict[str, str]:
    return {each.seat: state.seats[each.seat].name for each in _on_stage(state) if each.writers}


def _involved(state: ScreenPlay) -> Field:
    foes = names(each for each in _on_stage(state) if not each.writers)
    return choose_several("with", "The Director's characters in it", foes)


class CutAway(Event):
    notable = True
    cutaway: Cutaway | None

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        # Everyone counts as having acted, so that the cutaway opens with a round of its own.
        return state.with_scene(cutaway=self.cutaway, turns=(), acted=tuple(state.here.present), provoked={})

    def tell(self, state: ScreenPlay) -> str:
        if self.cutaway is None:
            return "Back to everyone."
        return f"Cut to {', '.join(map(state.name, self.cutaway.cast))}, for {self.cutaway.run} descriptions each."


def _cut_to(play: Play[ScreenPlay], answer: Answer, run: int, had: tuple[str, ...]) -> None:
    cast = (*(each.id for each in _on_stage(play.state) if each.seat == answer["writer"]), *answer["with"])
    play.emit(CutAway(cutaway=Cutaway(run=run, left=run, cast=cast, had=(*had, answer["writer"]))))


class StartCutaways(Move[ScreenPlay]):
    rule = "cutaways"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if not state.playing or state.here.cutaway or not _writers(state):
            return
        if all(turn.stage == "describe" and turn.kind == "turn" and not turn.spent for turn in state.here.turns):
            run = Number(
                name="run", label="Descriptions each", low=SHORTEST_RUN, high=LONGEST_RUN, default=SHORTEST_RUN
            )
            first = choose("writer", "First", _writers(state))
            yield self.ask(DIRECTOR, "Follow the Writers one at a time", first, _involved(state), run)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        _cut_to(play, answer, answer["run"], ())


class NextCutaway(Move[ScreenPlay]):
    rule = "cutaways"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        cutaway = state.here.cutaway if state.playing and not state.here.turns else None
        if cutaway is None:
            return
        if any(each.writers for each in state.in_play()) and (cutaway.left or yet_to_act(state)):
            return
        # The cutaways can end only when every Writer has had the same run.
        waiting = {seat: name for seat, name in _writers(state).items() if seat not in cutaway.had}
        onward = choose("writer", "Cut to", waiting or {"none": "Everyone together", **_writers(state)})
        yield self.ask(DIRECTOR, "The cutaway is over", onward, _involved(state))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        cutaway = play.state.here.cutaway
        assert cutaway is not None
        if answer["writer"] == "none":
            play.emit(CutAway(cutaway=None))
        else:
            _cut_to(play, answer, cutaway.run, () if answer["writer"] in cutaway.had else cutaway.had)


class Speak(Move[ScreenPlay]):
    rule = "dialogue"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for each in state.in_play() if state.playing and state.here.kind == "dialogue" else ():
            yield self.ask(each.seat, "Say something, in or out of turn", prose("Words"), actor=each.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        say(play, answer)
