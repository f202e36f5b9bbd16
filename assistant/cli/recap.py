"""The `recap` command."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from assistant import CuecardError, Recap
from assistant.cli.opening import start_host
from assistant.cli.options import (
    FILES_HELP,
    AsJson,
    Language,
    Model,
    Names,
    NewStoryName,
    Speakers,
    Voices,
    Whisper,
    listening_from,
)
from assistant.cli.screen import Screen
from assistant.host import recaps
from assistant.host.adding import add_files
from assistant.host.seats import OWNER, Seat
from assistant.host.types import Sentence, Step

_KINDS = {
    "selected": "These are the table's own sentences, selected and trimmed.",
    "written": "A model wrote this account from the lines that it cites.",
    "mixed": "A model wrote some scenes. The others are the table's own sentences.",
}
_PLACE = re.compile(r"(?:([0-9]{1,6})\.)?([0-9]{1,9})")

Places = list[str] | None


def recap(
    name: NewStoryName,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]", help=f"One session. {FILES_HELP}")] = None,
    session: Annotated[str | None, typer.Option(help="An earlier session's name, or play.")] = None,
    players: Annotated[
        bool, typer.Option("--players/--secrets", help="Leave out the Director's secrets, or not.")
    ] = True,
    cast: Annotated[str, typer.Option(help='Who plays whom, as in "Ann=director, Ben=Osric".')] = "",
    pin: Annotated[Places, typer.Option(help="Keep a sentence, such as 2.3, or add a line, such as 140.")] = None,
    edit: Annotated[Places, typer.Option(help='Reword a sentence, as in "2.3=They fled."')] = None,
    strike: Annotated[Places, typer.Option(help="Take a sentence out of the recap.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Forget every pin, edit and strike.")] = False,
    rolls: Annotated[bool, typer.Option("--rolls", help="List the rolls that were heard.")] = False,
    names: Names = "",
    language: Language = "en",
    speakers: Speakers = None,
    voices: Voices = None,
    model: Model = None,
    whisper: Whisper = None,
    as_json: AsJson = False,
) -> None:
    """Sum up the last session scene by scene, adding FILE first if it is given."""
    screen = Screen(as_json)
    if files and session:
        raise CuecardError("Give either a file or --session, not both.")
    with start_host(screen, model, whisper) as host:
        if files:
            listening = listening_from(names, language, speakers, voices)
            session = add_files(host, name, files, listening, parts=len(files) > 1)[-1].source.name
        seat = host.seat(name, OWNER)
        _settle_cast(seat, session, cast, screen, players)
        if reset:
            seat.story.reset_recap(session)
        made = seat.story.recap(session, players=players)
        if pin or edit or strike:
            _revise(seat, made, pin or (), edit or (), strike or ())
            made = seat.story.recap(session, players=players)
    screen.end_progress()
    if as_json:
        screen.json(made.model_dump())
    else:
        _show(screen, name, made, rolls)


def _settle_cast(seat: Seat, session: str | None, given: str, screen: Screen, players: bool) -> None:
    """Asked once, of a person at a terminal. Unattended, the guess is used and not kept."""
    if not given and not seat.story.uncast(session, players=players):
        return
    guess = seat.story.cast(session, players=players)
    if not given:
        parts = [f"{guess.director}=director"] * bool(guess.director) + [f"{who}={as_}" for who, as_ in guess.plays]
        screen.progress(Step(f"Who plays whom, at a guess: {', '.join(parts)}"))
        if screen.as_json or not sys.stdin.isatty():
            screen.progress(Step("Correct that with --cast."))
            return
        given = typer.prompt("Press Enter, or type corrections in that form", default="", show_default=False, err=True)
    recaps.confirm_cast(seat, session, [_part(each) for each in given.split(",") if each.strip()], players=players)


def _part(typed: str) -> tuple[str, str]:
    who, equals, as_ = (part.strip() for part in typed.partition("="))
    if not (who and equals):
        raise CuecardError('Give each part as SPEAKER=CHARACTER, as in --cast "Ann=director, Ben=Osric".')
    return who, as_


def _revise(seat: Seat, made: Recap, pins: Sequence[str], edits: Sequence[str], strikes: Sequence[str]) -> None:
    """Every number is looked up before anything changes."""
    changes: list[tuple[Sentence, str | None, bool]] = [(_sentence(seat, made, each), None, False) for each in pins]
    for each in edits:
        place, equals, text = each.partition("=")
        if not equals:
            raise CuecardError('Give the new words after the number, as in --edit "2.3=They fled."')
        changes.append((_sentence(seat, made, place), text, False))
    changes += [(_sentence(seat, made, each, or_line=False), None, True) for each in strikes]
    for sentence, words, struck in changes:
        recaps.revise(seat, made.source, sentence, words, strike=struck)


def _sentence(seat: Seat, made: Recap, place: str, *, or_line: bool = True) -> Sentence:
    found = _PLACE.fullmatch(place.strip())
    if found and not found[1] and or_line:
        return recaps.quotation(seat, made.source, int(found[2]))
    numbered = {(at, n): each for at, scene in enumerate(made.scenes, 1) for n, each in enumerate(scene.summary, 1)}
    if not found or (key := (int(found[1] or 0), int(found[2]))) not in numbered:
        raise CuecardError(f"The recap has no sentence {place[:20]!r}. Give the number that it shows, such as 1.2.")
    return numbered[key]


def _show(screen: Screen, story: str, made: Recap, rolls: bool) -> None:
    screen.say(f"Recap of {made.source}", "bold")
    screen.say(
        _KINDS[made.kind] if made.scenes else "No play was found in it. Check that this is the right session.", "dim"
    )
    for at, scene in enumerate(made.scenes, 1):
        screen.say(
            f"\n{at}. {scene.title}  [{_cited(range(scene.first_line, scene.last_line + 1), scene.start)}]", "bold cyan"
        )
        for label, listed in (("With", scene.present), ("New", scene.introduced)):
            if listed:
                screen.say(f"{label}: {', '.join(listed)}", "dim")
        for number, each in enumerate(scene.summary, 1):
            screen.say(f"{at}.{number}{'*' * each.pinned} {each.text}  [{_cited(each.lines, each.start)}]")
    if made.proposed_cards:
        screen.say(
            f"\nProposed cards, to review with `cuecard do {story} cards`: {', '.join(made.proposed_cards)}", "dim"
        )
    if made.rolls:
        screen.say(
            f"\nRolls heard, and not applied: {len(made.rolls)}.{'' if rolls else ' --rolls lists them.'}", "dim"
        )
    for roll in made.rolls if rolls else ():
        screen.say(f"{roll.who}, {roll.check}: {roll.total}  [{_cited(roll.lines, None)}]")


def _cited(lines: Sequence[int], start: float | None) -> str:
    if not lines:
        return "its lines were erased"
    unbroken = len(lines) > 1 and lines[-1] - lines[0] == len(lines) - 1
    cited = f"{lines[0]}-{lines[-1]}" if unbroken else ", ".join(map(str, lines))
    moment = "" if start is None else f", {int(start) // 3600}:{int(start) // 60 % 60:02}:{int(start) % 60:02}"
    return f"line{'s' * (len(lines) > 1)} {cited}{moment}"
