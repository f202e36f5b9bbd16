"""The shape of a story: which scene comes next, who is in it, how it opens and what is fixed in it."""

from assistant.director.desk import Desk
from assistant.director.oracle import Oracle, Slots
from assistant.director.wording import stems
from prompts.oracle import table
from prompts.treatment import CastMember, Lore, ScenePlan, Treatment
from rules_core.table import DIRECTOR, Card
from rules_core.views import View

HEADWAY = "headway"  # a mark: what the leads have won in this scene
ENOUGH_TO_WIN = 2
ORDINARY, CRUCIAL, FINALE = range(3)

_AFTERWARDS = ScenePlan(place="Afterwards", goal="Say what becomes of {lead}", opening="-")


def scene_plan(treatment: Treatment, number: int) -> ScenePlan:
    """The treatment's scenes, then its epilogue, and then the oracle's for as long as the players go on."""
    planned = (*treatment.scenes, *([_AFTERWARDS] if treatment.epilogue else []))
    if number <= len(planned):
        return planned[number - 1]
    more = table("scenes.more")
    return ScenePlan.model_validate(more[(number - len(planned) - 1) % len(more)])


def current_plan(treatment: Treatment, view: View) -> ScenePlan:
    """Bare, if a person has set a scene of their own."""
    if view.scene and (plan := scene_plan(treatment, view.scene.number)).place == view.scene.place:
        return plan
    return ScenePlan(place="-", goal="-", opening="-")


def is_epilogue(treatment: Treatment, number: int) -> bool:
    return scene_plan(treatment, number) is _AFTERWARDS


def weight(treatment: Treatment, number: int) -> int:
    to_go = len(treatment.scenes) - number
    return FINALE if to_go == 0 and number > 1 else CRUCIAL if to_go == 1 and number > 1 else ORDINARY


def opposition(treatment: Treatment, view: View) -> list[CastMember]:
    """Who the coming scene calls for, with stand-ins for the dead."""
    number = view.scenes_played + 1
    if is_epilogue(treatment, number):
        return []
    dead = {character.name for character in view.characters if character.status == "dead"}
    names = scene_plan(treatment, number).cast
    members = [member for name in names if name not in dead and (member := treatment.member(name))]
    extras = [each for each in stand_ins() if each.name not in dead] or stand_ins()
    return members or [extras[number % len(extras)]]


def stand_ins() -> list[CastMember]:
    return [CastMember.model_validate(row) for row in table("extras.more")]


def member_of(treatment: Treatment, name: str) -> CastMember | None:
    return treatment.member(name) or next((each for each in stand_ins() if each.name == name), None)


def scene_slots(desk: Desk, oracle: Oracle, view: View, *, choose: bool) -> Slots:
    """The lead, and an initiative to bring back: chosen as a scene is set, and the same again for its opening."""
    cards = [card for card in desk.file.cards(desk.writer) if card.kind != "fact" and not card.secret]
    # Nobody brings news of what is in the lead's own hand.
    carried = [stems(gear) for lead in oracle.treatment.leads for gear in lead.gear]

    def fits(card: Card) -> bool:
        return oracle.limits.allow(card.name) and not any(map(stems(card.name).issuperset, carried))

    if choose:
        cards.sort(key=lambda card: (card.owner == DIRECTOR, oracle.when(card.id), not card.pinned))
        waiting = next(filter(fits, cards), None)
        oracle.marks["callback"] = _number(waiting) if waiting and oracle.use(waiting.id) else 0
    callback = oracle.mark("callback")
    card = next((card for card in cards if _number(card) == callback and fits(card)), None)
    lead = next((each for each in view.characters if each.rank == "lead" and each.status != "dead"), None)
    props = scene_plan(oracle.treatment, view.scenes_played + 1).props
    return Slots(lead=lead, props=props, card=card.name if card else "what came before")


def opening(desk: Desk, oracle: Oracle, view: View) -> tuple[str, Lore | None]:
    """The opening shot, and the clue that it hands over if the last scene's were all missed."""
    treatment, number = oracle.treatment, view.scenes_played + 1
    slots, plan = scene_slots(desk, oracle, view, choose=False), scene_plan(treatment, number)
    won, oracle.marks[HEADWAY] = oracle.mark(HEADWAY) >= ENOUGH_TO_WIN, 0
    if treatment.epilogue and is_epilogue(treatment, number):
        return oracle.fill(treatment.epilogue.won if won else treatment.epilogue.lost, slots), None
    parts = [oracle.fill(plan.opening, slots) if oracle.limits.allow(plan.opening) else f"{plan.place}."]
    before = scene_plan(treatment, number - 1).finds if number > 1 else ()
    missed = before[0] if before and oracle.unused(before) == list(before) else None
    if missed:
        parts.insert(0, f"One thing came to light on the way. {oracle.use(missed).fact}\n")
    theirs = any(
        _number(card) == oracle.mark("callback") and card.owner != DIRECTOR for card in desk.file.state.cards.values()
    )
    # Every other scene, so that it stays a surprise.
    if theirs and number % 2 == 0 and "{card}" not in plan.opening:
        parts.append(oracle.tell("callback", slots))
    return " ".join(parts).replace("\n ", "\n"), missed


def _number(card: Card) -> int:
    return int(card.id.removeprefix("k"))
