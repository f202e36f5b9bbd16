"""People's pins, edits and strikes, which are laid over every draft."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from assistant.recap.material import Material
from assistant.recap.pins import Pins, as_said
from assistant.recap.shapes import Draft, Scene, Section, Sentence
from assistant.text import sentences
from memory import line_places, recaps
from memory.story_file import StoryFile
from memory.words import PLAY, Line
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
    read_ids: tuple[int, ...] = ()  # the lines that a small model's draft was written from, if the words began as one
    as_drafted: bool = False  # the words are that draft's, unchanged


def revisions(file: StoryFile, source: str) -> list[Revision]:
    with file.database.read_transaction() as sql:
        return [Revision.model_validate(each) for each in recaps.read(sql, source, "revisions") or ()]


def revise(material: Material, sentence: Sentence, text: str | None, *, struck: bool) -> None:
    file, source = material.file, material.source
    sentence = Sentence(**{name: getattr(sentence, name) for name in Sentence.model_fields})  # It may be a Thread.
    if text is not None and not 0 < len(text := " ".join(text.split())) <= LONGEST_PROSE:
        raise CuecardError(f"Give the sentence 1 to {LONGEST_PROSE:,} characters. To remove it, strike it.")
    with file.editing("the change to the recap") as sql:
        earlier = list(_shown(material, Draft()))
        replaced = [old for old, shown in earlier if _same_moment(shown, sentence)]
        # A thread that is made of a reworded sentence is as secret as that is.
        alike = [old for old, shown in earlier if shown.text == sentence.text]
        edit = next((old for old in (*replaced, *alike) if old.sentence.form == "edited"), None)
        # The sentence may be from a recap that hides an edit of it. Pinning it then leaves that edit standing.
        of_the_edit = edit and (sentence.form == "edited" or edit in alike)
        standing = [edit] if edit in replaced and not of_the_edit and text is None and not struck else []
        new = edit if edit and of_the_edit else _new(material, sentence)
        worded = sentence if text is None else sentence.but(text=text, form="edited")
        kept = worded.but(text="" if struck else worded.text, pinned=True, draft=None, draft_lines=())
        new = new.but(sentence=kept, struck=struck, said=new.said if text is None and not struck else ())
        if struck:
            new = new.but(read_ids=(), as_drafted=False)
        elif text is not None:
            read = _ids(material, sentence.draft_lines) if sentence.draft else new.read_ids
            new = new.but(
                read_ids=read, as_drafted=text == sentence.draft or (new.as_drafted and text == sentence.text)
            )
        others = [each for each in revisions(file, source) if each not in replaced]
        recaps.write(sql, source, "revisions", [each.model_dump() for each in (*others, new, *filter(None, standing))])


class Revised(NamedTuple):
    draft: Draft
    changed: list[Sentence]  # those that people reworded or struck


def revised(draft: Draft, material: Material) -> Revised:
    """A revised sentence goes in the scene that holds its line, or else in the nearest before it."""
    made = list({each.anchor: (revision, each) for revision, each in _shown(material, draft)}.values())

    def untouched(drafted: Iterable[Sentence]) -> list[Sentence]:
        return [each for each in drafted if not any(_same_moment(each, other) for _, other in made)]

    def added(section: Section) -> list[Sentence]:
        return [each for revision, each in made if each.section == section and not revision.struck]

    scenes = draft.scenes
    if added("scene") and not scenes:
        scenes = (Scene(title="Scene 1", first_line=material.lines[0].number, last_line=material.lines[-1].number),)
    summaries = [untouched(scene.summary) for scene in scenes]
    for sentence in added("scene"):
        summary = summaries[max(sum(scene.first_line <= sentence.anchor[0] for scene in scenes) - 1, 0)]
        summary.insert(sum(each.anchor < sentence.anchor for each in summary), sentence)
    opened = [each.but(section="thread") for summary in summaries for each in summary if each.opens_thread]
    struck = {number for revision, each in made if revision.struck and each.section == "scene" for number in each.lines}
    threads = [each for each in draft.threads if each.form != "written" or struck.isdisjoint(each.lines)]
    return Revised(
        draft.but(
            scenes=tuple(scene.but(summary=tuple(summary)) for scene, summary in zip(scenes, summaries, strict=True)),
            digest=(*untouched(draft.digest), *added("digest")),
            threads=tuple(sorted((*untouched((*threads, *opened)), *added("thread")), key=lambda e: e.anchor)),
            runners_up=tuple(untouched(draft.runners_up)),
        ),
        [each for revision, each in made if each.section == "scene" and (revision.struck or each.form == "edited")],
    )


def _same_moment(one: Sentence, other: Sentence) -> bool:
    """A new draft may quote a sentence more or fewer of the same speech."""
    overlap = one.part < other.part + other.size and other.part < one.part + one.size
    quoted = max(one.size, other.size) > 1 and not set(one.lines).isdisjoint(other.lines)
    return one.anchor == other.anchor or (one.section == other.section and overlap and quoted)


def _ids(material: Material, numbers: Sequence[int]) -> tuple[int, ...]:
    return tuple(line.id for line in _lines(material, numbers))


def _lines(material: Material, numbers: Sequence[int]) -> list[Line]:
    by_number = {line.number: line for line in material.lines}
    if not numbers or not by_number.keys() >= set(numbers):
        raise CuecardError("That sentence cites a line that is no longer in the story. Make the recap again.")
    return [by_number[number] for number in numbers]


def _new(material: Material, sentence: Sentence) -> Revision:
    lines = _lines(material, sentence.lines)
    fact, secret = None, False
    if sentence.form == "logged" and material.source == PLAY:
        fact = material.facts.get((lines[0].id, sentence.part))
        secret = fact is not None and fact not in Material(material.file, PLAY, EVERYONE).visible_facts
    elif sentence.form == "logged":
        public = " ".join(line.text for line in material.file.lines(seat=EVERYONE))
        secret = not all(each in public for each in sentences(sentence.text))
    said = as_said(material, lines) if sentence.form == "written" else ()
    return Revision(sentence=sentence, line_ids=tuple(line.id for line in lines), said=said, fact=fact, secret=secret)


def _shown(material: Material, draft: Draft) -> Iterator[tuple[Revision, Sentence]]:
    """Each revision that the reader may see, and its sentence with its lines as they are numbered now."""
    by_id, pins = {line.id: line for line in material.lines}, Pins(material, draft)
    for revision in revisions(material.file, material.source):
        with material.file.database.read_transaction() as sql:
            places = line_places.places(sql, revision.line_ids)
            read = line_places.places(sql, revision.read_ids)
        hidden = any(each.undone or not can_see(material.seat, each.audience) for each in (*places, *read))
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
            yield (
                revision,
                followed.but(
                    pinned=True, **sentence.model_dump(include={"section", "rank", "in_digest", "opens_thread"})
                ),
            )


def _tells_a_secret(material: Material, revision: Revision) -> bool:
    if material.seat == DIRECTOR:
        return False
    fact = revision.fact
    if revision.secret is None and material.source == PLAY:
        fact = material.facts.get((revision.line_ids[0], revision.sentence.part))
    if fact is not None and fact in material.facts.values():
        return fact not in material.visible_facts
    return bool(revision.secret)
