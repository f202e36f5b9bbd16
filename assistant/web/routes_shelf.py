"""The shelf of stories: starting, renaming, deleting and importing them."""

from contextlib import ExitStack
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel

from assistant.at_table import StoryAtTable
from assistant.shelf import read_toml, story_path
from assistant.web import uploads
from assistant.web.guard import LARGEST_UPLOAD_GB
from assistant.web.house import TheHouse, TheSitting
from prompts.treatment import Rating, bundled_treatments
from rules_core.errors import CuecardError
from rules_core.games import GAMES

router = APIRouter(prefix="/api")


class Upload(BaseModel):
    batch: str
    file: str


class Setup(BaseModel):
    game: str | None = None
    treatment: str | None = None
    own_treatment: Upload | None = None
    premise: str | None = None
    director: Literal["assistant", "human"] = "assistant"
    dice: Literal["seeded", "table"] = "seeded"
    writers: list[str] = []

    def arguments(self, held: ExitStack) -> dict[str, Any]:
        if self.treatment not in (None, *bundled_treatments()):
            raise CuecardError("There is no such treatment. Choose one from the list, or load a file.")
        own = self.own_treatment and held.enter_context(uploads.used_once(**self.own_treatment.model_dump()))
        given = self.model_dump(include={"game", "premise", "director", "dice"})
        return {**given, "treatment": str(own) if own else self.treatment, "writers": self.writers or ["You"]}


@router.get("/stories")
def stories(house: TheHouse) -> dict[str, Any]:
    shown = {"title", "premise", "game", "genre", "rating"}
    return {
        "stories": house.stories(),
        "games": {game.name: game.title for game in GAMES.values()},
        "treatments": [{"name": name, **each.model_dump(include=shown)} for name, each in bundled_treatments().items()],
        "largest_upload": LARGEST_UPLOAD_GB * 10**9,
    }


@router.post("/stories")
def create(
    house: TheHouse,
    name: Annotated[str, Body()],
    setup: Setup | None = None,
    rating: Annotated[Rating | None, Body()] = None,
    seed: Annotated[int | None, Body()] = None,
) -> dict[str, str]:
    """With no `setup`, the story is for recordings and has no game yet."""
    if StoryAtTable.exists(name):
        raise CuecardError(f"There is already a story called {name}. Choose another name.")
    with ExitStack() as held:
        if setup is None:
            held.enter_context(StoryAtTable.open_or_start(name, house.models))
        else:
            story = held.enter_context(StoryAtTable.create(name, house.models, seed=seed, **setup.arguments(held)))
            story.set_limits(rating)
    return {"name": story_path(name).stem}


@router.post("/stories/{story}/game")
def choose_game(sitting: TheSitting, setup: Annotated[Setup, Body(embed=True)]) -> None:
    with ExitStack() as held, sitting.alone():
        sitting.story.choose_game(**setup.arguments(held))
    sitting.carry_on()


@router.post("/stories/{story}/name")
def rename(house: TheHouse, story: str, name: Annotated[str, Body(embed=True)]) -> None:
    house.rename(story, name)


@router.delete("/stories/{story}")
def delete(house: TheHouse, story: str) -> None:
    house.delete(story)


@router.post("/imports")
def restore(upload: Upload, name: Annotated[str, Body()] = "") -> dict[str, str]:
    with uploads.used_once(upload.batch, upload.file) as path, StoryAtTable.restore(path, name or None) as story:
        return {"name": story.name}


@router.put("/uploads/{batch}")
async def upload(request: Request, batch: str, name: str) -> Upload:
    size = int(request.headers.get("content-length", 0))
    return Upload(batch=batch, file=await uploads.save(batch, name, size, request.stream()))


@router.post("/sheets")
def read_sheet(upload: Upload) -> dict[str, Any]:
    with uploads.used_once(upload.batch, upload.file) as path:
        return read_toml(path)
