"""A human Director's clocks and loose dice. They settle nothing in any game, and the players hear of neither."""

from collections.abc import Iterator
from typing import ClassVar

from rules_core.decisions import Decision, Number, Text, choose
from rules_core.dice import Dice
from rules_core.events import Die, Event, S, Staged
from rules_core.game import Answer, Move, Play
from rules_core.table import DIRECTOR, Clock, Table

LARGEST_CLOCK = 100
MOST_DICE = 50
MOST_SIDES = 1_000_000
LARGEST_BONUS = 1000
_ROLLER = "loose dice"


class _Secret:
    notable: ClassVar[bool] = True

    def is_secret(self, state: Table) -> bool:
        return True


class ClockAdded(_Secret, Event):
    clock: Clock

    def apply(self, state: S) -> S:
        return state.but(clocks={**state.clocks, self.clock.id: self.clock})

    def tell(self, state: Table) -> str:
        return "" if self.clock.prepared else f"New secret clock: {self.clock.name}, 0 of {self.clock.size}."


class ClockTicked(_Secret, Event):
    clock: str
    filled: int

    def apply(self, state: S) -> S:
        return state.but(clocks={**state.clocks, self.clock: state.clocks[self.clock].but(filled=self.filled)})

    def tell(self, state: Table) -> str:
        clock = state.clocks[self.clock]
        return (
            f"Secret clock: {clock.name}, {self.filled} of {clock.size}.{' It is full.' * (self.filled == clock.size)}"
        )


class RolledInSecret(_Secret, Event, Staged):
    sides: int
    faces: tuple[int, ...]
    bonus: int = 0
    table: str = ""
    row: str = ""

    def dice_cast(self) -> tuple[Die, ...]:
        return tuple(Die(sides=self.sides, face=face) for face in self.faces)

    def apply(self, state: S) -> S:
        return state.but(rolls=state.rolls_after(_ROLLER))

    def tell(self, state: Table) -> str:
        total, bonus = sum(self.faces) + self.bonus, f"{self.bonus:+}" * bool(self.bonus)
        if self.table:
            return f"Secret roll on {self.table}, {total}: {self.row}"
        return f"Secret roll, {len(self.faces)}d{self.sides}{bonus}: {total}."


def _a_person_directs(state: Table) -> bool:
    return not state.seats[DIRECTOR].assistant


class AddClock(Move[Table]):
    rule = "seats"
    purpose = "prep"

    def offer(self, state: Table) -> Iterator[Decision]:
        if _a_person_directs(state):
            yield self.ask(
                DIRECTOR,
                "Start a secret clock",
                Text(name="name", label="What it counts down to"),
                Number(name="size", label="Segments", low=1, high=LARGEST_CLOCK, default=4),
                Number(name="prepared", label="Its place in the prep", low=0, high=2**31, default=0, optional=True),
                Number(name="filled", label="Filled in the prep", low=0, high=LARGEST_CLOCK, default=0, optional=True),
            )

    def make(self, play: Play[Table], answer: Answer) -> None:
        """A prepared clock is added only once."""
        filled = min(answer["filled"], answer["size"]) if answer["prepared"] else 0
        id_ = prepared_clock_id(answer["prepared"]) if answer["prepared"] else f"clock{len(play.state.clocks) + 1}"
        if id_ not in play.state.clocks:
            play.emit(ClockAdded(clock=Clock(id=id_, **{**answer.values, "filled": filled})))


class TickClock(Move[Table]):
    rule = "seats"
    purpose = "prep"

    def offer(self, state: Table) -> Iterator[Decision]:
        if _a_person_directs(state) and state.clocks:
            which = choose("clock", "Clock", {each.id: each.name for each in state.clocks.values()})
            by = Number(name="by", label="Segments to fill", low=-LARGEST_CLOCK, high=LARGEST_CLOCK, default=1)
            yield self.ask(DIRECTOR, "Fill or clear segments of a secret clock", which, by)

    def make(self, play: Play[Table], answer: Answer) -> None:
        clock = play.state.clocks[answer["clock"]]
        play.emit(ClockTicked(clock=clock.id, filled=min(max(clock.filled + answer["by"], 0), clock.size)))


class RollInSecret(Move[Table]):
    """The core holds no tables. Whoever does learns the face with `next_face`, and gives the row that it picks."""

    rule = "seats"
    purpose = "prep"

    def offer(self, state: Table) -> Iterator[Decision]:
        if _a_person_directs(state):
            yield self.ask(
                DIRECTOR,
                "Roll dice in secret",
                Number(name="count", label="Dice", low=1, high=MOST_DICE, default=1),
                Number(name="sides", label="Sides", low=1, high=MOST_SIDES, default=6),
                Number(name="bonus", label="Plus", low=-LARGEST_BONUS, high=LARGEST_BONUS, default=0),
                Text(name="table", label="The table that it is rolled on", default="", optional=True),
                Text(name="row", label="The row that it picks", default="", optional=True),
            )

    def make(self, play: Play[Table], answer: Answer) -> None:
        faces = play.roll(_ROLLER, answer["sides"], answer["count"])
        play.emit(RolledInSecret(faces=faces, **{name: answer[name] for name in ("sides", "bonus", "table", "row")}))


def prepared_clock_id(place: int) -> str:
    return f"prepared{place}"


def next_face(state: Table, dice: Dice, sides: int) -> int:
    """What one die would show if it were rolled in secret now."""
    return Play(state, dice).roll(_ROLLER, sides)[0]


SECRET_MOVES = (AddClock(), TickClock(), RollInSecret())
SECRET_EVENTS = (ClockAdded.type, ClockTicked.type, RolledInSecret.type)
