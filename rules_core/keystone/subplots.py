"""Shared narrative: one player carries a sub-plot or an Antagonist, and the others voice its Aspects."""

from collections.abc import Iterator
from typing import Any

from rules_core.decisions import Choice, Decision, Option, Text, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.consent import Proposed
from rules_core.keystone.keystones import FACT, fix, keystone_fields
from rules_core.keystone.state import Keystone, Subplot
from rules_core.keystone.tallies import ONE_DIE
from rules_core.table import DIRECTOR


class SubplotSet(Event):
    subplot: Subplot | None

    def apply(self, state: Keystone) -> Keystone:
        before = state.subplot
        if before and before.focus in state.actors:
            state = state.with_actor(before.focus, seat=before.home)
        if self.subplot:
            state = state.with_actor(self.subplot.focus, seat=self.subplot.controller)
        return state.but(subplot=self.subplot)

    def tell(self, state: Keystone) -> str:
        if self.subplot is None:
            return "The sub-plot closes."
        played = (
            f"A sub-plot for {state.name(self.subplot.focus)}, played by {state.seats[self.subplot.controller].name}."
        )
        return "" if state.subplot else played


def _amend(play: Play[Keystone], **changes: Any) -> None:
    assert play.state.subplot is not None
    play.emit(SubplotSet(subplot=play.state.subplot.but(**changes)))


def _fix(play: Play[Keystone], seat: str, payer: str, words: Any) -> None:
    fix(play, seat, payer, words["name"], words["fact"], kind=words["kind"], link=words["link"])


class StartSubplot(Proposed):
    rule = "subplots"
    unanimous = True

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat in state.writers if state.between_scenes and state.subplot is None else ():
            own = (each for each in state.living if each.seat == seat and each.sheet.role == "protagonist")
            foes = (each for each in state.living if each.sheet.role == "antagonist" and each.id not in state.offstage)
            if focus := {each.id: each.name for each in (*own, *foes) if each.status == "active"}:
                yield self.ask(seat, "Carry a sub-plot, or play an Antagonist", choose("who", "About", focus))

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        home, players = play.state.actors[answer["who"]].seat, len(play.state.writers)
        play.emit(SubplotSet(subplot=Subplot(focus=answer["who"], controller=answer.seat, home=home, owed=players)))


class TakeAspect(Move[Keystone]):
    rule = "subplots"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if subplot := state.subplot:
            # A player on their own has the assistant for an inner voice.
            voices = [seat for seat in state.writers if seat != subplot.controller] or [DIRECTOR] * state.solo
            for seat in voices:
                if seat not in subplot.aspects:
                    name = Text(name="name", label="Aspect", default="Doubt")
                    yield self.ask(seat, f"Which Aspect of {state.name(subplot.focus)} do you voice?", name)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        assert play.state.subplot is not None
        _amend(play, aspects={**play.state.subplot.aspects, answer.seat: answer["name"]})


class OpenSubplot(Move[Keystone]):
    rule = "subplots"
    purpose = "invent"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.subplot and state.subplot.owed:
            yield self.ask(
                DIRECTOR, f"Open the sub-plot with a Keystone ({state.subplot.owed} to go)", *keystone_fields()
            )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        assert play.state.subplot is not None
        _amend(play, owed=play.state.subplot.owed - 1)
        _fix(play, DIRECTOR, DIRECTOR, answer)


def _payer(state: Keystone) -> str | None:
    """Who would pay for the controller's Keystone, if they can still fix one this Scene."""
    subplot = state.subplot
    if subplot is None or not state.playing or subplot.controller in state.fixed:
        return None
    if subplot.home == DIRECTOR:
        return DIRECTOR
    return subplot.focus if state.actors[subplot.focus].fiction_dice else None


class SuggestKeystone(Move[Keystone]):
    rule = "subplots"
    purpose = "invent"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.subplot and state.subplot.suggestion is None and _payer(state):
            for seat, aspect in state.subplot.aspects.items():
                yield self.ask(seat, f"Suggest a Keystone, as {aspect}", *keystone_fields())

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        _amend(play, suggestion=dict(answer.values), suggested_in=play.state.scene_number)


class HeedAspect(Move[Keystone]):
    rule = "subplots"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.subplot and (words := state.subplot.suggestion):
            options = [Option(value="no", label="Let it pass")]
            if payer := _payer(state):
                options.append(Option(value="yes", label="Fix it", price={} if payer == DIRECTOR else ONE_DIE))
            heed = Choice(name="heed", label="The suggestion", options=tuple(options))
            yield self.ask(state.subplot.controller, f"An Aspect suggests this. {words['name']}: {words['fact']}", heed)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        subplot, payer = play.state.subplot, _payer(play.state)
        assert subplot is not None
        _amend(play, suggestion=None)
        if payer and answer["heed"] == "yes":
            _fix(play, subplot.controller, payer, subplot.suggestion)


class CloseSubplot(Move[Keystone]):
    rule = "subplots"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat in state.directing_seats if state.subplot else ():
            yield self.ask(seat, "Close the sub-plot with the Director's Keystone", FACT)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        assert play.state.subplot is not None
        name = play.state.name(play.state.subplot.focus)
        play.emit(SubplotSet(subplot=None))
        fix(play, DIRECTOR, DIRECTOR, name, answer["fact"], kind="person")
