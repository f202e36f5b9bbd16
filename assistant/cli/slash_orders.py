"""The /orders command."""

from assistant import CuecardError, Story
from assistant.cli.screen import Screen

_WAYS = {"ask": False, "always": True}


def run_orders(story: Story, screen: Screen, typed: str) -> None:
    *kinds, way = typed.casefold().replace("=", " ").split() or [""]
    if way:
        if len(kinds) != 1 or way not in _WAYS:
            raise CuecardError("Give one kind of decision, then ask or always, as in /orders cut always.")
        story.give_order(kinds[0], always=_WAYS[way])
    orders = [order for order in story.orders() if not kinds or order.kind in kinds]
    if screen.as_json:
        screen.json({"type": "orders", "orders": [order.model_dump() for order in orders]})
        return
    for order in orders:
        screen.say(f"  {order.kind:<14}{'always' if order.always else 'ask':<8}{order.default}")
    if not way:
        screen.say("Change one with /orders KIND always, or /orders KIND ask. A death is always asked.", "dim")
