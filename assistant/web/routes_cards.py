"""Searching the story's memory, and correcting its words."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from assistant.host import asking, cards, edits
from assistant.host.types import STILL_HELD
from assistant.web.requests import TheSeat, Words

router = APIRouter(prefix="/api/stories/{story}")


@router.get("/cards")
def search(seat: TheSeat, query: str = "", only: str = "all", most: Annotated[int, Query(ge=1)] = 60) -> dict[str, Any]:
    return cards.search(seat, query, only, most)


@router.get("/map")
def card_map(seat: TheSeat, query: str = "") -> dict[str, Any]:
    return cards.card_map(seat, query)


@router.get("/cards/{card}")
def one_card(seat: TheSeat, card: str) -> dict[str, Any]:
    return cards.one_card(seat, card)


@router.post("/cards/{card}")
def edit_card(
    seat: TheSeat,
    card: str,
    was: cards.ShownCard,
    moves: Annotated[list[tuple[str, dict[str, Any]]], Body(alias="edits")],
) -> None:
    cards.edit(seat, card, moves, was)


@router.post("/ask")
def ask(seat: TheSeat, question: Words) -> Any:
    return seat.story.ask(question)


@router.get("/citation")
def citation(seat: TheSeat, source: str, first: int, last: int) -> asking.Citation:
    return asking.citation(seat, source, first, last)


@router.post("/lines/{line}")
def edit_line(seat: TheSeat, line: int, was: Words, text: Words) -> None:
    edits.edit_line(seat, line, text, was)


@router.delete("/lines/{line}")
def strike_line(seat: TheSeat, line: int) -> dict[str, str]:
    edits.strike_line(seat, line)
    return {"notice": STILL_HELD}
