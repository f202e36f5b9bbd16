"""People's pins, edits and strikes, which are laid over every draft."""

from collections.abc import Iterator, Sequence

from assistant.recap.material import Material
from assistant.recap.pins import Pins, as_said
from assistant.recap.shapes import Scene, Sentence
from memory import line_places, recaps
from memory.story_file import StoryFile
from memory.words import PLAY
from rules_core.audience import DIRECTOR, EVERYONE, can_see
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_PROSE, Frozen


class Revision(Frozen):
    sentence: Sentence
    line_ids: tuple[int, ...]  # a line's number can change or be used again, but its id cannot
    struck: bool = False
    said: tuple[str, ...] = ()  # the lines that a model wrote it from, if it is pinned in the model's words
    fact: tuple[str, int] | None = None  # the card and number of the fact that it tells
    secret: bool | None = None  # whether it told a secret that is not in its lines. Format 1 did not record this


def revisions(file: StoryFile, source: str) -> list[Revision]:
    with file.database.read_transaction() as sql:
        return [Revision.model_validate(each) for each in recaps.read(sql, source, "revisions") or ()]


def revise(material: Material, sentence: Sentence, text: str | None, *, struck: bool) -> None:
    file, source = material.file, material.source
    if text is not None and not 0 < len(text := " ".join(text.split())) <= LONGEST_PROSE:
        raise CuecardError(f"Give the sentence 1 to {LONGEST_PROSE:,} characters. To remove it, strike it.")
    with file.editing("the change to the recap") as sql:
        replaced = [old for old, shown in _shown(material, ()) if shown.anchor == sentence.anchor]
        new = next((old for old in replaced if old.sentence.form == "edited"), None) or _new(material, sentence)
        worded = sentence if text is None else sentence.but(text=text, form="edited")
        kept = worded.but(text="" if struck else worded.text, pinned=True)
        new = new.but(sentence=kept, struck=struck, said=new.said if text is None and not struck else ())
        others = [each for each in revisions(file, source) if each not in replaced]
        recaps.write(sql, source, "revisions", [each.model_dump() for each in (*others, new)])


def revised(scenes: Sequence[Scene], material: Material) -> list[Scene]:
    """A revised sentence goes in the scene that holds its line, or else in the nearest before it."""
    made = {sentence.anchor: (revision, sentence) for revision, sentence in _shown(material, scenes)}
    added = [sentence for revision, sentence in made.values() if not revision.struck]
    if added and not scenes:
        scenes = [Scene(title="Scene 1", first_line=material.lines[0].number, last_line=material.lines[-1].number)]
    summaries = [[each for each in scene.summary if each.anchor not in made] for scene in scenes]
    for sentence in added:
        summary = summaries[max(sum(scene.first_line <= sentence.anchor[0] for scene in scenes) - 1, 0)]
        summary.insert(sum(each.anchor < sentence.anchor for each in summary), sentence)
    return [scene.but(summary=tuple(summary)) for scene, summary in zip(scenes, summaries, strict=True)]


def _new(material: Material, sentence: Sentence) -> Revision:
    by_number = {line.number: line for line in material.lines}
    lines = [by_number[number] for number in sentence.lines if number in by_number]
    if not lines or len(lines) < len(sentence.lines):
        raise CuecardError("That sentence cites a line that is no longer in the story. Make the recap again.")
    fact, secret = None, False
    if sentence.form == "logged" and material.source == PLAY:
        fact = material.facts.get((lines[0].id, sentence.part))
        secret = fact is not None and fact not in Material(material.file, PLAY, EVERYONE).visible_facts
    elif sentence.form == "logged":
        secret = not any(sentence.text in line.text for line in material.file.lines(seat=EVERYONE))
    said = as_said(material, lines) if sentence.form == "written" else ()
    return Revision(sentence=sentence, line_ids=tuple(line.id for line in lines), said=said, fact=fact, secret=secret)


def _shown(material: Material, draft: Sequence[Scene]) -> Iterator[tuple[Revision, Sentence]]:
    """Each revision that the reader may see, and its sentence with its lines as they are numbered now."""
    by_id, pins = {line.id: line for line in material.lines}, Pins(material, draft)
    for revision in revisions(material.file, material.source):
        with material.file.database.read_transaction() as sql:
            places = line_places.places(sql, revision.line_ids)
        hidden = any(each.undone or not can_see(material.seat, each.audience) for each in places)
        if not places or hidden or _tells_a_secret(material, revision):
            continue
        lines = [by_id[id_] for id_ in revision.line_ids if id_ in by_id]
        sentence = revision.sentence.but(
            lines=tuple(line.number for line in lines),
            start=lines[0].start if lines else None,
            place=None if revision.line_ids[0] in by_id else places[0].number,
        )
        if revision.struck or sentence.form == "edited":
            yield revision, sentence
        elif len(lines) == len(places) and (followed := pins.follow(sentence, lines, revision.said)):
            yield revision, followed.but(pinned=True)


def _tells_a_secret(material: Material, revision: Revision) -> bool:
    if material.seat == DIRECTOR:
        return False
    fact = revision.fact
    if revision.secret is None and material.source == PLAY:
        fact = material.facts.get((revision.line_ids[0], revision.sentence.part))
    if fact is not None and fact in material.facts.values():
        return fact not in material.visible_facts
    return bool(revision.secret)
