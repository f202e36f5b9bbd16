"""How the cards hang together."""

from collections.abc import Sequence
from typing import NamedTuple

from assistant.cards.box import Box
from rules_core.table import Card


class Link(NamedTuple):
    one: str
    other: str
    bond: int  # 0 if the cards only name each other, or came in on the same line


def links_among(box: Box, cards: Sequence[Card]) -> list[Link]:
    wanted = {card.id for card in cards}
    found: dict[tuple[str, ...], int] = {}
    by_line: dict[int, list[str]] = {}
    for card in cards:
        facts = [fact for fact in card.facts if fact.current]
        near = [mention.id for fact in facts for mention in box.card_names.find(fact.text)]
        for line in {fact.line for fact in facts if fact.line}:
            near += by_line.setdefault(line, [])
            by_line[line].append(card.id)
        for other in wanted.intersection([*near, *card.links]) - {card.id}:
            found[tuple(sorted((card.id, other)))] = card.links.get(other, 0)
    return [Link(one, other, bond) for (one, other), bond in sorted(found.items())]
