"""Three outcomes to choose from. They are tried out on a copy of the state, so nothing is rolled or recorded."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import rules_core
from assistant.context import Context
from assistant.narrator.brief import Brief
from assistant.narrator.history import acts_of, scene_entries
from assistant.narrator.plot import Secret
from assistant.narrator.tables import TablesNarrator
from assistant.play import scenes
from assistant.play.outcomes import WROTE, marks_of, outcome_brief
from assistant.play.supposed import Supposed
from prompts.phrases import phrase
from rules_core.asides import Aside
from rules_core.audience import DIRECTOR, EVERYONE
from rules_core.decisions import Choice, Command, Decision, Number, Price
from rules_core.dice import NoDice, WouldRoll
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_PROSE, Frozen
from rules_core.results import Grade
from rules_core.views import View

_ANGLES = ("first", "second", "third")
_MOST_STEPS = 12  # between a roll and its outcome


class Suggestion(Frozen):
    text: str
    cost: Price
    result: Grade
    mechanics: tuple[str, ...] = ()  # what taking it would do, in the rules' words
    commands: tuple[Command, ...] = ()  # empty if there is no outcome for it to answer
    narration: tuple[Command, ...] = ()  # what would put it in the script all the same
    reveals: tuple[Secret, ...] = ()
    version: int


class _Rehearsal:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.state = context.file.state
        self.commands: list[Command] = []
        self.cost: Counter[str] = Counter()
        self.mechanics: list[str] = []

    @property
    def view(self) -> View:
        return self._context.file.spell(rules_core.view(self.state, EVERYONE))

    def make(self, decision: Decision, values: Mapping[str, object], *, told: bool = True) -> None:
        command = decision.answer(**values)
        for event in rules_core.decide(self.state, command, NoDice()):
            if told and not event.is_secret(self.state) and (line := event.tell(self.state)):
                self.mechanics.append(self._context.file.spell(line))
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
                return self._context.file.spell(decision) if decision and decision.purpose == "outcome" else None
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

    def turn_the_set(self, narrator: TablesNarrator) -> tuple[str, dict[str, int]]:
        """Buy a twist, if the rules have one on offer. Returns its words and its marks."""
        for action in rules_core.actions(self.state, DIRECTOR):
            if action.purpose == "twist":
                brief, name, marks = scenes.twist(self._context, self.view)
                words = {"prose": _told(narrator, brief), "subject": name}
                values: dict[str, object] = {
                    each.name: words[each.role] for each in action.fields if each.role in words
                }
                self.make(action, values | {each.name: each.low for each in action.fields if isinstance(each, Number)})
                return words["prose"], marks
        return "", {}


def suggest(context: Context, narrator: TablesNarrator, text: str, result: str | None) -> list[Suggestion]:
    if len(text) > LONGEST_PROSE:
        raise CuecardError(f"That is {len(text):,} characters. Cut it to {LONGEST_PROSE:,} or fewer.")
    return list(_suggestions(context, narrator, " ".join(text.split()), result))


def _suggestions(context: Context, narrator: TablesNarrator, text: str, result: str | None) -> Iterator[Suggestion]:
    version, supposed = context.file.version, None
    people = {seat.id for seat in context.file.state.seats.values() if not seat.assistant}
    for variant, angle in enumerate(_ANGLES):
        rehearsal = _Rehearsal(context)
        outcome = None if result else rehearsal.reach_outcome(variant)
        if outcome is None or not outcome.results:
            rehearsal, outcome = _Rehearsal(context), None
            supposed = supposed or Supposed(context, narrator, text, result)
            view, acts = supposed.view, [supposed.act(variant)]
        else:
            if variant == 1 and outcome.seat == DIRECTOR:
                rehearsal.complicate()
                outcome = rehearsal.reach_outcome(variant) or outcome
            results = (outcome.results[0].but(description=text), *outcome.results[1:]) if text else outcome.results
            view, acts = rehearsal.view, list(acts_of(context, results, scene_entries(context)))
        brief = outcome_brief(context, view, acts)
        # Only one of the three gives a secret away, so that whoever chooses can keep it.
        brief = narrator.plan(brief) if variant == 0 else brief
        brief = replace(brief, directions=(*brief.directions, phrase("directions", angle)), suggested=True)
        prose, marks = _told(narrator, brief), marks_of(context, brief) | {WROTE: version}
        if outcome:
            rehearsal.make(outcome, {"text": prose}, told=False)
        aside = Command(seat=DIRECTOR, move=Aside.name, values={"text": prose})
        if variant == 2 and DIRECTOR in people and (outcome is None or outcome.seat == DIRECTOR):
            with suppress(WouldRoll):
                twist, more = rehearsal.turn_the_set(narrator)
                prose, marks = f"{prose} {twist}".strip(), marks | more
        # Nobody's choice is made for them: only the seat that writes the outcome may have acted.
        theirs = outcome and {each.seat for each in rehearsal.commands} == {outcome.seat}
        narration = [aside, *rehearsal.commands] if outcome is None and DIRECTOR in people else []
        yield Suggestion(
            text=prose,
            cost=dict(+rehearsal.cost),
            result=acts[0].result.grade,
            mechanics=tuple(rehearsal.mechanics),
            commands=tuple(command.but(marks=marks) for command in (rehearsal.commands if theirs else ())),
            narration=tuple(command.but(marks=marks) for command in narration),
            reveals=brief.due,
            version=version,
        )


def _told(narrator: TablesNarrator, brief: Brief) -> str:
    return " ".join(each.text for each in narrator.tell(brief) if each.type == "sentence")[:LONGEST_PROSE]


def _variant(effect: Choice, variant: int) -> dict[str, str]:
    return {effect.name: effect.options[variant % len(effect.options)].value}
