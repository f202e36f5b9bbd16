"""Which of a card's facts still stand. The core never reads words, so it cannot know that a fact's line has gone."""

from sqlite3 import Connection

from memory import words
from rules_core.table import Card, Table


def standing(sql: Connection, card: Card) -> Card | None:
    """A card spelt out, or None if nothing is left of it. When a fact falls, the one it replaced is current again."""
    card = words.spell(sql, card)
    facts = [fact for fact in card.facts if fact.text and (fact.line is None or words.is_live(sql, fact.line))]
    if not card.name or (card.status == "proposed" and not facts):
        return None
    return card.keeping(facts).but(aliases=tuple(filter(None, card.aliases)))


class Standing:
    """Cards as `standing` last gave them, so that a turn spells only those that it has changed."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Card, Card | None]] = {}
        self._by_seat: dict[str, tuple[dict[str, Card], list[Card]]] = {}
        self._era: object = None

    def of(self, sql: Connection, cards: dict[str, Card], seat: str, era: object) -> list[Card]:
        """Those that a seat may see."""
        if era != self._era:
            self._known, self._by_seat, self._era = {}, {}, era
        if seat not in self._by_seat or self._by_seat[seat][0] is not cards:
            spelt = (self._spelt(sql, card) for card in cards.values() if card.visible_to(seat))
            self._by_seat[seat] = cards, [card for card in spelt if card is not None]
        return list(self._by_seat[seat][1])

    def forget(self) -> None:
        """Call when words change, or lines come or go."""
        self._era = None

    def _spelt(self, sql: Connection, card: Card) -> Card | None:
        known = self._known.get(card.id)
        if known is None or known[0] is not card:
            known = self._known[card.id] = card, standing(sql, card)
        return known[1]


def cards_citing(state: Table, lines: set[int]) -> list[Card]:
    return [card for card in state.cards.values() if any(fact.line in lines for fact in card.facts)]


def drop_proposed(sql: Connection, state: Table, lines: set[int]) -> None:
    cited = [fact for card in cards_citing(state, lines) for fact in card.facts if fact.line in lines]
    # A merged card keeps its own copy of a fact, which stays proposed when the other is confirmed.
    confirmed = words.names_in([fact.text for fact in cited if not fact.proposed])
    words.blank_names(sql, words.names_in([fact.text for fact in cited]) - confirmed)


def follow_speakers(sql: Connection, state: Table, formerly: dict[int, str]) -> None:
    """A fact that quotes one of these lines under its former speaker's name takes the present one."""
    for card in cards_citing(state, set(formerly)):
        for fact in card.facts:
            if fact.line in formerly and (line := words.read_line(sql, fact.line)):
                text, label = words.spell(sql, fact.text), f"{formerly[line.id]}: "
                if text.startswith(label):
                    quoted = f"{line.speaker}: {text.removeprefix(label)}"
                    for name in words.names_in(fact.text):
                        sql.execute("UPDATE names SET text = ? WHERE id = ?", (quoted, name))
