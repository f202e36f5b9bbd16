"""A session's recap: drafted once for as long as nothing changes, and then revised."""

import hashlib
import json
from collections.abc import Sequence
from importlib.metadata import version

from assistant.director.desk import Desk
from assistant.progress import Step
from assistant.scribe.recap.cast import Cast
from assistant.scribe.recap.casting import cast_of
from assistant.scribe.recap.heard import heard_rolls
from assistant.scribe.recap.judging import Judge
from assistant.scribe.recap.logged import Log
from assistant.scribe.recap.played import played_scenes
from assistant.scribe.recap.revising import revised, revisions
from assistant.scribe.recap.secrets import without_secrets
from assistant.scribe.recap.shapes import Recap, Scene
from memory import recaps
from memory.words import PLAY, Line
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR


class NotDrafted(Exception):
    """The recap would have to be worked out, and the caller would not wait."""


def make_recap(desk: Desk, source: str, *, players: bool, wait: bool = True) -> Recap:
    file = desk.file
    lines = [line for line in file.lines(source) if not (players and line.secret)]
    if not lines:
        hidden = "That session is secret, so it has no players' version. Leave out --players."
        raise CuecardError(
            hidden if file.lines(source, last=1) else "There is nothing to recap yet. Play, or add a session."
        )
    cast, cards, ids = (
        Cast() if source == PLAY else cast_of(file, source),
        file.cards(DIRECTOR),
        {line.id for line in lines},
    )
    scenes = revised(_draft(desk, source, lines, cast, players, wait), revisions(file, source), ids)
    rolls = list(heard_rolls(lines, cast))
    if source != PLAY and Log(file.lines(), lines).covers_it:
        rolls = []  # the log has the real ones
    written = [any(each.form == "written" for each in scene.summary) for scene in scenes]
    recap = Recap(
        source=source,
        kind="selected" if not any(written) else "written" if all(written) else "mixed",
        scenes=tuple(scenes),
        rolls=tuple(rolls),
        proposed_cards=tuple(
            card.name for card in cards if card.status == "proposed" and any(fact.line in ids for fact in card.facts)
        ),
    )
    return without_secrets(recap, cards) if players else recap


def _draft(desk: Desk, source: str, lines: Sequence[Line], cast: Cast, players: bool, wait: bool) -> list[Scene]:
    file, models = desk.file, desk.models
    played = [line for line in file.lines() if not (players and line.secret)]
    said = [(line.id, line.speaker, line.text) for line in lines]
    since = file.version if source == PLAY else Log(played, lines).covers_it and len(played)
    of = _digest([said, cast.model_dump(), since])
    kind: recaps.Kind = "players' draft" if players and source == PLAY else "draft"
    with file.database.reading() as sql:
        kept = recaps.read(sql, source, kind) or {}
    if not wait:
        if kept.get("of") != of:
            raise NotDrafted
        return [Scene.model_validate(each) for each in kept["scenes"]]
    key = _digest([of, version("cuecard"), models.chosen, source == PLAY or bool(models.embedder)])
    if kept.get("key") == key:
        return [Scene.model_validate(each) for each in kept["scenes"]]
    chat = desk.chat if models.capable else None
    judge = Judge(desk, source) if models.chosen and not chat else None
    if source == PLAY:
        entries = [each for each in file.script() if not (players and each.secret)]
        scenes, in_game = played_scenes(entries, lines, file.cards(desk.writer if players else DIRECTOR)), list(lines)
    else:
        from assistant.scribe.recap.recorded import recorded_scenes  # numpy takes a while to import

        earlier = [line.text for each in file.sources() for line in file.lines(each.name) if line.id < lines[0].id]
        scenes, in_game = recorded_scenes(lines, cast, " ".join(earlier), models.embedder, models.progress, judge)
        scenes = list(map(Log(played, lines).correct, scenes))
    if (judge and judge.failed) or (chat and not _write(desk, scenes, in_game, cast)):
        key = ""  # so that the next run tries again
    draft = {"key": key, "of": of, "scenes": [each.model_dump() for each in scenes]}
    try:
        with file.database.writing() as sql:
            # A line may have been struck meanwhile, and its words must not come back.
            if {(line.id, line.speaker, line.text) for line in file.lines(source)}.issuperset(said):
                recaps.write(sql, source, kind, draft)
    except CuecardError as error:
        models.progress(Step(f"The recap was not saved. {error}"))
    return scenes


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def _write(desk: Desk, scenes: list[Scene], lines: Sequence[Line], cast: Cast) -> bool:
    """Have the model rewrite each scene in place, and say whether it managed them all."""
    from assistant.models.chat import ModelError
    from assistant.scribe.recap.written import write_scene

    chat, whole = desk.chat, True
    assert chat is not None
    for at, scene in enumerate(scenes):
        desk.models.progress(Step("Writing the scenes", at, len(scenes)))
        within = [line for line in lines if scene.first_line <= line.number <= scene.last_line]
        try:
            scenes[at] = write_scene(chat, scene, within, cast, sum(len(each.text.split()) for each in scene.summary))
        except ModelError as error:
            whole = False
            desk.models.progress(Step(f"{error} Scene {at + 1} is told in the table's own sentences."))
    return whole
