"""A Keystone story as a seat sees it. Sheets are open to the whole table."""

from rules_core.keystone.sheets import PARTS
from rules_core.keystone.state import Actor, Keystone
from rules_core.views import CharacterView, Meter, SceneView, Trait, View


def view(state: Keystone, seat: str) -> View:
    scene = None
    if state.scene:
        scene = SceneView(
            number=state.scene_number,
            goal=state.scene.goal,
            place=state.scene.place,
            ending=state.scene.ending,
            round=state.ciak.number if state.ciak else 0,
        )
    present = {actor.id for actor in state.cast}
    return View(
        game=state.game,
        seat=seat,
        seats=tuple(state.seats.values()),
        scenes_played=state.scene_number - (scene is not None),
        scene=scene,
        characters=tuple(_character(actor, actor.id in present) for actor in state.actors.values()),
    )


def _character(actor: Actor, present: bool) -> CharacterView:
    sheet = actor.sheet
    if sheet.fixed_pool is None:
        meters = [Meter(label="Fiction Dice", value=actor.fiction_dice), Meter(label="Stress", value=actor.stress)]
    else:
        meters = [Meter(label="Dice", value=sheet.fixed_pool)]
    bonus = "+1d10" if sheet.stars else ""
    traits = (
        *(Trait(heading="Aptitudes", name=each.name, rating=bonus, about=each.covers) for each in sheet.aptitudes),
        *(Trait(heading="Backstory", name=each.fact, rating=each.age or "") for each in sheet.backstory),
        *(Trait(heading="Items", name=item) for item in sheet.items),
    )
    return CharacterView(
        id=actor.id,
        name=actor.name,
        seat=actor.seat,
        rank=PARTS[sheet.role].rank,
        title=PARTS[sheet.role].title,
        count=sheet.count,
        present=present,
        meters=tuple(meters),
        traits=traits,
    )
