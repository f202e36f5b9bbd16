"""Making and revising a session's recap."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel

from assistant.host import recaps
from assistant.host.types import Sentence
from assistant.web.requests import TheSeat

router = APIRouter(prefix="/api/stories/{story}")


class Revision(BaseModel):
    sentence: Sentence
    text: str | None = None
    strike: bool = False


@router.post("/session/recap")
def make_recap(seat: TheSeat, source: str, speakers: Annotated[int | None, Body(embed=True)] = None) -> None:
    recaps.start(seat, source, speakers)


@router.post("/session/sentence")
def revise(seat: TheSeat, source: str, revision: Revision) -> None:
    recaps.revise(seat, source, revision.sentence, revision.text, strike=revision.strike)


@router.get("/session/digest")
def digest(seat: TheSeat, source: str) -> list[str]:
    return recaps.digest_messages(seat, source)
