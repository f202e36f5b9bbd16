"""Adding files to a story, as a session or as notes."""

import math
import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from assistant.cards.box import Box
from assistant.cards.gleaning import UNGLEANED
from assistant.director.desk import Desk
from assistant.progress import Progress, Step
from assistant.scribe.readers import read_file
from assistant.scribe.voices import enrol, known_voices, remember_voices
from assistant.speech.lines import Gap, SpokenLine
from assistant.speech.listening import Listening
from assistant.speech.parts import Part, digest_of
from assistant.speech.session import Session, nothing_heard
from assistant.speech.voices import label_speakers, voiceprint_of
from memory import corrections
from memory.sources import RESERVED, NewLine, Source
from memory.story_file import StoryFile
from memory.words import Line, plain
from rules_core.audience import EVERYONE, only
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR

_LONGEST_NAME_WORDS = 4


class Added(NamedTuple):
    source: Source
    new: bool  # False if the story had these lines already
    replaced: bool = False  # whether older notes of this name made way
    doubtful: Sequence[Line] = ()

    @property
    def gaps(self) -> list[Gap]:
        return [Gap(**gap) for gap in self.source.origin.get("gaps", ())]


def add_notes(file: StoryFile, path: Path, *, secret: bool) -> Added:
    lines = read_file(path, "notes")
    # Of the lines, not the bytes, so that saving a file again with other line ends makes nothing new.
    digest = digest_of([line[:2] for line in lines])
    stem = stem_of(path)
    with file.database.writing():
        notes = [source for source in file.sources() if source.kind == "notes"]
        old = next((each for each in notes if each.origin.get("stem") == stem), None)
        same = next((each for each in notes if each.digest == digest), None)
        if same and old in (None, same):
            return _again(file, same, secret)
        if old:
            file.remove_source(old.name)
        name = old.name if old else free_name(stem, file.sources())
        secret = secret or bool(old and old.secret)
        source = file.add_source(name, "notes", digest, lines, secret=secret, origin={"stem": stem, UNGLEANED: True})
        return Added(source, new=True, replaced=old is not None)


def add_session(desk: Desk, paths: Sequence[Path], listening: Listening, *, secret: bool) -> Added:
    """A session that the story has is not transcribed again. The story is free for others until the lines are ready."""
    file, progress = desk.file, desk.models.progress
    listening.check()
    session = Session(paths)
    same = _holding(file, session.parts)
    for name, sample in listening.voices.items():
        enrol(file, name, voiceprint_of(sample, progress))
    if same:
        if listening.speakers or listening.voices:
            _label_late(file, same, session.parts, listening.speakers, progress)
        return _again(file, same, secret)
    renamed, names = names_to_hear(desk, listening.names, secret=secret)
    heard = session.transcribe(
        desk.models, replace(listening, names=names), known_voices(file), corrections.corrector(renamed)
    )
    if not heard.lines:
        session.finish()
        raise nothing_heard(paths)
    lines = [NewLine(line.speaker or "", line.text, line.start, line.end, line.doubtful) for line in heard.lines]
    origin = {
        "stem": stem_of(paths[0]),
        UNGLEANED: True,
        "language": listening.language,
        "parts": [part_origin(part, offset) for part, offset in zip(session.parts, heard.offsets, strict=True)],
        "gaps": [asdict(gap) for gap in heard.gaps],
    }
    digests = [part.digest for part in session.parts]
    with file.database.writing():
        if same := _holding(file, session.parts):
            added = _again(file, same, secret)
        else:
            name = free_name(stem_of(paths[0]), file.sources())
            digest = digest_of(digests) if len(digests) > 1 else digests[0]
            source = file.add_source(name, "session", digest, lines, secret=secret, origin=origin)
            if heard.prints:
                remember_voices(file, name, heard.prints)
            added = Added(source, new=True, doubtful=[line for line in file.lines(name) if line.doubtful])
    session.finish()
    return added


def stem_of(path: Path) -> str:
    stem = path.resolve().name if path.is_dir() else path.stem
    return " ".join(plain(unicodedata.normalize("NFC", stem)).split()) or "untitled"


def _again(file: StoryFile, source: Source, secret: bool) -> Added:
    """Adding again can make a source secret, but never reveals one."""
    if secret and not source.secret:
        file.set_source_audience(source.name, only())
    doubtful = [line for line in file.lines(source.name) if line.doubtful]
    return Added(source.but(audience=only()) if secret else source, new=False, doubtful=doubtful)


def _label_late(file: StoryFile, source: Source, parts: Sequence[Part], count: int | None, progress: Progress) -> None:
    """For those who forgot --speakers. A line that has a speaker keeps it, and no line is split."""
    placed = {part["digest"]: part for part in source.origin.get("parts", ())}
    changed = 0
    for part in parts:
        if not (part.shared_track and part.digest in placed):
            continue
        offset = placed[part.digest]["offset"]
        until = min((each["offset"] for each in placed.values() if each["offset"] > offset), default=math.inf)
        # With a line's id for its text, there is no sentence at which to split it.
        spoken = [
            SpokenLine(None, str(line.id), line.start - offset, line.end - offset)
            for line in file.lines(source.name)
            if not line.speaker and line.start is not None and line.end is not None and offset <= line.start < until
        ]
        labelled, prints = label_speakers(
            part.shared_track, spoken, count=count, known=known_voices(file), progress=progress
        )
        with file.database.writing():
            changed += file.relabel_lines({int(line.text): line.speaker for line in labelled if line.speaker})
            remember_voices(file, source.name, prints)
    progress(Step(f"Found speakers for {changed:,} unlabelled lines of {source.name}."))


def _holding(file: StoryFile, parts: Sequence[Part]) -> Source | None:
    """The session that has all of these parts."""
    for source in file.sources():
        held = {source.digest, *(part["digest"] for part in source.origin.get("parts", ()))}
        found = [part for part in parts if part.digest in held and source.kind == "session"]
        if len(found) == len(parts):
            return source
        if found:
            raise CuecardError(f"The story has {found[0].path.name!r} already, in {source.name}. Leave that part out.")
    return None


def names_to_hear(desk: Desk, given: Sequence[str], *, secret: bool) -> tuple[dict[str, str], list[str]]:
    """The renames to repeat, and the names to listen for. A secret name could be misheard into a public line."""
    box = Box(desk, DIRECTOR if secret else EVERYONE)
    newest_first = list(box.cards.values())[::-1]
    cards = sorted(newest_first, key=lambda card: (not card.pinned, card.status == "proposed"))
    own = [each.name for each in box.characters.values()]
    own += [name for card in cards for name in (card.name, *card.aliases)]
    own = [
        name for name in own if not name.islower() and len(name.split()) <= _LONGEST_NAME_WORDS and "'s " not in name
    ]
    hidden = {card.name for card in desk.file.cards(DIRECTOR) if card.id not in box.cards} - {*own, *given}
    with desk.file.database.reading() as sql:
        # An old name that is in use again is no mishearing.
        renamed = {old: new for old, new in corrections.read(sql).items() if old not in given and new not in hidden}
    renamed = {old: new for old, new in renamed.items() if old not in own}
    return renamed, list(dict.fromkeys([*given, *reversed(renamed.values()), *own]))


def part_origin(part: Part, offset: float) -> dict[str, Any]:
    """A line's moment is `start - offset` seconds into every track of the last part that begins by then."""
    tracks = [{"path": str(track.path.expanduser().resolve()), "member": track.member} for track in part.tracks]
    return {"digest": part.digest, "offset": offset, "seconds": round(part.seconds, 2), "tracks": tracks}


def free_name(stem: str, sources: list[Source]) -> str:
    taken = {*RESERVED, *(source.name.casefold() for source in sources)}
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)
