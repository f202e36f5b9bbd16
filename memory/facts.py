"""Which of a card's facts still stand. The core never reads words, so it cannot know that a fact's line has gone."""

from difflib import SequenceMatcher
from sqlite3 import Connection

from memory import words
from rules_core.audience import Audience, can_see, narrowest
from rules_core.table import Card, Fact, Table

# Shares of the characters that two wordings have in common.
_SAME_STATEMENT = 0.7
_SMALL_CORRECTION = 0.95


def standing(sql: Connection, card: Card) -> Card | None:
    """A card spelt out, or None if nothing is left of it. When a fact falls, the one it replaced is current again."""
    card = words.spell(sql, card)
    facts = [fact for fact in card.facts if fact.text and (fact.line is None or words.is_live(sql, fact.line))]
    if not card.name or (card.status == "proposed" and not facts):
        return None
    facts = [fact.but(audience=audience_of(sql, fact)) for fact in facts]
    return card.keeping(facts).but(aliases=tuple(filter(None, card.aliases)), audience=audience_of(sql, card))


def audience_of(sql: Connection, held: Card | Fact) -> Audience:
    """Its own audience, narrowed by that of every line that it was derived from."""
    return narrowest(held.audience, words.audience_of_lines(sql, held.derived_from))


def _seen_by(seat: str, card: Card | None) -> Card | None:
    if card is None or not card.visible_to(seat):
        return None
    facts = [fact for fact in card.facts if can_see(seat, fact.audience)]
    return card if len(facts) == len(card.facts) else card.keeping(facts)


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
            spelt = (_seen_by(seat, self._spelt(sql, card)) for card in cards.values() if card.visible_to(seat))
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


def cards_resting_on(state: Table, lines: set[int]) -> list[Card]:
    """The cards that cite these lines, or whose audience follows theirs."""
    return [
        card
        for card in state.cards.values()
        if not lines.isdisjoint(card.derived_from)
        or any(fact.line in lines or not lines.isdisjoint(fact.derived_from) for fact in card.facts)
    ]


def follow_rewording(sql: Connection, state: Table, before: words.Line, text: str) -> None:
    """The facts that were only proposed from a line take its new wording. They go if what they said is gone."""
    cited = [fact for card in cards_citing(state, {before.id}) for fact in card.facts if fact.line == before.id]
    # A merged card keeps its own copy of a fact, which stays proposed when the other is confirmed.
    confirmed = words.names_in([fact.text for fact in cited if not fact.proposed])
    for name in words.names_in([fact.text for fact in cited]) - confirmed:
        (fact,) = sql.execute("SELECT text FROM names WHERE id = ?", (name,)).fetchone()
        sql.execute("UPDATE names SET text = ? WHERE id = ?", (_reworded(fact, before, text), name))


def _reworded(fact: str, before: words.Line, text: str) -> str:
    quoted = fact.removeprefix(f"{before.speaker}: ")
    if quoted in text:
        return fact
    if (start := before.text.find(quoted)) < 0:  # a model's own wording, which a small correction leaves true
        return fact if SequenceMatcher(None, before.text, text, autojunk=False).ratio() >= _SMALL_CORRECTION else ""
    end, kept = start + len(quoted), []
    for _, first, last, new_first, new_last in SequenceMatcher(None, before.text, text, autojunk=False).get_opcodes():
        if before.text[first:last] == text[new_first:new_last]:
            kept.append(before.text[max(first, start) : min(last, end)])
        elif start <= first and last <= end:
            kept.append(text[new_first:new_last])
    now = "".join(kept).strip()
    alike = now in text and SequenceMatcher(None, quoted, now, autojunk=False).ratio() >= _SAME_STATEMENT
    return fact.removesuffix(quoted) + now if alike else ""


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
