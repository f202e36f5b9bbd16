"""Recorded and live sessions: adding them, reading them, and revising their recaps."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any
from uuid import uuid4

from fastapi import APIRouter, Body, Query, Response
from pydantic import BaseModel, Field

from assistant.private_files import make_private_folder
from assistant.scribe.recap.shapes import Sentence
from assistant.shelf import media_folder
from assistant.web import pictures, uploads
from assistant.web.chores import Chore
from assistant.web.house import TheHouse, TheSitting
from assistant.web.routes_play import Sound
from memory.words import PLAY
from rules_core.errors import CuecardError

router = APIRouter(prefix="/api/stories/{story}")

_MOST_LINES = 500


class Revision(BaseModel):
    sentence: Sentence
    text: str | None = None
    strike: bool = False


class Sharing(BaseModel):
    shared: bool
    line: int | None = None  # its id. Without it, the whole session or notes


class Upload(BaseModel):
    batch: str
    files: list[str] = Field(min_length=1)


@router.post("/files")
def add_files(house: TheHouse, sitting: TheSitting, chore: Chore) -> None:
    house.jobs.add_files(sitting.story, chore)


@router.delete("/jobs/{number}")
def dismiss(house: TheHouse, sitting: TheSitting, number: int) -> None:
    for job in house.jobs.of(sitting.story):
        if job.id == number:
            house.jobs.dismiss(job)


@router.post("/listening")
def listen(sitting: TheSitting) -> dict[str, Any]:
    return sitting.listen().hand_over()


@router.post("/listening/sound")
def record(sitting: TheSitting, take: str, at: int, pausing: bool = False, sound: Sound = b"") -> None:
    if sitting.ear is None:
        raise CuecardError("That session has ended. Press Listen to start another.")
    sitting.ear.record(take, at, sound, pausing=pausing)


@router.post("/listening/end")
def end_session(house: TheHouse, sitting: TheSitting) -> dict[str, str]:
    if (ear := sitting.ear) is None:
        raise CuecardError("That session has already ended. Find it under Recordings.")
    said = ear.finish()
    sitting.ear = None
    sitting.revision += 1
    if not said:
        raise CuecardError("No speech was heard, so no session was kept. Check the microphone, and listen again.")
    house.jobs.start(sitting.story, Chore(session=ear.session.name))
    return {"session": ear.session.name}


@router.get("/session")
def session(sitting: TheSitting, source: str, players: bool = False) -> dict[str, Any]:
    """With `players`, the recap is the one that the players would be given."""
    story, box = sitting.story, sitting.story.box()
    lines, recorded = story.lines(source), source != PLAY and story.source(source).kind == "session"
    recordings = story.recordings(source) if recorded else []
    ids = {line.id for line in lines}
    proposed = [card for card in box.cards.values() if any(fact.proposed and fact.line in ids for fact in card.facts)]
    return {
        "recap": story.saved_recap(source, players=players) if lines and (recorded or source == PLAY) else None,
        "last_line": lines[-1].number if lines else 0,
        "speakers": [each._asdict() for each in story.speakers(source)] if recorded else [],
        "unlabelled": recorded and any(not line.speaker for line in lines),
        "cast": story.cast(source) if recorded else None,
        "guessed": recorded and bool(story.uncast(source)),
        "sound": bool(recordings),
        "moved": [path.name for path in recordings if not path.exists()],
        "secret": source != PLAY and story.source(source).secret,
        "secret_lines": len(story.secret_lines(source)),
        "proposed": [pictures.card(story, box, card) for card in proposed],
    }


@router.delete("/session")
def remove_session(house: TheHouse, sitting: TheSitting, source: str) -> None:
    if any(job.active for job in house.jobs.of(sitting.story)) or (sitting.ear and sitting.ear.session.name == source):
        raise CuecardError("Cuecard is still working on this story's recordings. Wait, or stop that first.")
    with sitting.alone():
        sitting.story.remove_session(source)


@router.get("/session/lines")
def lines(sitting: TheSitting, source: str, first: Annotated[int, Query(ge=0)], last: int) -> Any:
    marked = sitting.story.secret_lines(source)
    wanted = [line for line in sitting.story.lines(source) if first <= line.number <= last][:_MOST_LINES]
    return [line.model_dump() | {"marked": line.id in marked} for line in wanted]


@router.post("/session/share")
def share(sitting: TheSitting, source: str, sharing: Sharing) -> None:
    with sitting.alone():
        if sharing.line is None:
            sitting.story.share(source, shared=sharing.shared)
        else:
            sitting.story.share_line(sharing.line, shared=sharing.shared)


@router.post("/session/attach")
def attach(sitting: TheSitting, source: str, upload: Upload) -> None:
    """The files are a session's tracks, or else each is one of its parts. The story keeps those that it can play."""
    story, arrived = sitting.story, uploads.batch_folder(upload.batch)
    names = [uploads.uploaded(upload.batch, name).name for name in upload.files]
    make_private_folder(media_folder(story.path))
    folder = Path(shutil.move(arrived, media_folder(story.path) / uuid4().hex))
    try:
        try:
            story.attach_sound(source, folder)
        except CuecardError:
            for name in names:
                story.attach_sound(source, folder / name)
    finally:
        for path in set(folder.iterdir()) - set(story.recordings()):
            path.unlink()
        with suppress(OSError):
            folder.rmdir()


@router.get("/session/sound")
def sound(sitting: TheSitting, source: str, first: int, last: int) -> Response:
    return Response(sitting.story.moment(source, first, last), media_type="audio/wav")


@router.post("/session/recap")
def make_recap(
    house: TheHouse, sitting: TheSitting, source: str, speakers: Annotated[int | None, Body(embed=True)] = None
) -> None:
    """Given the number of `speakers`, their voices are told apart first."""
    house.jobs.start(sitting.story, Chore(session=source, speakers=speakers))


@router.post("/session/sentence")
def revise(sitting: TheSitting, source: str, revision: Revision) -> None:
    sitting.story.revise_recap(revision.sentence, source, text=revision.text, strike=revision.strike)
