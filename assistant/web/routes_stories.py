"""Listing, starting, renaming, deleting and importing stories."""

from contextlib import ExitStack
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from pydantic import BaseModel

from assistant import CuecardError, Story
from assistant.host import adding, drafts, forms, stories, uploads
from assistant.host.types import Rating
from assistant.web.guard import LARGEST_UPLOAD_GB
from assistant.web.remedies import WORDING
from assistant.web.requests import TheHost, TheSeat, Words

router = APIRouter(prefix="/api")


class Upload(BaseModel):
    batch: str
    file: str


class Setup(stories.Setup):
    own_treatment: Upload | None = None
    draft: str | None = None  # the key of one that has been reviewed

    def reviewed(self, host: TheHost, held: ExitStack) -> drafts.Draft | None:
        return held.enter_context(drafts.used_up(host, self.draft)) if self.draft else None

    def with_own_file(self, held: ExitStack) -> stories.Setup:
        """A page names a bundled treatment or uploads one. It cannot give a path."""
        if self.treatment not in (None, *(each["name"] for each in stories.treatments())):
            raise CuecardError("There is no such treatment. Choose one from the list, or load a file.")
        own = self.own_treatment and held.enter_context(uploads.used_once(**self.own_treatment.model_dump()))
        return self.but(treatment=str(own) if own else self.treatment)


@router.get("/stories")
def catalogue() -> dict[str, Any]:
    return {
        "stories": stories.listed(WORDING),
        "games": stories.GAME_TITLES,
        "treatments": stories.treatments(),
        "largest_upload": LARGEST_UPLOAD_GB * 10**9,
    }


@router.post("/stories")
def create(
    host: TheHost,
    name: Annotated[str, Body()],
    setup: Setup | None = None,
    rating: Annotated[Rating | None, Body()] = None,
    seed: Annotated[int | None, Body()] = None,
) -> dict[str, str]:
    """With no `setup`, the story is for recordings and has no game yet."""
    with ExitStack() as held:
        seat = stories.create(
            host,
            name,
            setup and setup.with_own_file(held),
            seed=seed,
            rating=rating,
            draft=setup.reviewed(host, held) if setup else None,
        )
    return {"name": seat.story.name}


@router.post("/stories/{story}/game")
def choose_game(host: TheHost, seat: TheSeat, setup: Annotated[Setup, Body(embed=True)]) -> None:
    with ExitStack() as held:
        stories.start_game(seat, setup.with_own_file(held), setup.reviewed(host, held))


@router.post("/stories/{story}/lead")
def draft_lead(seat: TheSeat, sentence: Words) -> forms.LeadChoice:
    return forms.draft_lead(seat, sentence)


@router.post("/stories/{story}/notes")
def add_folder(seat: TheSeat, batch: Annotated[str, Body()], secret: Annotated[bool, Body()] = False) -> int:
    return adding.add_uploaded_folder(seat, batch, secret=secret)


@router.post("/stories/{story}/name")
def rename(host: TheHost, story: str, name: Annotated[str, Body(embed=True)]) -> None:
    host.rename(story, name)


@router.delete("/stories/{story}")
def delete(host: TheHost, story: str) -> None:
    host.delete(story)


@router.post("/imports")
def restore(upload: Upload, name: Annotated[str, Body()] = "") -> dict[str, str]:
    with uploads.used_once(upload.batch, upload.file) as path, Story.restore(path, name or None) as story:
        return {"name": story.name}


@router.put("/uploads/{batch}")
async def upload(request: Request, batch: str, name: str, within: str = "") -> Upload:
    size = int(request.headers.get("content-length", 0))
    return Upload(batch=batch, file=await uploads.save(batch, name, size, request.stream(), within))


@router.post("/sheets")
def read_sheet(upload: Upload) -> dict[str, Any]:
    with uploads.used_once(upload.batch, upload.file) as path:
        return forms.read_sheet(path)
