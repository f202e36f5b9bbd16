"""Suggested outcomes and extras."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from assistant.host import directing
from assistant.web.requests import TheSeat, Version, Words

router = APIRouter(prefix="/api/stories/{story}")


@router.post("/suggestions")
def suggest(seat: TheSeat, text: Words = "", result: Annotated[str | None, Body()] = None) -> None:
    directing.suggest(seat, text, result)


@router.post("/take")
def take(seat: TheSeat, version: Version, text: Words) -> None:
    directing.take(seat, text, version)


@router.post("/extra")
def extra(seat: TheSeat, text: Words) -> dict[str, Any]:
    proposed, sheet = directing.extra(seat, text)
    return {"name": proposed.name, "sheet": sheet, "enrolment": proposed.enrolment}
