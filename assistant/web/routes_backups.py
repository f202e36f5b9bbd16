"""A story's backups and branches."""

from typing import Annotated

from fastapi import APIRouter, Body

from assistant import Story
from assistant.host import stories
from assistant.host.types import Backup, Restored
from assistant.web.requests import TheHost, TheSeat

router = APIRouter(prefix="/api/stories/{story}")


@router.get("/backups")
def backups(story: str) -> dict[str, list[Backup]]:
    return {"backups": Story.backups(story)}


@router.post("/restore")
def restore(host: TheHost, story: str, backup: Annotated[str | None, Body(embed=True)] = None) -> Restored:
    return host.restore(story, backup)


@router.post("/branch")
def branch(seat: TheSeat, name: Annotated[str, Body()], scene: Annotated[int | None, Body()] = None) -> dict[str, str]:
    return {"name": stories.branch(seat, name, scene)[0]}
