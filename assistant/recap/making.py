"""A session's recap: drafted once for as long as nothing changes, and then revised."""

import json
from collections.abc import Sequence
from importlib.metadata import version

from assistant.context import Context
from assistant.progress import Step
from assistant.recap.drafts import save_draft, saved_draft
from assistant.recap.heard import heard_rolls
from assistant.recap.judging import Judge
from assistant.recap.material import Material
from assistant.recap.revising import revised
from assistant.recap.shapes import Recap, Scene
from assistant.recordings.cast import Cast
from memory import recaps, struck_names
from memory.words import PLAY, Line
from rules_core.errors import CuecardError


def make_recap(context: Context, material: Material) -> Recap:
    models = context.models
    key = json.dumps([version("cuecard"), models.chosen, material.source == PLAY or bool(models.embedder)])
    saved = saved_draft(material, key)
    return _finished(material, _draft(context, material, key) if saved is None else saved)


def recap_as_saved(material: Material) -> Recap | None:
    return None if (saved := saved_draft(material)) is None else _finished(material, saved)


def quick_recap(material: Material) -> Recap:
    """One that is made with no model, and is not kept."""
    if material.source == PLAY:
        return _finished(material, material.played)
    from assistant.recap.recorded import recorded_scenes  # numpy takes a while to import

    scenes, _ = recorded_scenes(material.lines, material.cast, material.earlier, None, lambda _: None)
    return _finished(material, scenes)


def _finished(material: Material, draft: Sequence[Scene]) -> Recap:
    cards, ids = material.cards, {line.id for line in material.lines}
    with material.file.database.read_transaction() as sql:
        is_struck = struck_names.finder(sql, [name for card in cards for name in (card.name, *card.aliases)])
    scenes = [
        Scene.model_validate(recaps.without_names(material.log.correct(scene).model_dump(), number, is_struck))
        for number, scene in enumerate(revised(draft, material), 1)
    ]
    written = [scene.is_written for scene in scenes]
    return Recap(
        source=material.source,
        kind="selected" if not any(written) else "written" if all(written) else "mixed",
        scenes=tuple(scenes),
        # The log has the real rolls.
        rolls=() if material.log.covers_it else tuple(heard_rolls(material.lines, material.cast)),
        proposed_cards=tuple(
            card.name for card in cards if card.status == "proposed" and any(fact.line in ids for fact in card.facts)
        ),
    )


def _draft(context: Context, material: Material, key: str) -> list[Scene]:
    models, lines, cast = context.models, material.lines, material.cast
    chat = context.chat if models.capable else None
    judge = Judge(context, material.source) if models.chosen and not chat else None
    if material.source == PLAY:
        scenes, in_game = list(material.played), lines
    else:
        from assistant.recap.recorded import recorded_scenes  # numpy takes a while to import

        scenes, in_game = recorded_scenes(lines, cast, material.earlier, models.embedder, models.progress, judge)
    if (judge and judge.failed) or (chat and not _write(context, scenes, in_game, cast)):
        key = ""  # so that the next run tries again
    try:
        save_draft(material, key, scenes)
    except CuecardError as error:
        models.progress(Step(f"The recap was not saved. {error}"))
    return scenes


def _write(context: Context, scenes: list[Scene], lines: Sequence[Line], cast: Cast) -> bool:
    """Have the model rewrite each scene in place, and say whether it managed them all."""
    from assistant.models.chat import ModelError
    from assistant.recap.written import write_scene

    chat, whole = context.chat, True
    assert chat is not None
    for at, scene in enumerate(scenes):
        context.models.progress(Step("Writing the scenes", at, len(scenes)))
        within = [line for line in lines if scene.first_line <= line.number <= scene.last_line]
        try:
            scenes[at] = write_scene(chat, scene, within, cast, sum(len(each.text.split()) for each in scene.summary))
        except ModelError as error:
            whole = False
            context.models.progress(Step(f"{error} Scene {at + 1} is told in the table's own sentences."))
    return whole
