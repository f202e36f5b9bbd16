"""Searching the story's memory, and correcting its words."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query
from fastapi.encoders import jsonable_encoder

from assistant.cards.box import Box
from assistant.cards.mentions import key_of
from assistant.erasing import STILL_HELD
from assistant.web import pictures
from assistant.web.house import TheSitting
from assistant.web.routes_play import Words
from assistant.web.sitting import Sitting
from memory.name_matching import same_name
from memory.story_file import StaleMove
from rules_core.errors import CuecardError
from rules_core.table import Card

router = APIRouter(prefix="/api/stories/{story}")

_MOST_HITS = 12
_ON_THE_MAP = 40

_SHOWN: dict[str, Callable[[Card], bool]] = {
    "all": lambda card: True,
    "pinned": lambda card: card.pinned,
    "secret": lambda card: card.secret,
    "proposed": lambda card: card.status == "proposed" or any(fact.proposed for fact in card.facts),
}


@router.get("/cards")
def cards(
    sitting: TheSitting, query: str = "", only: str = "all", most: Annotated[int, Query(ge=1)] = 60
) -> dict[str, Any]:
    """The cards that hold the query's words, or else those near it in meaning, and the lines that are."""
    story, box = sitting.story, sitting.story.box()
    found = sorted(box.cards.values(), key=lambda card: card.pinned)[::-1]
    hits = story.recall(query, _MOST_HITS) if query.strip() else []
    if query.strip():
        worded = sorted((card for card in found if _holds(card, query)), key=lambda card: not _holds(card, query, 0))
        near = [box.cards[hit.card_id] for hit in hits if hit.card_id in box.cards]
        found = list({card.id: card for card in worded or near}.values())
    found = [card for card in found if _SHOWN.get(only, lambda card: card.kind == only)(card)]
    return {
        "cards": [pictures.card(story, box, card) for card in found[:most]],
        "count": len(found),
        "lines": [hit.model_dump(include={"source", "first_line", "text"}) for hit in hits if not hit.card],
    }


@router.get("/map")
def card_map(sitting: TheSitting, query: str = "") -> dict[str, Any]:
    """The best connected cards, or else the card of that name and its neighbours."""
    story, box = sitting.story, sitting.story.box()
    around = next((card.id for card in box.cards.values() if query.strip() and _holds(card, query, 0)), "")
    links = story.links()
    weight = {card.id: 2.0 * card.pinned + 1000 * (card.id == around) for card in reversed(box.cards.values())}
    for link in links:
        for card in link[:2]:
            weight[card] += 1 + link.bond + 100 * (around in link[:2])
    shown = sorted(weight, key=lambda card: -weight[card])[:_ON_THE_MAP]
    return {
        "cards": [pictures.card(story, box, box.cards[card]) for card in shown],
        "count": len(box.cards),
        "links": [link._asdict() for link in links if link.one in shown and link.other in shown],
    }


@router.get("/cards/{card}")
def one_card(sitting: TheSitting, card: str) -> dict[str, Any]:
    box = sitting.story.box()
    shown = _shown(sitting, box, card)
    others = sorted((each for each in box.cards.values() if each.id != card), key=lambda each: key_of(each.name))
    return {"card": shown, "others": [(e.id, e.name) for e in others]}


@router.post("/cards/{card}")
def edit_card(
    sitting: TheSitting,
    card: str,
    was: Annotated[dict[str, Any], Body()],
    edits: Annotated[list[tuple[str, dict[str, Any]]], Body()],
) -> None:
    """Moves on one card, made as one. Play may have gone on meanwhile, so long as the card is as it `was`."""
    with sitting.alone():
        if jsonable_encoder(_shown(sitting, sitting.story.box(), card)) != was:
            raise StaleMove("That card has been changed meanwhile. Open it again, then repeat your edit.")
        _check_names_are_free(sitting.story.box(), card, edits)
        sitting.story.change_card(card, edits)


@router.post("/ask")
def ask(sitting: TheSitting, question: Words) -> Any:
    return sitting.story.ask(question)


@router.post("/lines/{line}")
def edit_line(sitting: TheSitting, line: int, was: Words, text: Annotated[str, Body()]) -> None:
    with sitting.alone():
        if sitting.story.text_of(line) != was:
            raise StaleMove("That line has been changed in another window. Look at it again, then repeat your edit.")
        sitting.story.edit_line(line, text)


@router.delete("/lines/{line}")
def strike_line(sitting: TheSitting, line: int) -> dict[str, str]:
    with sitting.alone():
        sitting.story.strike_line(line)
    return {"notice": STILL_HELD}


def _check_names_are_free(box: Box, card: str, edits: list[tuple[str, dict[str, Any]]]) -> None:
    merged = [values.get("into") for move, values in edits if move == "merge_cards"]
    names = [str(values.get(field, "")) for move, values in edits if move == "edit_card" for field in ("name", "alias")]
    for other in box.cards.values():
        taken = any(same_name(name, known) for name in names for known in (other.name, *other.aliases))
        if taken and other.id not in (card, *merged):
            raise CuecardError(
                f"The card {other.name} already has that name. Choose another, or merge the two under "
                "“Other names and cards”."
            )


def _shown(sitting: Sitting, box: Box, card: str) -> dict[str, Any]:
    if card not in box.cards:
        raise CuecardError("That card is no longer in the story. Choose another.")
    return pictures.card(sitting.story, box, box.cards[card])


def _holds(card: Card, query: str, facts: int | None = None) -> bool:
    """Whether every word of the query begins a word on the card, whatever its accents."""
    words = key_of(" ".join(["on", card.name, *card.aliases, *(fact.text for fact in card.facts[:facts])]))[1:]
    return all(any(word.startswith(wanted) for word in words) for wanted in key_of(query))
