"""Three outcomes to choose from. They are tried out on a copy of the state, so nothing is rolled or recorded."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

import rules_core
from assistant.director.desk import Desk
from assistant.director.naming import name_effect, twist
from assistant.director.oracle import Oracle
from assistant.director.outcomes import WROTE, tell
from assistant.director.planning import plan
from assistant.director.supposing import suppose
from prompts.treatment import Lore
from rules_core.asides import Aside
from rules_core.decisions import Choice, Command, Decision, Number, Price
from rules_core.dice import NoDice, WouldRoll
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_PROSE, Frozen
from rules_core.results import Grade, Result
from rules_core.table import DIRECTOR
from rules_core.views import View

COUNT = 3
_MOST_STEPS = 12  # between a roll and its outcome


class Suggestion(Frozen):
    text: str
    cost: Price
    result: Grade
    mechanics: tuple[str, ...] = ()  # what taking it would do, in the rules' words
    commands: tuple[Command, ...] = ()  # empty if there is no outcome for it to answer
    narration: tuple[Command, ...] = ()  # what would put it in the script all the same
    reveals: tuple[Lore, ...] = ()
    version: int


class _Rehearsal:
    def __init__(self, desk: Desk, oracle: Oracle) -> None:
        self._desk, self._oracle = desk, oracle
        self.state = desk.file.state
        self.commands: list[Command] = []
        self.cost: Counter[str] = Counter()
        self.mechanics: list[str] = []

    @property
    def view(self) -> View:
        return self._desk.file.spell(rules_core.view(self.state, self._desk.writer))

    def make(self, decision: Decision, values: Mapping[str, object], *, told: bool = True) -> None:
        command = name_effect(self._oracle, self.view, decision, decision.answer(**values))
        for event in rules_core.decide(self.state, command, NoDice()):
            if told and not event.is_secret(self.state) and (line := event.tell(self.state)):
                self.mechanics.append(self._desk.file.spell(line))
            self.state = rules_core.evolve(self.state, event)
        picked = decision.with_defaults(command.values)
        self.cost.update(decision.price)
        for field in (field for field in decision.fields if isinstance(field, Choice)):
            self.cost.update(next(option.price for option in field.options if option.value == picked[field.name]))
        self.commands.append(command)

    def reach_outcome(self, variant: int) -> Decision | None:
        """Let the open roll stand, and take a different complication for each variant."""
        for _ in range(_MOST_STEPS):
            decision = next(iter(rules_core.pending(self.state)), None)
            if decision is None or decision.purpose:
                return self._desk.file.spell(decision) if decision and decision.purpose == "outcome" else None
            effect = decision.field("effect")
            try:
                self.make(decision, _variant(effect, variant) if isinstance(effect, Choice) else {})
            except (WouldRoll, CuecardError):
                return None
        return None

    def complicate(self) -> None:
        """Buy a complication for a player's character, if the rules have one on offer."""
        for action in rules_core.actions(self.state, DIRECTOR):
            if action.field("effect") and action.results and self.view.character(action.actor or "").seat != DIRECTOR:
                self.make(action, {})
                return

    def turn_the_set(self) -> str:
        for action in rules_core.actions(self.state, DIRECTOR):
            if action.purpose == "twist":
                words = twist(self._oracle, self.view)
                values: dict[str, object] = {
                    each.name: words[each.role] for each in action.fields if each.role in words
                }
                self.make(action, values | {each.name: each.low for each in action.fields if isinstance(each, Number)})
                return words["prose"]
        return ""


def suggest(desk: Desk, text: str, result: str | None) -> list[Suggestion]:
    if len(text) > LONGEST_PROSE:
        raise CuecardError(f"That is {len(text):,} characters. Cut it to {LONGEST_PROSE:,} or fewer.")
    return list(_suggestions(desk, " ".join(text.split()), result))


def _suggestions(desk: Desk, text: str, result: str | None) -> Iterator[Suggestion]:
    version, oracle = desk.file.version, Oracle(desk)
    people = {seat.id for seat in desk.file.state.seats.values() if not seat.assistant}
    for variant in range(COUNT):
        rehearsal, before = _Rehearsal(desk, oracle), dict(oracle.marks)
        outcome = None if result else rehearsal.reach_outcome(variant)
        intent = None
        if outcome is None:
            rehearsal = _Rehearsal(desk, oracle)
            view, supposed, intent = suppose(desk, text, result, variant)
            results: tuple[Result, ...] = (supposed,)
        else:
            if variant == 1 and outcome.seat == DIRECTOR:
                rehearsal.complicate()
                outcome = rehearsal.reach_outcome(variant) or outcome
            view, results = rehearsal.view, outcome.results
            results = (results[0].but(description=text), *results[1:]) if text else results
        beats = [plan(desk, oracle, view, each, intent) for each in results]
        prose = " ".join(each.text for each in tell(desk, oracle, view, beats) if each.type == "sentence")
        if outcome:
            rehearsal.make(outcome, {"text": prose[:LONGEST_PROSE]}, told=False)
        aside = Command(seat=DIRECTOR, move=Aside.name, values={"text": prose[:LONGEST_PROSE]})
        if variant == 2 and DIRECTOR in people and (outcome is None or outcome.seat == DIRECTOR):
            with suppress(WouldRoll):
                prose = f"{prose} {rehearsal.turn_the_set()}".strip()
        # Nobody's choice is made for them: only the seat that writes the outcome may have acted.
        commands = (
            rehearsal.commands if outcome and {each.seat for each in rehearsal.commands} == {outcome.seat} else []
        )
        marks = {key: mark for key, mark in oracle.marks.items() if before.get(key) != mark} | {WROTE: version}
        narration = [aside, *rehearsal.commands] if outcome is None and DIRECTOR in people else []
        yield Suggestion(
            text=prose,
            cost=dict(+rehearsal.cost),
            result=results[0].grade,
            mechanics=tuple(rehearsal.mechanics),
            commands=tuple(command.but(marks=marks) for command in commands),
            narration=tuple(command.but(marks=marks) for command in narration),
            reveals=tuple(beat.reveals for beat in beats if beat.reveals),
            version=version,
        )


def _variant(effect: Choice, variant: int) -> dict[str, str]:
    return {effect.name: effect.options[variant % len(effect.options)].value}
