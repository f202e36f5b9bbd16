"""Every move that the rules offer, as a slash command of its own name."""

import re
from functools import partial

from assistant import Command, Decision, Story
from assistant.cli.questions import Questions
from assistant.cli.screen import Screen
from assistant.host import play
from assistant.host.seats import Seat
from assistant.host.typed_values import value_of
from assistant.host.types import Choice, Option

_SETTING = re.compile(r"""\s*(\w+)=(?:"([^"]*)"|(\S+))""")


def settings(typed: str) -> tuple[dict[str, str], str]:
    """Leading field=value pairs, and the rest of the line."""
    given = {}
    while found := _SETTING.match(typed):
        given[found[1]] = found[2] or found[3] or ""
        typed = typed[found.end() :]
    return given, typed.strip()


def make_move(seat: Seat, screen: Screen, questions: Questions, name: str, rest: str) -> None:
    story, version = seat.story, seat.story.version
    offers = [each for each in (*story.pending(), *story.actions()) if each.move == name]
    if not offers:
        # The core knows why not, and which rule says so.
        whose = next((each.seat for each in story.pending()), story.seat)
        play.play(seat, Command(seat=whose, move=name), version, screen.show)
        return
    given, text = settings(rest)
    decision = _whose(story, questions, offers, given.pop("as", ""))
    if text:
        words = decision.field("prose") or next((each for each in decision.fields if each.name not in given), None)
        given[words.name if words else "text"] = text
    command = questions.command(decision, given, defaults=questions.auto)
    play.play(seat, command, version, partial(screen.show, typed=text))


def _whose(story: Story, questions: Questions, offers: list[Decision], typed: str) -> Decision:
    """Which character or seat makes a move that is open to several."""
    # Whoever is being asked something is taken to be the one at the keyboard.
    asked = {each.seat for each in story.pending()[:1]}
    if not typed and all(offer.actor is None for offer in offers):
        offers = [offer for offer in offers if offer.seat in asked] or offers
    if len(offers) == 1:
        return offers[0]
    view = story.view()
    seats = {seat.id: seat.name for seat in view.seats}
    several_seats = len({offer.seat for offer in offers}) > 1 and len({offer.actor for offer in offers}) == 1
    labels = [
        view.character(each.actor).name if each.actor and not several_seats else seats[each.seat] for each in offers
    ]
    options = tuple(Option(value=str(number), label=label) for number, label in enumerate(labels, 1))
    who = Choice(name="who", label="Who", options=options)
    if typed:
        return offers[int(value_of(who, typed, {}, [])) - 1]
    command = questions.command(offers[0].but(fields=(who,)), {}, defaults=questions.auto)
    return offers[int(command.values["who"]) - 1]
