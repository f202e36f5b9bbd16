"""Step 4, plan: one plain statement of what happens next."""

from collections.abc import Sequence
from dataclasses import dataclass

from assistant.director.desk import Desk
from assistant.director.oracle import Oracle
from assistant.director.reading import INTENTS, intent_mark
from prompts.oracle import table
from prompts.treatment import Lore, ScenePlan
from rules_core.results import Effect, Result
from rules_core.table import DIRECTOR
from rules_core.views import CharacterView, View

_FATES = ("helpless", "out", "dead")


@dataclass(frozen=True)
class Beat:
    text: str
    result: Result | None = None
    reveals: Lore | None = None


def scene_plan(desk: Desk, number: int) -> ScenePlan:
    scenes = desk.treatment.scenes
    if number <= len(scenes):
        return scenes[number - 1]
    more = table("scenes.more")
    return ScenePlan.model_validate(more[(number - len(scenes)) % len(more)])


def sides(view: View, who: Sequence[str]) -> tuple[CharacterView | None, CharacterView | None]:
    """The Director's character and the player's, from those involved or else from whoever is there."""
    people = [view.character(each) for each in who]
    people += [each for each in view.characters if each.present and each.status in ("active", "helpless")]
    foe = next((each for each in people if each.seat == DIRECTOR), None)
    return foe, next((each for each in people if each.seat != DIRECTOR), None)


def effect_rows(victim: CharacterView, kind: str, stakes: str) -> list[dict[str, str]]:
    side = "foe" if victim.seat == DIRECTOR else "lead"
    return table(f"{side}.{'shaken' if kind == 'harm' and stakes == 'wits' else kind}")


def plan(desk: Desk, oracle: Oracle, view: View, result: Result) -> Beat:
    foe, lead = sides(view, (result.actor, *result.targets))
    if result.effects:
        fates = {effect.who for effect in result.effects if effect.kind in _FATES}
        told = [each for each in result.effects if each.kind in _FATES or each.who not in fates]
        return Beat(" ".join(_effect(oracle, view, result, effect) for effect in told[:3]), result)
    by_player = view.character(result.actor).seat != DIRECTOR
    won = result.grade in ("success", "mixed")
    if result.stakes == "feat":
        name = "feat_made" if won else "feat_missed"
    elif result.grade != "unopposed":
        name = f"{'lead' if by_player else 'foe'}_{'wins' if won else 'stalls'}"
    else:
        return _unopposed(desk, oracle, view, result)
    return Beat(oracle.fill(oracle.draw(table(f"beats.{name}")), foe, lead), result)


def _effect(oracle: Oracle, view: View, result: Result, effect: Effect) -> str:
    victim = view.character(effect.who)
    foe, lead = sides(view, (effect.who, result.actor, *result.targets))
    side = "foe" if victim.seat == DIRECTOR else "lead"
    if effect.kind == "fact":
        return effect.name.rstrip(".") + "."
    if effect.kind == "relief":
        text = oracle.draw(table("beats.relief"))
    elif effect.kind in _FATES:
        text = oracle.draw(table(f"beats.{side}_{effect.kind}"))
    else:
        rows = effect_rows(victim, effect.kind, result.stakes)
        named = [row for row in rows if row["name"] == effect.name]
        if named or not effect.name:
            text = (named[0] if named else oracle.draw(rows))["beat"]
        else:
            text = oracle.draw(table(f"beats.{side}_named"))
    return oracle.fill(text, foe, lead, effect.name.rstrip("."))


def _unopposed(desk: Desk, oracle: Oracle, view: View, result: Result) -> Beat:
    foe, lead = sides(view, (result.actor, *result.targets))
    intent = list(INTENTS)[desk.file.state.marks.get(intent_mark(result.actor), 0)]
    name = "onward"
    if intent == "search" and view.scene:
        if found := oracle.next_unused(scene_plan(desk, view.scene.number).finds):
            return Beat(found.fact, result, found)
        name = "find"
    elif intent == "talk" and foe:
        member = desk.treatment.member(foe.name)
        if said := member and oracle.next_unused(member.says):
            return Beat(oracle.fill(said, foe, lead), result)
        name = "answer"
    return Beat(oracle.fill(oracle.draw(table(f"beats.{name}")), foe, lead), result)
