"""Reviewing a story before it begins: one from a premise, from notes, or a sequel."""

import re
import sys

from rich.text import Text as Styled

from assistant import CuecardError
from assistant.cli.screen import Screen
from assistant.host.drafts import Draft, Part

_CHANGE = re.compile(r"(\d{1,5})[.:]?\s*(.*)")


def review(draft: Draft, screen: Screen, *, auto: bool, directs: bool) -> None:
    """Write the draft and show it. Only a person at a terminal is asked: a script's next line is its first move."""
    draft.write()
    screen.end_progress()
    if screen.as_json:
        shown = [each.model_dump(include={"group", "label", "text"}) for each in _parts(draft, secrets=directs)]
        screen.json({"type": "draft", "text": draft.summary(), "parts": shown})
        return
    secrets = directs
    _show(draft, screen, secrets=secrets)
    while not auto and sys.stdin.isatty():
        screen.say(_help(draft, secrets=secrets), "dim")
        try:
            typed = input("> ").strip()
        except EOFError:
            raise CuecardError("The story was not begun, and nothing was saved.") from None
        if not typed:
            return
        try:
            secrets = secrets or typed.casefold() == "show"
            _obey(draft, typed, _parts(draft, secrets=secrets))
            screen.end_progress()
            _show(draft, screen, secrets=secrets)
        except CuecardError as error:
            screen.error(error)


def _parts(draft: Draft, *, secrets: bool) -> list[Part]:
    return [each for each in draft.parts() if secrets or not each.secret]


def _show(draft: Draft, screen: Screen, *, secrets: bool) -> None:
    group = ""
    screen.say("")
    for number, part in enumerate(_parts(draft, secrets=secrets), 1):
        if part.group != group:
            screen.say(group := part.group, "bold")
        start = f"{number:>3}. " if part.can_edit else " " * 5
        screen.out.print(Styled.assemble((start, "cyan"), (f"{part.label}: ", "dim"), part.text))
    screen.say(f"\n{draft.summary()}\n" if draft.summary() else "")


def _help(draft: Draft, *, secrets: bool) -> str:
    ways = ["Enter begins the story.", "A number and new words change a part."]
    if any(each.can_reroll for each in draft.parts()):
        ways.append('A number alone has it written again, and "again" redoes them all.')
    if draft.files:
        ways.append("A number and a dash leave it out." if secrets else '"show" lists the prep, secrets and all.')
    return " ".join(ways)


def _obey(draft: Draft, typed: str, parts: list[Part]) -> None:
    change = _CHANGE.fullmatch(typed)
    if typed.casefold() == "again":
        draft.write()
    elif change and 0 < int(change[1]) <= len(parts):
        key = parts[int(change[1]) - 1].key
        if change[2]:
            draft.edit(key, "" if change[2] == "-" else change[2])
        else:
            draft.reroll(key)
    elif typed.casefold() != "show":
        raise CuecardError(f"Begin with a number from 1 to {len(parts)}, or press Enter to begin the story.")
