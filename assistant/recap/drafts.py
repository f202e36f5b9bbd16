"""Saved drafts. A draft serves only a reader who sees exactly the lines that it was made from."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from typing import Any

from assistant.recap.material import Material
from assistant.recap.shapes import Scene
from assistant.recordings.cast import Cast, speakers_of
from memory import recaps
from memory.words import PLAY
from rules_core.audience import DIRECTOR, EVERYONE


def saved_draft(material: Material, key: str | None = None) -> list[Scene] | None:
    """Given a `key`, only a draft that was made by the same release and models."""
    for draft in _current(material):
        if key is None or draft["key"] == (key if "lines" in draft else _digest([draft["of"], *json.loads(key)])):
            scenes = [Scene.model_validate(each) for each in draft["scenes"]]
            return _over_the_log(material.played, scenes) if material.source == PLAY else scenes
    return None


def save_draft(material: Material, key: str, scenes: Sequence[Scene]) -> None:
    file, lines = material.file, recaps.checksums(material.lines)
    draft = {
        "key": key,
        "lines": lines,
        "cast": material.cast.model_dump(),
        "confirmed": _confirmed(material),
        "secret": _rests_on_secrets(material),
        # The rest of a played recap is read from the log each time.
        "scenes": [
            each.but(present=(), introduced=()).model_dump() if material.source == PLAY else each.model_dump()
            for each in scenes
            if material.source != PLAY or each.is_written
        ],
    }
    with file.database.write_transaction() as sql:
        # A line may have been struck meanwhile, and its words must not come back.
        if set(map(tuple, recaps.checksums(file.lines(material.source)))).issuperset(map(tuple, lines)):
            recaps.write(sql, material.source, "draft" if material.seat == DIRECTOR else "players' draft", draft)


def _current(material: Material) -> Iterator[dict[str, Any]]:
    """The drafts that fit, the players' first. Where both do, the Director and the players read the same one."""
    with material.file.database.read_transaction() as sql:
        drafts = [recaps.read(sql, material.source, kind) for kind in reversed(recaps.DRAFTS)]
    lines = recaps.checksums(material.lines)
    for draft in filter(None, drafts):
        if "lines" not in draft:
            fits = draft.get("of") == _format_1_digest(material)
        else:
            fits = draft["lines"] == lines and _has_the_cast(draft, material)
        if fits and (material.seat == DIRECTOR or not draft.get("secret")):
            yield draft


def _has_the_cast(draft: dict[str, Any], material: Material) -> bool:
    """A guess may drift when a line is struck. Only the parts that a person gave must be the same."""
    then, now = Cast.model_validate(draft.get("cast", material.cast)), material.cast
    given = {*_confirmed(material), *draft.get("confirmed", ())}.intersection(speakers_of(material.lines))
    return all((then.directs(who), then.character(who)) == (now.directs(who), now.character(who)) for who in given)


def _confirmed(material: Material) -> list[str]:
    return list(filter(material.confirmed_cast.knows, speakers_of(material.lines)))


def _rests_on_secrets(material: Material) -> bool:
    """Whether a secret outside its own lines shaped it."""
    if material.seat == EVERYONE or material.source == PLAY:
        return False
    public = Material(material.file, material.source, EVERYONE)
    return (public.earlier, public.confirmed_cast) != (material.earlier, material.confirmed_cast)


def _over_the_log(played: Sequence[Scene], saved: Sequence[Scene]) -> list[Scene]:
    """The log's scenes, in a model's words where it wrote them."""

    def told(scene: Scene) -> Scene:
        same = (each for each in saved if each.first_line <= scene.first_line <= each.last_line and each.is_written)
        return next((scene.but(title=each.title, summary=each.summary) for each in same), scene)

    return list(map(told, played))


def _format_1_digest(material: Material) -> str:
    """A draft that was saved in format 1 has this in place of its lines and cast."""
    file, said = material.file, [(line.id, line.speaker, line.text) for line in material.lines]
    since = file.version if material.source == PLAY else material.log.covers_it and len(file.lines(seat=material.seat))
    return _digest([said, material.cast.model_dump(), since])


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
