"""Sheets, pools and cards, laid out for the terminal."""

from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

from rich.text import Text

from assistant import View
from assistant.cli.screen import Screen
from assistant.host.types import Card, CharacterView, Meter

if TYPE_CHECKING:
    from assistant.host.asking import Reply
    from assistant.host.types import Hit

_PASSAGES_SHOWN = 3


def meter(each: Meter) -> str:
    return f"{each.label} {each.value}" + (f"/{each.most}" if each.most is not None else "")


def status_line(view: View) -> str:
    """Who is in the scene and how they stand."""
    return "  |  ".join(
        f"{each.name}: {', '.join([*map(meter, each.meters[:2]), *each.conditions])}"
        for each in view.characters
        if each.present and each.status in ("active", "helpless")
    )


def show_view(screen: Screen, view: View) -> None:
    if view.scene:
        screen.say(f"Scene {view.scene.number}: {view.scene.place}", "bold")
        screen.say(f"Goal: {view.scene.goal}")
    for character in view.characters:
        _show_sheet(screen, character)
    screen.say("")
    screen.say(" · ".join([*map(meter, view.pools), *(f"{label}: {note}" for label, note in view.notes.items())]))


def _show_sheet(screen: Screen, character: CharacterView) -> None:
    status = [] if character.status == "active" else [character.status]
    summary = ", ".join([character.title, *map(meter, character.meters), *status])
    screen.out.print(Text.assemble("\n", (character.name, "bold"), f"  {summary}"))
    for heading, traits in groupby(character.traits, lambda trait: trait.heading):
        listed = "; ".join(f"{trait.name} ({trait.rating})" if trait.rating else trait.name for trait in traits)
        screen.say(f"  {heading}: {listed}")
    for condition in character.conditions:
        screen.say(f"  {condition}", "yellow")


def show_cards(screen: Screen, view: View, cards: Sequence[Card]) -> None:
    owners = {seat.id: seat.name for seat in view.seats}
    for card in sorted(cards, key=lambda card: card.pinned):
        flags = {"proposed": card.status == "proposed", "secret": card.secret, "pinned": card.pinned, "key": card.key}
        about = [card.kind, card.voice or owners[card.owner], *(flag for flag, so in flags.items() if so)]
        screen.say(f"{' / '.join([card.name, *card.aliases])} ({', '.join(about)})", "bold")
        for fact in card.facts:
            note = " (no longer so)" if not fact.current else " (proposed)" * (fact.proposed and not flags["proposed"])
            note += " (secret)" * (fact.secret and not card.secret)
            screen.say(f"  {fact.number}. {fact.text}{note}", "" if fact.current else "dim")
    if not cards:
        screen.say("No cards yet. Name a person, place or thing in a description, or use /add_card.")


def show_hits(screen: Screen, hits: "Sequence[Hit]") -> None:
    for hit in hits:
        screen.say(f"{hit.text}  {_citation(hit)}")
    if not hits:
        screen.say("Nothing in the story matches that.")


def show_reply(screen: Screen, reply: "Reply") -> None:
    if reply.answer is None:
        screen.say("No answer was found." + " These are the nearest lines:" * bool(reply.evidence))
    elif reply.quoted:
        screen.say("What the story says that comes closest:")
    else:
        screen.say(reply.answer, "bold green")
    for hit, marked in zip_longest(reply.evidence[:_PASSAGES_SHOWN], reply.marked[:_PASSAGES_SHOWN]):
        passage = Text.assemble("\n", hit.text, "  ", (_citation(hit), "dim"))
        if marked:
            passage.highlight_words([marked], "bold")
        screen.out.print(passage)
    if reply.indexing:
        screen.say("The story is still being indexed, so this went by keywords alone. /index finishes it.", "yellow")


def _citation(hit: "Hit") -> str:
    lines = f"line {hit.first_line}" if hit.first_line == hit.last_line else f"lines {hit.first_line}-{hit.last_line}"
    where = f"{hit.source}, {lines}" if hit.first_line else hit.source
    return f"[{where}{f'; owner: {hit.owner}' if hit.owner else ''}]"
