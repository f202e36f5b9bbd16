"""What every story has, whatever its game: seats, index cards and a count of rolls."""

from collections.abc import Collection, Sequence
from typing import Literal, Self

from pydantic import Field

from rules_core.audience import DIRECTOR as DIRECTOR
from rules_core.audience import PUBLIC, Audience, can_see
from rules_core.frozen import Frozen
from rules_core.results import Result

CardKind = Literal["person", "place", "thing", "fact"]
Topic = Literal["none", "whereabouts", "holder", "life", "eyes", "hair", "age", "colour"]


class Seat(Frozen):
    id: str
    name: str
    assistant: bool = False


class _Restricted(Frozen):
    """The core does not know who may see a line. The story file narrows `audience` by the lines in `derived_from`."""

    audience: Audience = PUBLIC
    derived_from: tuple[int, ...] = ()

    @property
    def secret(self) -> bool:
        return bool(self.audience)


class Fact(_Restricted):
    text: str
    line: int | None = None  # the id of the line that established it
    number: int = 0  # its place on its card, from 1
    topic: Topic = "none"  # of the facts on one topic, only the latest is current
    current: bool = True
    proposed: bool = False


class Card(_Restricted):
    """An initiative. Its owner has the final say on it."""

    id: str
    name: str
    kind: CardKind
    owner: str
    status: Literal["proposed", "confirmed", "struck"] = "confirmed"
    key: bool = False  # a key initiative or a Keystone
    facts: tuple[Fact, ...] = ()
    links: dict[str, int] = Field(default_factory=dict)  # card id to the strength of the bond
    aliases: tuple[str, ...] = ()
    pinned: bool = False
    voice: str = ""  # who introduced it, if they have no seat, as in a recorded session
    merged_into: str = ""  # the id of the card that took its name and facts

    def keeping(self, facts: Sequence[Fact]) -> Self:
        """This card with only these facts, of which the latest on each topic is the current one."""
        latest = {fact.topic: fact for fact in facts}
        settled = (fact if fact.topic == "none" else fact.but(current=latest[fact.topic] is fact) for fact in facts)
        return self.but(facts=tuple(settled))

    def adding(self, facts: Sequence[Fact]) -> Self:
        numbered = [fact.but(number=number) for number, fact in enumerate(facts, len(self.facts) + 1)]
        return self.keeping([*self.facts, *numbered])

    def visible_to(self, seat: str) -> bool:
        return self.status != "struck" and can_see(seat, self.audience)


class Saying(Frozen):
    """A recent line of the script, which can still be sent back."""

    kind: Literal["opening", "description", "outcome", "narration"]
    seat: str
    text: str
    actor: str | None = None
    results: tuple[Result, ...] = ()


class Clock(Frozen):
    """A countdown that only the Director sees."""

    id: str
    name: str
    size: int
    filled: int = 0
    prepared: int = 0  # its place among the treatment's clocks, from 1, if it is one of them


class Table(Frozen):
    """The state of a story with no game yet. Each game's state extends it."""

    game: str | None = None
    seats: dict[str, Seat] = Field(default_factory=lambda: {DIRECTOR: Seat(id=DIRECTOR, name="Director")})
    table_dice: bool = False
    cards: dict[str, Card] = Field(default_factory=dict)
    marks: dict[str, int] = Field(default_factory=dict)
    clocks: dict[str, Clock] = Field(default_factory=dict)
    recent: tuple[Saying, ...] = ()
    rewriting: Saying | None = None
    offstage: tuple[str, ...] = ()  # the Director's characters that have not been in a scene yet
    ended: bool = False
    scene_number: int = 0
    rolls: dict[str, int] = Field(default_factory=dict)  # this scene's, by roller

    @property
    def writers(self) -> list[str]:
        return [seat for seat in self.seats if seat != DIRECTOR]

    def card_now(self, card: str) -> Card:
        """A card, or the one that it has become through merges."""
        found = self.cards[card]
        while found.merged_into:
            found = self.cards[found.merged_into]
        return found

    def with_offstage(self, who: str, seat: str) -> Self:
        """Note a new character."""
        return self.but(offstage=(*self.offstage, who)) if seat == DIRECTOR else self

    def with_onstage(self, cast: Collection[str]) -> Self:
        """Note that the players have now met these characters."""
        return self.but(offstage=tuple(who for who in self.offstage if who not in cast))

    def types_dice(self, seat: str) -> bool:
        """Whether this seat rolls real dice and types the faces in."""
        return self.table_dice and not self.seats[seat].assistant

    def rolls_after(self, roller: str) -> dict[str, int]:
        return {**self.rolls, roller: self.rolls.get(roller, 0) + 1}
