"""How the cards hang together."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from assistant.cards.known import KnownCards

_CLOSEST = 2  # of the cards that the story names beside one


class Link(NamedTuple):
    one: str
    other: str
    bond: int  # 0 if the cards are only named together


def links_of(known_cards: KnownCards, said: Iterable[str]) -> list[Link]:
    """Bonds, cards that name each other, and each card's closest company in what was `said`."""
    found: dict[tuple[str, ...], int] = dict.fromkeys(_company(known_cards, said), 0)
    for card in known_cards.cards.values():
        named = [
            mention.id for fact in card.facts if fact.current for mention in known_cards.card_names.find(fact.text)
        ]
        for other in known_cards.cards.keys() & {*named, *card.links} - {card.id}:
            found[tuple(sorted((card.id, other)))] = card.links.get(other, 0)
    return [Link(one, other, bond) for (one, other), bond in sorted(found.items())]


def _company(known_cards: KnownCards, said: Iterable[str]) -> list[tuple[str, ...]]:
    together: Counter[tuple[str, ...]] = Counter()
    for text in said:
        together.update(combinations(sorted({mention.id for mention in known_cards.card_names.find(text)}), 2))
    strings: Counter[str] = Counter()
    kept = []
    for pair, _ in together.most_common():
        if min(strings[card] for card in pair) < _CLOSEST:
            strings.update(pair)
            kept.append(pair)
    return kept
