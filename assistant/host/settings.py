"""A story's limits, style and standing orders."""

from assistant.context import Usage
from assistant.host import play
from assistant.host.seats import Seat
from assistant.limits import Limits, topics_in
from assistant.narrator.style import Length, Style
from assistant.play.orders import Order
from prompts.treatment import Rating
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen


class Settings(Frozen):
    rating: Rating
    excluded: tuple[str, ...]
    orders: list[Order]
    style: Style
    usage: Usage


class Change(Frozen):
    rating: Rating
    excluded: list[str]
    orders: dict[str, bool]
    note: str | None = None
    length: Length | None = None


def settings(seat: Seat) -> Settings:
    story = seat.story
    limits = story.treatment.model_dump(include={"rating", "excluded"})
    return Settings(orders=story.orders(), style=story.style, usage=story.usage, **limits)


def change(seat: Seat, wanted: Change) -> None:
    with seat.open.lock():
        seat.story.set_style(wanted.note, wanted.length)
        seat.story.set_limits(wanted.rating, wanted.excluded)
        for kind, always in wanted.orders.items():
            seat.story.give_order(kind, always=always)
    play.resume_if_idle(seat)


def allow(seat: Seat, topics: str) -> None:
    """Stop excluding some topics."""
    excluded, allowed = topics_in(seat.story.treatment.excluded), {each.casefold() for each in topics_in([topics])}
    if not allowed or not allowed <= {each.casefold() for each in excluded}:
        raise CuecardError(f"Name an excluded topic. They are: {', '.join(excluded) or 'none'}.")
    seat.story.set_limits(excluded=[each for each in excluded if each.casefold() not in allowed])


def premise(seat: Seat) -> str:
    """Without what the limits exclude."""
    treatment = seat.shared.context.treatment
    return Limits(treatment).keep(treatment.premise)
