"""What the rules make of each of three suggestions, before any words are written."""

from collections.abc import Sequence
from typing import NamedTuple

import rules_core
from assistant.cards.mentions import Names
from assistant.context import Context
from assistant.narrator.brief import Act
from assistant.narrator.history import acts_of, scene_entries
from assistant.play.directing.rehearsal import Rehearsal
from assistant.play.supposed import Supposed
from rules_core.audience import DIRECTOR
from rules_core.decisions import Choice, Decision
from rules_core.dice import WouldRoll
from rules_core.errors import CuecardError
from rules_core.views import View

COUNT = 3
_MOST_STEPS = 12  # between a roll and its outcome


class Ruling(NamedTuple):
    rehearsal: Rehearsal  # of the moves that lead to the outcome
    outcome: Decision | None  # None if the suggestion answers no decision
    view: View
    acts: tuple[Act, ...]


def rulings_for(context: Context, text: str, result: str | None, before: Sequence[str]) -> list[Ruling]:
    """For the open outcome if that is what is asked about, or else for `text` as something that nobody has played."""
    found = [] if result else [_for_open_outcome(context, text, variant) for variant in range(COUNT)]
    if reached := [each for each in found if each]:
        return [each or _for_open_outcome(context, text, found.index(reached[0])) or reached[0] for each in found]
    supposed = Supposed(context, text, result, before)
    return [Ruling(Rehearsal(context), None, supposed.view, (supposed.act(variant),)) for variant in range(COUNT)]


def _for_open_outcome(context: Context, text: str, variant: int) -> Ruling | None:
    rehearsal = Rehearsal(context)
    outcome = _reach_outcome(context, rehearsal, variant)
    if outcome is None or not outcome.results or not _is_about(text, outcome, rehearsal.view()):
        return None
    if variant == 1 and outcome.seat == DIRECTOR:
        _complicate(rehearsal)
        outcome = _reach_outcome(context, rehearsal, variant) or outcome
    results = (outcome.results[0].but(description=text), *outcome.results[1:]) if text else outcome.results
    return Ruling(rehearsal, outcome, rehearsal.view(), acts_of(context, results, scene_entries(context)))


def _is_about(text: str, outcome: Decision, view: View) -> bool:
    """Writing an outcome ends a turn and can earn its player a reward, so words about something else must not.

    They may put a roll in other words, if they begin with nobody else's name.
    """
    if not text or any(" ".join(each.description.split()) in text for each in outcome.results if each.description):
        return True
    names = {each.id: (each.name,) for each in view.characters}
    first = next((each.id for each in Names(names, names).find(text) if each.start <= len("the ")), None)
    return any(each.grade != "unopposed" and first in (None, each.actor) for each in outcome.results)


def _reach_outcome(context: Context, rehearsal: Rehearsal, variant: int) -> Decision | None:
    """Let the open roll stand, and take a different complication for each variant."""
    for _ in range(_MOST_STEPS):
        decision = next(iter(rules_core.pending(rehearsal.state)), None)
        if decision is None or decision.purpose:
            return context.file.spell(decision) if decision and decision.purpose == "outcome" else None
        effect, values = decision.field("effect"), {}
        if isinstance(effect, Choice):
            values[effect.name] = effect.options[variant % len(effect.options)].value
        try:
            rehearsal.make(decision.answer(**values))
        except (WouldRoll, CuecardError):
            return None
    return None


def _complicate(rehearsal: Rehearsal) -> None:
    """Buy a complication for a player's character, if the rules have one on offer."""
    view = rehearsal.view(DIRECTOR)
    for action in rules_core.actions(rehearsal.state, DIRECTOR):
        if action.field("effect") and action.results and view.character(action.actor or "").seat != DIRECTOR:
            rehearsal.make(action.answer())
            return
