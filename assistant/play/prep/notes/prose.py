"""Finding the cast, scenes and clues in paragraphs that have no labels. Only the page's own words are kept."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from pydantic import BaseModel

from assistant.models.budget import estimate
from assistant.models.failures import ModelError
from assistant.play.prep.notes.clocks import clock_in
from assistant.play.prep.notes.entries import describe
from assistant.play.prep.notes.found import Found, Person, Scene, clipped
from assistant.play.prep.notes.outline import Node
from assistant.play.prep.notes.random_tables import table_in
from assistant.progress import Progress, Step
from assistant.text import capitalised, sentences, stems
from memory.secret_labels import secret_starts
from prompts.lexicon import words
from prompts.prep_labels import field_of, wording
from prompts.template import template
from prompts.treatment import Clock, RandomTable

if TYPE_CHECKING:
    from assistant.models.chat import Chat

_CAPITALISED = re.compile(
    r"(?:(?:Mrs?|Ms|Dr|St)\. )?[A-Z][\w-]+(?:['’][A-Z]\w+)?(?: (?:(?:de|van|von|the) )?[A-Z][\w-]+)*"
)
_PRONOUN = re.compile(r"\b(s?he|his|her)\b", re.I)
_LEAST_WORDS = 25  # less prose than this is not worth a call
_PASSAGE_TOKENS = {False: 450, True: 1500}  # by whether the model is capable
_MOST_PASSAGES = {False: 4, True: 12}
_QUOTED = 85  # of 100: how like a stretch of the page the model's words must be
_REWORDED = 0.6  # or else the share of them that one sentence must have
_SAME = 0.6

_stems = lru_cache(maxsize=4096)(stems)


class _Person(BaseModel):
    name: str
    wants: str
    secret: str


class _Scene(BaseModel):
    place: str
    clues: list[str]


class _Clock(BaseModel):
    name: str
    size: int
    filled: int


class _Table(BaseModel):
    name: str
    rows: list[str]


class _Reply(BaseModel):
    people: list[_Person]
    scenes: list[_Scene]


class _FullReply(_Reply):
    clocks: list[_Clock]
    tables: list[_Table]


def read_prose(found: Found, chat: "Chat | None", progress: Progress) -> None:
    """A model reads first, if there is one. The wording of each sentence then fills in what it left."""
    paragraphs = list(found.rest)
    in_scenes = [note for scene in found.scenes for note in scene.notes]
    for sentence in (each for paragraph in (*in_scenes, *paragraphs) for each in sentences(paragraph)):
        if table := table_in(Node(sentence), expected=False, heading=""):
            found.tables.append(table)
        elif clock := clock_in(Node(sentence), expected=False, heading=""):
            found.clocks.append(clock)
    if chat:
        _read_with_model(found, chat, progress)
    for paragraph in paragraphs:
        _read_wording(found, paragraph, None)
    for scene in list(found.scenes):
        for paragraph in scene.paragraphs:
            _read_wording(found, paragraph, scene)


def needs_model(found: Found, *, capable: bool) -> bool:
    """A small model is slow and often wrong, so it reads only where the labels gave no cast or no scenes."""
    lacking = not found.scenes or all(each.is_lead for each in found.people)
    return (capable or lacking) and len(" ".join(_unlabelled(found, capable)).split()) >= _LEAST_WORDS


def _unlabelled(found: Found, capable: bool) -> list[str]:
    scenes = (each for each in found.scenes if capable and each.notes and not each.clues)
    return [*found.rest, *(f"Scene, {each.place}: {' '.join(each.notes)}" for each in scenes)]


def _read_wording(found: Found, paragraph: str, within: Scene | None) -> None:
    """`within` a scene, whose place and clues are known already, it looks only for people."""
    subject = ""
    for sentence in sentences(paragraph):
        if not within and (place := wording("place").search(sentence)):
            name = re.match(
                r"(?:the |an? )?(?:(?!(?:and|where|which|to|with|for|when|in|at|on|is|but)\b)[\w'’-]+ ?){1,4}",
                sentence[place.end() :].lstrip(),
            )
            if (
                name
                and not found.known(name[0].strip())
                and not any(stems(name[0]) & stems(each.place) for each in found.scenes)
            ):
                found.scene(capitalised(name[0].strip()))
        cue = min(
            filter(None, (wording(kind).search(sentence) for kind in ("want", "secret"))),
            key=re.Match.start,
            default=None,
        )
        before = sentence[: cue.start() if cue else len(sentence) // 2]
        named = "" if field_of(Node(sentence).parts()[0]) else _first_name(found, before)
        if not named and cue and not _PRONOUN.search(sentence[: cue.end() + 12]):
            named = _first_name(found, sentence[cue.end() :][:30]) if not before.strip() else ""
            subject = ""
        subject = named or (subject if _PRONOUN.search(sentence) else "")
        if wording("clue").search(sentence):
            if not within and not _is_held(
                sentence, [*found.clues, *(clue for each in found.scenes for clue in each.clues)]
            ):
                here = found.scenes[-1] if found.scenes and _is_about(found.scenes[-1].place, found.rest) else None
                (here.clues if here else found.clues).append(re.sub(r"(?i)^[\w ,]*\bclue\b[\w ,]*: ", "", sentence))
        elif subject and (cue or secret_starts(sentence) == 0):
            describe(said := Person(subject, notes=[""]), sentence)
            if said.wants or found.known(subject) or not within:
                _add(found.person(subject), said.wants, said.secrets)
                if within:
                    within.clues = [each for each in within.clues if each not in said.secrets]
                    within.notes = [each for each in within.notes if each != sentence or not said.secrets]


def _is_about(place: str, paragraphs: list[str]) -> bool:
    return place.casefold() in " ".join(paragraphs).casefold()


def _first_name(found: Found, text: str) -> str:
    for run in _CAPITALISED.finditer(text):
        parts = run[0].split()
        while parts and (
            parts[0].casefold() in words("common")
            or re.fullmatch(r"\w{4,}ly|No\w+|Every\w+|Some\w+|PCs?|NPCs?|[GD]M|Players?", parts[0])
        ):
            parts = parts[1:]
        is_place = re.search(r"\b(in|at|to|from|of|near|into|under|on)( the)? $", text[: run.start()], re.I)
        if parts and not is_place and not re.match(r"['’]s [A-Z]", text[run.end() :]):
            name = " ".join(parts).title() if run[0].isupper() and len(parts) > 1 else " ".join(parts)
            # Any word has a capital at the start of a sentence.
            if found.known(name) or len(parts) > 1 or not any(f" {name.lower()} " in each for each in found.rest):
                return name
    return ""


def _add(person: Person, wants: list[str], secrets: list[str]) -> None:
    person.wants = person.wants or list(filter(None, wants))
    person.secrets += [each for each in secrets if each and not _is_held(each, person.secrets)]


def _is_held(text: str, held: list[str]) -> bool:
    mine = _stems(text)
    return any(len(mine & _stems(each)) >= _SAME * min(len(mine), len(_stems(each))) for each in held)


def _read_with_model(found: Found, chat: "Chat", progress: Progress) -> None:
    passages = list(_passages(_unlabelled(found, chat.capable), _PASSAGE_TOKENS[chat.capable]))
    if len(passages) > (most := _MOST_PASSAGES[chat.capable]):
        progress(Step("The model reads only the first part of this much prose. All of it is kept as notes."))
    for done, passage in enumerate(passages := passages[:most]):
        progress(Step("Reading the notes", done, len(passages)))
        name, schema, limit = ("notes_whole", _FullReply, 1200) if chat.capable else ("notes", _Reply, 450)
        try:
            reply = chat.structured("notes", template(name).messages(passage), schema, max_tokens=limit, temperature=0)
        except ModelError as error:
            progress(Step(f"{error} That part of the notes was read without the model."))
        else:
            _take(found, reply, passage)
    progress(Step("Reading the notes", len(passages), len(passages)))


def _passages(paragraphs: list[str], tokens: int) -> Iterator[str]:
    passage = ""
    for paragraph in paragraphs:
        for piece in [paragraph] if estimate(paragraph) <= tokens else sentences(paragraph):
            if passage and estimate(passage + piece) > tokens:
                yield passage
                passage = ""
            passage += f"{piece}\n"
    yield passage


def _take(found: Found, reply: _Reply, passage: str) -> None:
    for each in reply.people:
        if name := _as_written(each.name, passage):
            _add(found.person(name), [quoted(each.wants, passage).rstrip(".")], [quoted(each.secret, passage)])
    for scene in reply.scenes:
        place = _as_written(scene.place, passage)
        known = next((each for each in found.scenes if stems(each.place) == stems(scene.place)), None)
        held = known.clues if known else found.scene(capitalised(place)).clues if place else found.clues
        for clue in filter(None, (quoted(each, passage) for each in scene.clues)):
            others = [*found.clues, *(clue for each in found.scenes for clue in each.clues)]
            held += [] if _is_held(clue, others) else [clue]
    if isinstance(reply, _FullReply):
        _take_counters(found, reply, passage)


def _take_counters(found: Found, reply: _FullReply, passage: str) -> None:
    for clock in reply.clocks:
        name = quoted(clock.name, passage)
        if name and 0 < clock.size <= 100 and not _is_held(name, [each.name for each in found.clocks]):
            filled = min(max(clock.filled, 0), clock.size)
            found.clocks.append(Clock(name=clipped(name, 200), size=clock.size, filled=filled))
    for table in reply.tables:
        rows = tuple(filter(None, (clipped(quoted(row, passage)) for row in table.rows)))
        if len(rows) > 1 and not _is_held(" ".join(rows), [" ".join(each.rows) for each in found.tables]):
            found.tables.append(RandomTable(name=clipped(quoted(table.name, passage), 200) or "Table", rows=rows))


def _as_written(name: str, passage: str) -> str:
    bare = re.sub(r"(?i)^the ", "", name.strip())
    found = re.search(rf"(?<!\w)(?:the )?{re.escape(bare)}(?!\w)", passage, re.I) if stems(bare) else None
    return found[0] if found and len(bare) < 80 else ""


def quoted(said: str, passage: str) -> str:
    """The page's own words for what a model says is there, or nothing if it is not."""
    from rapidfuzz import fuzz

    mine = stems(said)
    rows = [each for row in passage.splitlines() for each in sentences(row)]
    best = max(rows, key=lambda each: len(mine & stems(each)), default="")
    if not mine or len(mine & stems(best)) < _REWORDED * len(mine):
        return ""
    near = fuzz.partial_ratio_alignment(said.lower(), best.lower(), score_cutoff=_QUOTED)
    if near is None:
        return best
    start = best.rfind(" ", 0, near.dest_start + 1) + 1
    end = at if (at := best.find(" ", near.dest_end - 1)) > 0 else len(best)
    return best[start:end].strip(" ,;")
