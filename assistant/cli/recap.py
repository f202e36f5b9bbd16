"""The `recap` command."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from assistant.cli.add import add_files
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
from assistant.models.loaded import Models
from assistant.progress import Step
from assistant.scribe.recap.cast import Cast
from assistant.scribe.recap.pins import quotation_of
from assistant.scribe.recap.shapes import Recap, Sentence
from assistant.story import Story
from rules_core.errors import CuecardError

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
    with Models(model, whisper, screen.progress) as models:
        if files:
            listening = listening_from(names, language, speakers, voices)
            session = add_files(models, name, files, listening, parts=len(files) > 1)[-1].source.name
        with Story.open(name, models) as story:
            _settle_cast(story, session, cast, screen, players)
            if reset:
                story.reset_recap(session)
            made = story.recap(session, players=players)
            if pin or edit or strike:
                _revise(story, made, pin or (), edit or (), strike or ())
                made = story.recap(session, players=players)
    screen.end_progress()
    if as_json:
        screen.json(made.model_dump())
    else:
        _show(screen, name, made, rolls)


def _settle_cast(story: Story, session: str | None, given: str, screen: Screen, players: bool) -> None:
    """Asked once, of a person at a terminal. Unattended, the guess is used and not kept."""
    if not given and not story.uncast(session, players=players):
        return
    guess = story.cast(session, players=players)
    if not given:
        parts = [f"{guess.director}=director"] * bool(guess.director) + [f"{who}={as_}" for who, as_ in guess.plays]
        screen.progress(Step(f"Who plays whom, at a guess: {', '.join(parts)}"))
        if screen.as_json or not sys.stdin.isatty():
            screen.progress(Step("Correct that with --cast."))
            return
        given = typer.prompt("Press Enter, or type corrections in that form", default="", show_default=False, err=True)
    # Somebody who speaks only in secret lines keeps the part that they were given.
    guessed = story.uncast(session)
    unseen = [part for part in story.cast(session).plays if part[0] not in guessed and not guess.knows(part[0])]
    story.set_cast(_corrected(guess.but(plays=(*guess.plays, *unseen)), given), session)


def _corrected(guess: Cast, given: str) -> Cast:
    director, plays = guess.director, {who.casefold(): (who, as_) for who, as_ in guess.plays}
    for each in filter(str.strip, given.split(",")):
        who, equals, as_ = (part.strip() for part in each.partition("="))
        if not (who and equals):
            raise CuecardError('Give each part as SPEAKER=CHARACTER, as in --cast "Ann=director, Ben=Osric".')
        if as_.casefold() in ("director", "gm", "dm"):
            plays.setdefault(director.casefold(), (director, ""))
            director = who
        else:
            plays[who.casefold()] = who, as_
            director = "" if who.casefold() == director.casefold() else director
    return Cast(
        director=director, plays=tuple(part for who, part in plays.items() if who not in ("", director.casefold()))
    )


def _revise(story: Story, made: Recap, pins: Sequence[str], edits: Sequence[str], strikes: Sequence[str]) -> None:
    """Every number is looked up before anything changes."""
    changes: list[tuple[Sentence, str | None, bool]] = [(_sentence(story, made, each), None, False) for each in pins]
    for each in edits:
        place, equals, text = each.partition("=")
        if not equals:
            raise CuecardError('Give the new words after the number, as in --edit "2.3=They fled."')
        changes.append((_sentence(story, made, place), text, False))
    changes += [(_sentence(story, made, each, or_line=False), None, True) for each in strikes]
    for sentence, words, struck in changes:
        story.revise_recap(sentence, made.source, text=words, strike=struck)


def _sentence(story: Story, made: Recap, place: str, *, or_line: bool = True) -> Sentence:
    found = _PLACE.fullmatch(place.strip())
    if found and not found[1] and or_line:
        return quotation_of(story.line(int(found[2]), made.source))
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
