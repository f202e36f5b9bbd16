"""Suggested outcomes, extras and the Director's prep."""

from typing import Annotated, Any

from fastapi import APIRouter, Body

from assistant.host import directing, play
from assistant.web.requests import TheSeat, Version, Words

router = APIRouter(prefix="/api/stories/{story}")

Number = Annotated[int, Body(embed=True)]


@router.post("/suggestions")
def suggest(seat: TheSeat, text: Words = "", result: Annotated[str | None, Body()] = None) -> None:
    directing.suggest(seat, text, result)


@router.post("/take")
def take(seat: TheSeat, version: Version, text: Words) -> None:
    directing.take(seat, text, version)


@router.post("/extra")
def extra(seat: TheSeat, text: Words) -> dict[str, Any]:
    proposed, sheet = directing.extra(seat, text)
    entrance = {"enters": proposed.enters, "cost": proposed.cost, "enrolment": proposed.enrolment}
    return {"name": proposed.name, "notes": proposed.notes, "sheet": sheet, **entrance}


@router.post("/extra/add")
def add_extra(seat: TheSeat, name: Words) -> None:
    directing.add_extra(seat, name)


@router.post("/prep/scene")
def start_scene(seat: TheSeat, version: Version, number: Number) -> None:
    directing.start_scene(seat, number, version)


@router.post("/prep/enter")
def bring_in(seat: TheSeat, version: Version, name: Words) -> None:
    directing.bring_in(seat, name, version)


@router.post("/prep/reveal")
def reveal(seat: TheSeat, clue: Words, words: Words = "") -> None:
    directing.reveal(seat, clue, words)


@router.post("/prep/clock")
def add_clock(seat: TheSeat, name: Words, size: Number) -> None:
    directing.add_clock(seat, name, size)


@router.post("/prep/tick")
def tick(seat: TheSeat, number: Number, by: Number) -> None:
    directing.tick(seat, number, by)


@router.post("/prep/roll")
def roll(seat: TheSeat, what: Annotated[int | str, Body(embed=True)]) -> None:
    directing.roll(seat, what)


@router.post("/reading")
def read_line(
    seat: TheSeat, version: Version, whose: Words, move: Words, text: Words, actor: Annotated[str | None, Body()] = None
) -> dict[str, Any]:
    read = directing.read_line(seat, play.pending_decision(seat, whose, move, actor), text, version)
    return {"read_as": read.read_as, "first": read.first, "decision": read.decision, "values": read.command.values}


@router.post("/reading/play")
def play_as_read(seat: TheSeat, text: Words, changes: Annotated[dict[str, Any], Body()]) -> None:
    directing.play_as_read(seat, text, changes)
