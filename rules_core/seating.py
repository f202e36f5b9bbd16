"""Sitting down to play: who is at the table, and which game."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Option, Text
from rules_core.events import Event, S
from rules_core.game import Answer, Move, Play, Rule
from rules_core.games import GAMES
from rules_core.table import DIRECTOR, Seat, Table

MOST_WRITERS = 8

TABLE_RULES = {
    "seats": Rule(
        title="Seats",
        text=f"A story has one game, one Director and from 1 to {MOST_WRITERS} other players.",
    ),
    "initiatives": Rule(
        title="Initiatives",
        text="Whoever brings a person, place, thing or fact into the story has the final say on it.",
    ),
}


class WriterJoined(Event):
    seat: Seat

    def apply(self, state: S) -> S:
        return state.but(seats={**state.seats, self.seat.id: self.seat})


class GameChosen(Event):
    game: str
    assistant_directs: bool
    table_dice: bool

    def apply(self, state: Table) -> Table:
        seats = {**state.seats, DIRECTOR: state.seats[DIRECTOR].but(assistant=self.assistant_directs)}
        chosen: Table = GAMES[self.game].state(
            **{**dict(state), "game": self.game, "seats": seats, "table_dice": self.table_dice}
        )
        return chosen


class AddWriter(Move[Table]):
    rule = "seats"
    purpose = "setup"

    def offer(self, state: Table) -> Iterator[Decision]:
        if len(state.writers) < MOST_WRITERS:
            yield self.ask(DIRECTOR, "Seat another player", Text(name="name", label="Their name"))

    def make(self, play: Play[Table], answer: Answer) -> None:
        play.emit(WriterJoined(seat=Seat(id=f"w{len(play.state.seats)}", name=answer["name"])))


class ChooseGame(Move[Table]):
    rule = "seats"
    purpose = "setup"

    def offer(self, state: Table) -> Iterator[Decision]:
        if state.game is None and state.writers:
            games = tuple(Option(value=game.name, label=game.title) for game in GAMES.values())
            directors = Option(value="assistant", label="The assistant"), Option(value="human", label="One of us")
            dice = Option(value="seeded", label="Cuecard rolls"), Option(value="table", label="We roll real dice")
            yield self.ask(
                DIRECTOR,
                "Choose the game",
                Choice(name="game", label="Game", options=games),
                Choice(name="director", label="Who directs", options=directors),
                Choice(name="dice", label="Dice", options=dice),
            )

    def make(self, play: Play[Table], answer: Answer) -> None:
        assistant, table_dice = answer["director"] == "assistant", answer["dice"] == "table"
        play.emit(GameChosen(game=answer["game"], assistant_directs=assistant, table_dice=table_dice))


SEATING_MOVES = (AddWriter(), ChooseGame())
