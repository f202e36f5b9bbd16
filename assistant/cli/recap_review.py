"""Going through a recap's moments in the terminal: one key keeps, edits or drops each."""

import sys

import typer

from assistant import Recap
from assistant.cli.screen import Screen
from assistant.host import recaps
from assistant.host.seats import Seat
from assistant.host.types import Sentence

_KEYS = {"k": "keep", "e": "edit", "d": "drop", "s": "skip", "q": "quit"}


def review_moments(screen: Screen, seat: Seat, made: Recap) -> None:
    """Each answer is saved at once, so a review can be left and taken up again."""
    waiting = [each for each in made.digest if not each.pinned]
    for label, moments in (("Moment", waiting), ("Runner-up", made.runners_up)):
        for number, moment in enumerate(moments, 1):
            if label == "Runner-up" and number == 1:
                screen.say("\nThat is the digest. Keep a runner-up to add it, or quit.", "bold")
            screen.say(f"\n{label} {number} of {len(moments)}", "bold cyan")
            if not _review(screen, seat, made.source, moment):
                return


def _review(screen: Screen, seat: Seat, source: str, moment: Sentence) -> bool:
    """Whether to go on."""
    for line in (seat.story.line(number, source) for number in moment.draft_lines if number not in moment.lines):
        screen.say(f"  {line.speaker}: {line.text[-200:]}".replace("  : ", "  "), "dim")
    screen.say(f"Said   {moment.text}")
    if moment.draft:
        screen.say(f"Draft  {moment.draft}", "bold")
    key = _key(screen)
    if key == "k":
        recaps.revise(seat, source, moment, moment.draft)
    elif key == "d":
        recaps.revise(seat, source, moment, strike=True)
    elif key == "e":
        screen.say("Your words, or nothing to keep what was said:", "dim")
        recaps.revise(seat, source, moment, sys.stdin.readline().strip() or None)
    return key != "q"


def _key(screen: Screen) -> str:
    while True:
        screen.say(", ".join(f"[{key}]{word[1:]}" for key, word in _KEYS.items()), "dim")
        typed = typer.getchar() if sys.stdin.isatty() else (sys.stdin.readline() or "q").strip()[:1]
        if typed.casefold() in _KEYS:
            return typed.casefold()
