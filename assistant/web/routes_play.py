"""Moves. None replies with what happened: every window learns that by watching."""

import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body
from pydantic import BaseModel

from assistant.happenings import PROSE, Happening
from assistant.narrator.style import Length
from assistant.play.oracle import Odds
from assistant.play.prep.extras import sheet_in_words
from assistant.web import pictures
from assistant.web.house import TheSitting
from assistant.web.sitting import Sitting
from memory.story_file import STALE, StaleMove
from prompts.treatment import Rating
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR

router = APIRouter(prefix="/api/stories/{story}")

Version = Annotated[int, Body(embed=True)]
Words = Annotated[str, Body(embed=True)]
Sound = Annotated[bytes, Body(media_type="application/octet-stream")]


class Move(BaseModel):
    """`how` it is made: with these values, read from its text, left to Cuecard, or as a reaction card's answer."""

    version: int
    how: Literal["play", "describe", "delegate", "react"] = "play"
    seat: str
    move: str
    actor: str | None = None
    values: dict[str, Any] = {}
    attack: bool | None = None


@router.post("/move")
def move(sitting: TheSitting, made: Move) -> dict[str, str]:
    """If it is unclear whether a line is an attack, no move is made, and the reply has the question to ask."""
    doubts: list[str] = []

    def make() -> Iterator[Happening]:
        for each in _make(sitting, made):
            if each.type == "doubt":
                doubts.append(each.text)
            else:
                if each.type == "answer":
                    yield Happening(type="question", text=str(made.values.get("text", "")))
                yield each

    sitting.move(made.version, make)
    return {"doubt": "".join(doubts)}


@router.post("/stop")
def stop(sitting: TheSitting) -> None:
    sitting.story.stop()


def _make(sitting: Sitting, made: Move) -> Iterable[Happening]:
    story = sitting.story
    if made.seat not in {seat.id for seat in story.view().seats if not seat.assistant}:
        raise CuecardError("Nobody at the table has that seat. Reload the page.")
    if made.how == "play":
        return story.play(Command(**made.model_dump(exclude={"version", "how", "attack"})), made.version)
    decision = sitting.pending(made.seat, made.move, made.actor)
    if made.how == "delegate":
        return story.delegate(decision, made.version)
    if made.how == "describe":
        return story.describe(
            decision, str(made.values.get("text", "")), made.version, confirm=True, attack=made.attack
        )
    if (card := story.reaction()) is None:
        raise StaleMove(STALE)
    return story.react(card, str(made.values.get("answer")), made.version)


@router.post("/resume")
def resume(sitting: TheSitting) -> None:
    sitting.carry_on()


@router.get("/moves")
def optional_moves(sitting: TheSitting, players: bool = False) -> dict[str, Any]:
    story = sitting.story
    with story.still():
        box = story.box(players=players)
        offered = [each for each in story.actions() if not (players and each.seat == DIRECTOR)]
        return {
            "version": story.version,
            "moves": [pictures.decision(each, box) for each in offered if each.purpose != "card"],
            "leads": pictures.leads(story) if story.view().game else [],
        }


@router.post("/undo")
def undo(sitting: TheSitting, version: Version) -> dict[str, Any]:
    with sitting.alone(version):
        cancelled = sitting.story.undo(version)
    first = next((each for each in cancelled if each.type in PROSE), next(iter(cancelled), None))
    typed = first is not None and first is cancelled[0] and first.type == "description" and first.seat != DIRECTOR
    return {"text": first.text if first else "your last answer", "typed": typed}


@router.post("/again")
def again(sitting: TheSitting, version: Version, note: Words = "") -> None:
    sitting.move(version, lambda: sitting.story.again(note))


@router.post("/fix")
def fix(sitting: TheSitting, version: Version, values: Annotated[dict[str, Any], Body()]) -> None:
    sitting.move(version, lambda: sitting.story.fix(values))


@router.post("/oracle")
def oracle(sitting: TheSitting, question: Words, odds: Annotated[Odds, Body()] = "even") -> None:
    sitting.move(None, lambda: sitting.story.oracle(question, odds))


@router.post("/suggestions")
def suggest(sitting: TheSitting, text: Words = "", result: Annotated[str | None, Body()] = None) -> None:
    """With no text they fit the open roll, or else the last thing that was heard."""
    try:
        sitting.suggestions = sitting.story.suggest(text, result)
    except CuecardError:
        heard = sitting.story.lines(sitting.ear.session.name, last=1) if sitting.ear and not text else []
        if not heard:
            raise
        sitting.suggestions = sitting.story.suggest(heard[0].text, result)
    sitting.revision += 1
    if sitting.story.current(sitting.suggestions[0].version) != sitting.story.version:
        raise StaleMove("The story moved on while those were being written. Ask again.")


@router.post("/take")
def take(sitting: TheSitting, version: Version, text: Words) -> None:
    """Named by its text, since another window may have asked for three more."""
    chosen = next((each for each in sitting.suggestions if each.text == text), None)
    if chosen is None:
        raise StaleMove(STALE)
    sitting.move(version, lambda: sitting.story.take(chosen.but(commands=chosen.commands or chosen.narration)))


@router.post("/extra")
def extra(sitting: TheSitting, text: Words) -> dict[str, Any]:
    proposed = sitting.story.extra(text)
    return {"name": proposed.name, "sheet": sheet_in_words(proposed.sheet), "enrolment": proposed.enrolment}


@router.post("/say")
def say(sitting: TheSitting, sound: Sound = b"") -> dict[str, str]:
    """A spoken line as text. It is no move until the player sends it."""
    from assistant.speech.wav import as_wav

    if len(sound) < 2:
        raise CuecardError("Nothing was recorded. Hold the key for as long as you speak.")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "that line").write_bytes(as_wav(sound))
        return {"text": sitting.story.hear(path)}


@router.get("/settings")
def settings(sitting: TheSitting) -> dict[str, Any]:
    story = sitting.story
    return {
        "orders": story.orders(),
        "style": story.style,
        "usage": story.usage,
        **story.treatment.model_dump(include={"rating", "excluded"}),
    }


@router.post("/settings")
def change_settings(
    sitting: TheSitting,
    rating: Annotated[Rating, Body()],
    excluded: Annotated[list[str], Body()],
    orders: Annotated[dict[str, bool], Body()],
    note: Annotated[str | None, Body()] = None,
    length: Annotated[Length | None, Body()] = None,
) -> None:
    with sitting.alone():
        sitting.story.set_style(note, length)
        sitting.story.set_limits(rating, excluded)
        for kind, always in orders.items():
            sitting.story.give_order(kind, always=always)
    sitting.carry_on()


@router.get("/rules")
def rules(sitting: TheSitting) -> dict[str, Any]:
    return dict(sorted(sitting.story.rules().items(), key=lambda pair: pair[1].title))
