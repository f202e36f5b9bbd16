"""Reviewing a story before it begins. The page chooses a draft's key, so that it can ask how a slow call is going."""

from typing import Annotated

from fastapi import APIRouter, Body, Path
from pydantic import BaseModel

from assistant import CuecardError
from assistant.host import drafts
from assistant.host.seats import OWNER
from assistant.host.types import Rating
from assistant.web.requests import TheHost, TheSeat

router = APIRouter(prefix="/api")

Key = Annotated[str, Path(max_length=40)]


class Source(BaseModel):
    premise: str | None = None
    lead: str = ""
    rating: Rating | None = None
    batch: str = ""  # of notes
    sequel_to: str = ""


@router.post("/drafts/{key}")
def write(host: TheHost, key: Key, source: Source) -> drafts.DraftStatus:
    if source.batch:
        return drafts.from_uploads(host, key, source.batch)
    if source.sequel_to:
        return drafts.hold(host, key, drafts.new_sequel(host.seat(source.sequel_to, OWNER), source.premise))
    if (draft := drafts.new(host, None, source.premise, source.rating, lead=source.lead.strip())) is None:
        raise CuecardError("There is nothing to make a story from. Give a premise or notes.")
    return drafts.hold(host, key, draft)


@router.get("/drafts/{key}")
def status(host: TheHost, key: Key) -> drafts.DraftStatus:
    return drafts.status(host, key)


@router.post("/drafts/{key}/edit")
def edit(host: TheHost, key: Key, part: Annotated[str, Body()], text: Annotated[str, Body()]) -> drafts.DraftStatus:
    return drafts.change(host, key, lambda draft: draft.edit(part, text))


@router.post("/drafts/{key}/reroll")
def reroll(host: TheHost, key: Key, part: Annotated[str, Body(embed=True)] = "") -> drafts.DraftStatus:
    """One part, or else all of them."""
    return drafts.change(host, key, lambda draft: draft.reroll(part) if part else draft.write())


@router.delete("/drafts/{key}")
def discard(host: TheHost, key: Key) -> None:
    drafts.discard(host, key)


@router.post("/stories/{story}/sequel")
def sequel(host: TheHost, seat: TheSeat, name: Annotated[str, Body()], draft: Annotated[str, Body()]) -> dict[str, str]:
    with drafts.used_up(host, draft) as reviewed:
        return {"name": drafts.create_sequel(host, seat, name, reviewed).story.name}
