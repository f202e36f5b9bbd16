"""Step 4, plan: the beat that follows from a result."""

import re
from collections.abc import Sequence
from dataclasses import replace

from assistant.director.answering import confession, unopposed
from assistant.director.beats import Beat, Gist
from assistant.director.desk import Desk
from assistant.director.objects import object_of, weapon_of
from assistant.director.oracle import Oracle, Slots
from assistant.director.scenes import HEADWAY, current_plan
from assistant.director.sensing import INTENTS, intent_mark
from assistant.director.wording import capitalised
from prompts.oracle import table
from rules_core.results import Effect, Result
from rules_core.table import DIRECTOR
from rules_core.views import CharacterView, View

FATES = ("helpless", "out", "dead")
MOST_EFFECTS = 2

_BLOWS = re.compile(r"\b(punch|kick|slap|shove|tackle|jab|headbutt|lunge|slash|stab|charge|grab|throw|swing)", re.I)
_PLOYS = {"trick": "The lie", "pressure": "The words", "steal": "The attempt"}


def slots_for(oracle: Oracle, view: View, who: Sequence[str]) -> Slots:
    """The Director's character and the player's, from those involved or else from whoever is there."""
    people = [view.character(each) for each in who]
    people += [each for each in view.characters if each.present and each.status in ("active", "helpless")]
    foe = next((each for each in people if each.seat == DIRECTOR), None)
    lead = next((each for each in people if each.seat != DIRECTOR), None)
    return Slots(foe, lead, current_plan(oracle.treatment, view).props)


def effect_rows(victim: CharacterView, kind: str, stakes: str) -> list[dict[str, str]]:
    side = "foe" if victim.seat == DIRECTOR else "lead"
    return table(f"{side}.{'shaken' if kind in ('harm', 'hindrance') and stakes == 'wits' else kind}")


def plan(desk: Desk, oracle: Oracle, view: View, result: Result, intent: str | None = None) -> Beat:
    slots = slots_for(oracle, view, (result.actor, *result.targets))
    by_player = view.character(result.actor).seat != DIRECTOR
    intent = (intent or list(INTENTS)[oracle.mark(intent_mark(result.actor))]) if by_player else "other"
    won, wits = result.grade in ("success", "mixed"), result.stakes == "wits"
    if result.grade == "unopposed" and not result.effects:
        slots = replace(slots, it=object_of(result.description, view, slots.props, definite=True))
        beat = unopposed(desk, oracle, view, result, slots, intent)
        oracle.marks[HEADWAY] = oracle.mark(HEADWAY) + bool(beat.reveals)
        return beat
    oracle.marks[HEADWAY] = oracle.mark(HEADWAY) + (by_player and won)
    if result.effects:
        fates = {effect.who for effect in result.effects if effect.kind in FATES}
        told = [each for each in result.effects if each.kind in FATES or each.who not in fates]
        text = " ".join(_effect(oracle, view, result, effect) for effect in told[:MOST_EFFECTS])
    elif intent == "steal":
        text = oracle.tell("theft_made" if won else "theft_missed", slots)
    elif result.stakes == "feat" or not result.targets:
        text = oracle.tell("feat_made" if won else "feat_missed", slots)
    else:
        text = oracle.tell(f"{'lead' if by_player else 'foe'}_{'wins' if won else 'stalls'}{'_wits' * wits}", slots)
    gone = any(effect.kind in ("out", "dead") for effect in result.effects)
    told_up = confession(desk, oracle, result, slots) if by_player and won and wits and intent != "steal" else None
    if told_up:
        text = f"{told_up.fact} {text}" if gone else f"{text} {told_up.fact}"
    return Beat(text, result, *_lead_in(view, result, slots, intent), told_up)


def _lead_in(view: View, result: Result, slots: Slots, intent: str) -> tuple[Gist, str]:
    won, text = result.grade in ("success", "mixed", "unopposed"), result.description
    if result.stakes in ("melee", "ranged") and result.targets:
        blow = found[1].casefold() if (found := _BLOWS.search(text)) else "shot" if intent == "shoot" else "attack"
        return "lands" if won else "misses", capitalised(weapon_of(text, view) or f"the {blow}")
    if result.stakes == "wits" and result.targets and intent != "steal":
        return "sways" if won else "falls flat", _PLOYS.get(intent, "The words")
    return "works" if won else "fails", capitalised(object_of(text, view, slots.props) or "the attempt")


def _effect(oracle: Oracle, view: View, result: Result, effect: Effect) -> str:
    victim, name = view.character(effect.who), effect.name.rstrip(".")
    slots = replace(slots_for(oracle, view, (effect.who, result.actor, *result.targets)), name=name)
    side = "foe" if victim.seat == DIRECTOR else "lead"
    if side == "lead" and result.stakes == "feat":
        slots = replace(slots, foe=None)
    if effect.kind == "fact":
        return f"{name}."
    if effect.kind == "relief":
        return oracle.tell("relief", slots)
    if effect.kind in FATES:
        return oracle.tell(f"{side}_{effect.kind}", slots)
    rows = effect_rows(victim, effect.kind, result.stakes)
    if named := [row for row in rows if row["name"] == name]:
        return oracle.fill(named[0]["beat"], slots)
    return oracle.tell(f"{side}_named", slots) if name else oracle.fill(oracle.draw(rows, slots)["beat"], slots)
