"""The `exchanges` command."""

import textwrap
from typing import Annotated, Any

import typer

from assistant.cli.opening import opened
from assistant.cli.options import (
    AsJson,
    StoryName,
)
from assistant.cli.screen import Screen


def exchanges(
    name: StoryName,
    last: Annotated[int, typer.Option(min=1, max=1_000_000, metavar="N", help="How many of the last 300.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Show what the model was sent and what it replied, with token counts. This can spoil the plot."""
    screen = Screen(as_json)
    with opened(name, screen) as seat:
        found = seat.story.exchanges(last)
    if as_json:
        screen.json({"exchanges": found})
        return
    if not found:
        screen.say(f"No model has been called in {name}.")
    for exchange in found:
        _show(screen, exchange)


def _show(screen: Screen, exchange: dict[str, Any]) -> None:
    counts = f"{exchange['prompt_tokens']} tokens in, {exchange['reply_tokens']} out"
    counts += " (estimated)" if exchange.get("estimated") else ""
    screen.say(f"{exchange['purpose']} · {exchange['model']} · {counts} · {exchange['seconds']:.1f} s", "bold cyan")
    for role, text in exchange["messages"]:
        screen.say(_labelled(role, text), "dim")
    screen.say(_labelled("reply", exchange["reply"] or "(nothing)"))
    if exchange["error"]:
        screen.say(_labelled("error", exchange["error"]), "yellow")
    screen.say("")


def _labelled(label: str, text: str) -> str:
    # A server's reply could hold terminal escapes.
    shown = "".join(each if each.isprintable() or each == "\n" else " " for each in text)
    return f"  {label:<11}{textwrap.indent(shown, ' ' * 13).lstrip()}"
