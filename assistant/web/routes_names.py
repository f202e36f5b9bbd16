"""Correcting names and speakers."""

from typing import Annotated

from fastapi import APIRouter, Body
from pydantic import BaseModel

from assistant.scribe.recap.cast import Cast
from assistant.web.house import TheSitting
from assistant.web.routes_play import Words

router = APIRouter(prefix="/api/stories/{story}")


class People(BaseModel):
    names: dict[str, str]
    cast: Cast  # by the speakers' new names


@router.post("/session/speakers")
def name_speakers(sitting: TheSitting, source: str, people: People) -> None:
    with sitting.story.together():
        sitting.story.name_speakers(people.names, source)
        sitting.story.set_cast(people.cast, source)


@router.post("/session/speaker")
def set_speaker(sitting: TheSitting, source: str, number: Annotated[int, Body()], name: Annotated[str, Body()]) -> None:
    sitting.story.set_speaker(number, number, name, source)


@router.post("/spelling")
def rename_everywhere(sitting: TheSitting, old: Words, new: Words) -> dict[str, int]:
    with sitting.alone():
        sitting.asides.clear()
        return {"changed": sitting.story.rename(old, new)}
