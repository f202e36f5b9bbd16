"""The tips that teach a game."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from assistant.host import play, tips
from assistant.web.requests import TheSeat, Words

router = APIRouter(prefix="/api/stories/{story}")


@router.post("/tips/due")
def due(seat: TheSeat, whose: Words, move: Words, actor: Annotated[str | None, Body()] = None) -> list[dict[str, Any]]:
    return [each._asdict() for each in tips.due(seat, play.pending_decision(seat, whose, move, actor))]


@router.get("/tips")
def are_on(seat: TheSeat) -> bool:
    return tips.are_on(seat)


@router.post("/tips")
def turn(seat: TheSeat, on: Annotated[bool, Body(embed=True)]) -> None:
    tips.turn(seat, on=on)
