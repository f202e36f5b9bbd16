"""Recorded and live sessions: adding them, reading them and sharing them."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from assistant.host import adding, listening, sessions
from assistant.web.requests import Sound, TheSeat

router = APIRouter(prefix="/api/stories/{story}")


class Sharing(BaseModel):
    shared: bool
    line: int | None = None  # its id. Without it, the whole session or notes


class Upload(BaseModel):
    batch: str
    files: list[str] = Field(min_length=1)


@router.post("/files")
def add_files(seat: TheSeat, request: adding.JobRequest) -> None:
    adding.add_uploaded(seat, request)


@router.delete("/jobs/{number}")
def dismiss(seat: TheSeat, number: int) -> None:
    adding.dismiss_job(seat, number)


@router.post("/listening")
def listen(seat: TheSeat) -> dict[str, Any]:
    return listening.start(seat)


@router.post("/listening/sound")
def record(seat: TheSeat, take: str, at: int, pausing: bool = False, sound: Sound = b"") -> None:
    listening.record(seat, take, at, sound, pausing=pausing)


@router.post("/listening/mark")
def mark(seat: TheSeat) -> None:
    listening.mark(seat)


@router.post("/listening/end")
def end_session(seat: TheSeat) -> dict[str, str]:
    return {"session": listening.end(seat)}


@router.get("/session")
def session(seat: TheSeat, source: str, players: bool = False) -> dict[str, Any]:
    return sessions.overview(seat, source, players=players)


@router.delete("/session")
def remove_session(seat: TheSeat, source: str) -> None:
    sessions.remove(seat, source)


@router.get("/session/lines")
def lines(seat: TheSeat, source: str, first: Annotated[int, Query(ge=0)], last: int) -> Any:
    return sessions.lines(seat, source, first, last)


@router.post("/session/share")
def share(seat: TheSeat, source: str, sharing: Sharing) -> None:
    sessions.share(seat, source, sharing.line, shared=sharing.shared)


@router.post("/session/attach")
def attach(seat: TheSeat, source: str, upload: Upload) -> None:
    sessions.attach_uploaded(seat, source, upload.batch, upload.files)


@router.get("/session/sound")
def sound(seat: TheSeat, source: str, first: int, last: int) -> Response:
    return Response(sessions.sound(seat, source, first, last), media_type="audio/wav")
