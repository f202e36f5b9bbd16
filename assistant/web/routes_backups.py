"""A story's backups and branches."""

from typing import Annotated

from fastapi import APIRouter, Body

from assistant.at_table import StoryAtTable
from assistant.backups import Backup, Restored
from assistant.web.house import TheHouse, TheSitting

router = APIRouter(prefix="/api/stories/{story}")


@router.get("/backups")
def backups(story: str) -> dict[str, list[Backup]]:
    return {"backups": StoryAtTable.backups(story)}


@router.post("/restore")
def restore(house: TheHouse, story: str, backup: Annotated[str | None, Body(embed=True)] = None) -> Restored:
    return house.restore(story, backup)


@router.post("/branch")
def branch(
    sitting: TheSitting, name: Annotated[str, Body()], scene: Annotated[int | None, Body()] = None
) -> dict[str, str]:
    with sitting.alone(), sitting.story.branch(name, scene, sitting.models) as new:
        return {"name": new.name}
