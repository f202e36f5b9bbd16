"""Slash commands for a person who directs: their prep, clocks and dice, and confirming how a line was read."""

import re
from collections.abc import Iterable
from functools import partial

from assistant import CuecardError, Decision, Happening
from assistant.cli.commands import Commands
from assistant.cli.questions import Questions
from assistant.cli.screen import Screen
from assistant.host import directing, forms
from assistant.host.directing import Prep, PrepPerson, PrepSecret
from assistant.host.seats import Seat

_ENDS_IN_A_NUMBER = re.compile(r"(.+?)\s+([0-9]{1,4})")
_ENDS_IN_A_STEP = re.compile(r"(.+?)\s+([+-][0-9]{1,4})")


def show_prep(screen: Screen, prep: Prep, *, whole: bool) -> None:
    """The scene that is being played, and a line for each of the others unless it is to be `whole`."""
    here = prep.scenes[prep.scene - 1] if prep.scene else None
    for scene in prep.scenes:
        state = " (now)" if scene is here else " (played)" * scene.played
        screen.say(f"Scene {scene.number}: {scene.place}{state}", "bold" if whole or scene is here else "dim")
        if whole or scene is here:
            _say_each(screen, (scene.goal and f"Goal: {scene.goal}", scene.opening, *scene.notes))
            _show_secrets(screen, "Clue", scene.clues)
    for person in prep.cast:
        if whole or person.present or (here and person.name in here.cast):
            _show_person(screen, person)
    if prep.clues:
        screen.say("Anywhere", "bold")
        _show_secrets(screen, "Clue", prep.clues)
    for clock in prep.clocks:
        screen.say(f"Clock {clock.number}: {clock.name}, {clock.filled} of {clock.size}", "bold")
        _say_each(screen, [clock.about])
    for table in prep.tables:
        screen.say(f"Table {table.number}: {table.name} (d{sum(table.faces)})", "bold")
        _say_each(screen, table.rows if whole else ())
    if not (prep.scenes or prep.cast or prep.clues or prep.clocks or prep.tables):
        screen.say("This story has no prep. /clock starts a clock, and /roll rolls dice.")


def _show_person(screen: Screen, person: PrepPerson) -> None:
    screen.say(person.name + (" (here)" if person.present else " (gone)" * person.gone), "bold")
    _say_each(screen, (person.about, person.wants and f"Wants: {person.wants}", *person.notes))
    _show_secrets(screen, "Knows", person.knows)


def _show_secrets(screen: Screen, kind: str, secrets: Iterable[PrepSecret]) -> None:
    for each in secrets:
        screen.say(f"  {kind}{' (told)' * each.told}: {each.fact}", "dim" if each.told else "yellow")


def _say_each(screen: Screen, lines: Iterable[str]) -> None:
    for line in filter(None, lines):
        screen.say(f"  {line}")


def play_if_read_right(
    seat: Seat, screen: Screen, questions: Questions, decision: Decision, text: str, version: int
) -> None:
    """Show how a Director's line was read, and play it only when they say so."""
    read = directing.read_line(seat, decision, text, version)
    screen.show(Happening(type="reading", text=" ".join([*read.first, read.read_as])))
    answer = questions.line("Enter plays it, c corrects it, and n takes it back").casefold()
    if answer not in ("", "y", "yes", "c", "correct"):
        screen.say("Nothing was played.")
        return
    correction = forms.correction_form(read.decision, read.command, ask_all=True)
    changes = questions.command(correction, {}).values if answer.startswith("c") else {}
    directing.play_as_read(seat, text, changes, partial(screen.show, typed=text))


def _number_or_name(typed: str) -> int | str:
    return int(typed) if re.fullmatch("[0-9]{1,4}", typed) else typed


class PrepCommands(Commands):
    def prep(self, rest: str) -> None:
        """[all]: your prep for this scene, with who is in it and the unfound clues."""
        prep = self._story.prep()
        if self._screen.as_json:
            self._screen.json({"type": "prep", **prep.summary()})
        else:
            show_prep(self._screen, prep, whole=bool(rest))

    def scene(self, rest: str) -> None:
        """NUMBER: between scenes, set that scene of your prep."""
        if not isinstance(number := _number_or_name(rest), int):
            raise CuecardError("Give the scene's number, as /prep lists it.")
        directing.start_scene(self._seat, number, show=self._screen.show)

    def enter(self, rest: str) -> None:
        """NAME: bring somebody from your prep into the scene."""
        directing.bring_in(self._seat, rest, show=self._screen.show)

    def reveal(self, rest: str) -> None:
        """CLUE [= YOUR WORDS]: tell a clue or a secret, given a few of its words."""
        clue, _, words = rest.partition("=")
        directing.reveal(self._seat, clue.strip(), words, self._screen.show)

    def clock(self, rest: str) -> None:
        """NAME SIZE: start a secret clock."""
        if not (found := _ENDS_IN_A_NUMBER.fullmatch(rest)):
            raise CuecardError("Give the clock a name and a size, as in /clock The tide turns 6.")
        directing.add_clock(self._seat, found[1], int(found[2]), self._screen.show)

    def tick(self, rest: str) -> None:
        """CLOCK [+N|-N]: fill a segment of a clock, or several, or clear some."""
        found = _ENDS_IN_A_STEP.fullmatch(rest)
        name, by = (found[1], int(found[2])) if found else (rest, 1)
        directing.tick(self._seat, _number_or_name(name), by, self._screen.show)

    def roll(self, rest: str) -> None:
        """DICE|TABLE: roll in secret, as in /roll 2d6+1 or /roll rumours."""
        directing.roll(self._seat, _number_or_name(rest), self._screen.show)
