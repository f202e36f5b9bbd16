"""Correcting names and speakers."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Body
from pydantic import BaseModel

from assistant import Cast
from assistant.host import edits
from assistant.host.types import Doubt, NameTaken
from assistant.web.requests import TheSeat, Words

router = APIRouter(prefix="/api/stories/{story}")


class People(BaseModel):
    names: dict[str, str]
    cast: Cast  # by the speakers' new names


@router.post("/session/speakers")
def name_speakers(seat: TheSeat, source: str, people: People) -> None:
    seat.story.name_speakers(people.names, source, cast=people.cast)


@router.post("/session/speaker")
def set_speaker(seat: TheSeat, source: str, number: Annotated[int, Body()], name: Annotated[str, Body()]) -> None:
    seat.story.set_speaker(number, number, name, source)


@router.post("/spelling")
def rename_everywhere(
    seat: TheSeat,
    old: Words,
    new: Words,
    merge: Annotated[bool, Body()] = False,
    accepted: Annotated[list[str] | None, Body()] = None,
) -> dict[str, Any]:
    """Nothing changes while there is something to ask: a name that is `taken`, or `doubts` with none `accepted` yet."""
    unanswered: list[Doubt] = []

    def review(doubts: Sequence[Doubt]) -> list[Doubt] | None:
        if accepted is None:
            unanswered.extend(doubts)
            return None
        return [each for each in doubts if each.key in accepted]

    try:
        changed, _ = edits.rename(seat, old, new, review, merge=merge)
    except NameTaken as taken:
        return {"taken": taken.question}
    return {"doubts": [each._asdict() for each in unanswered]} if unanswered else {"changed": changed}
