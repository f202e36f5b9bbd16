"""A player of any game who knows only the core's interface, and chooses at random."""

import tomllib
from collections import Counter
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from rules_core import actions, advise, decision_for, draft, pending, view
from rules_core.decisions import CardPick, Choice, Choices, Command, Decision, Field, Number, Sheet, Text
from rules_core.dice import Dice
from rules_core.seating import AddWriter
from rules_core.table import DIRECTOR, Table
from rules_core.views import Outline, Rank

MOST_ON_A_SIDE = 3  # living characters, beyond which the bot adds none of its own accord
CHANCE_OF_AN_EXAMPLE = 0.5
CHANCE_OF_NO_WORDS = 0.4  # where they may be left out

_WRITERS_RANKS: tuple[Rank, ...] = ("lead", "ally")
_DIRECTORS_RANKS: tuple[Rank, ...] = ("villain", "rival", "extra")
_WORDS = ("amber", "bell", "cellar", "ferry", "gull", "harbour", "ledger", "moth", "rope", "salt", "tide", "wick")
_GEAR = ("lamp", "map", "knife", "pistol", "rifle", "grenade")


class Temperament(NamedTuple):
    """How a table leans. Even odds seldom finish a fight, and many rules wait at the end of one."""

    tags: Mapping[str, int]  # the weight of an option with each tag; 1 for the rest
    writers: tuple[int, ...] = (1, 2, 3)
    story_lengths: tuple[int, ...] = (3, 10, 40)  # scenes
    scene_lengths: tuple[int, ...] = (3, 4, 6, 6, 8, 8, 10, 12, 16, 80)  # commands before a cut is looked for
    restless: float = 0.25  # the chance of an optional move while a decision is pending
    lingers: float = 0.25  # the same, between scenes
    extreme: float = 0  # the chance that a number is the lowest or highest allowed
    brawls: bool = False  # puts everyone in each scene, and always has one target
    invites: bool = True  # seats more players as the story goes on


STEADY = Temperament({"harm": 6, "dead": 6, "melee": 3})
RECKLESS = Temperament(
    {"harm": 30, "dead": 12, "out": 4, "melee": 12, "ranged": 12},
    writers=(1, 2),
    story_lengths=(4,),
    scene_lengths=(40, 80),
    restless=0.08,
    lingers=0.6,
    extreme=0.8,
    brawls=True,
    invites=False,
)
DOGGED = RECKLESS._replace(tags={**RECKLESS.tags, "dead": 1, "out": 30}, writers=(1,))  # beaten, but seldom dead
FUSSY = STEADY._replace(
    scene_lengths=(4, 8, 40), extreme=0.5, story_lengths=(10,), restless=0.4, lingers=0.8, invites=False
)


def seating(game: str, director: str, dice: str, writers: int) -> list[Command]:
    """The commands that seat a table and choose its game."""
    players = [Command(seat=DIRECTOR, move="add_writer", values={"name": f"Player {n + 1}"}) for n in range(writers)]
    choice = Command(seat=DIRECTOR, move="choose_game", values={"game": game, "director": director, "dice": dice})
    return [*players, choice]


def random_command(
    state: Table, rng: Random, made: Counter[str] | None = None, hurry: bool = False, temperament: Temperament = STEADY
) -> Command:
    """A legal command: mostly the answer to a pending decision, now and then some seat's optional move.

    Moves that are rare in `made` are favoured. In a `hurry`, the scene is cut when it can be.
    """
    decisions = pending(state)
    # Listing actions is slow, so a cut is looked for only where one is likely.
    between_turns = any(decision.purpose == "describe" for decision in decisions)
    between_scenes = any(decision.purpose in ("scene", "enrol") for decision in decisions)
    if hurry and between_turns and (cuts := [action for action in actions(state, DIRECTOR) if action.purpose == "cut"]):
        decisions = cuts
    elif not decisions:
        decisions = open_actions(state)
    elif rng.random() < (temperament.lingers if between_scenes else temperament.restless):
        seats = state.seats if between_scenes else [rng.choice((DIRECTOR, rng.choice(state.writers)))]
        offered = open_actions(state, *seats)
        decisions = [action for action in offered if temperament.invites or action.move != AddWriter.name] or decisions
    # The move is drawn first, so that one offered to every seat does not crowd out the rare ones.
    moves = sorted({decision.move for decision in decisions})
    [move] = rng.choices(moves, [(1 + made[move]) ** -2 for move in moves] if made else None)
    decision = rng.choice([decision for decision in decisions if decision.move == move])
    return random_answer(state, decision, rng, temperament)


def advised_command(state: Table, dice: Dice, rng: Random) -> Command | None:
    """What the assistant does now, with the words that a model would supply."""
    command = advise(state, dice)
    if command is None:
        return None
    fields = decision_for(state, command).fields
    words = {field.name: _words(field, rng) for field in fields if isinstance(field, Text) and field.default is None}
    return command.but(values=words | command.values)


def open_actions(state: Table, *seats: str) -> list[Decision]:
    """Some seats' optional moves, or every seat's, less those that would overfill the cast or need a missing card."""
    living = [character for character in view(state, DIRECTOR).characters if character.status != "dead"]
    directed = Counter(character.seat == DIRECTOR for character in living)
    # A Writer on their own keeps to one character, so that some stories lose their last lead.
    room = {True: MOST_ON_A_SIDE, False: MOST_ON_A_SIDE if len(state.writers) > 1 else 0}

    def can_fill(field: Field, seat: str) -> bool:
        if isinstance(field, CardPick):
            return field.default is not None or any(field.allows(card, seat) for card in state.cards.values())
        return True

    offered = (action for seat in seats or state.seats for action in actions(state, seat))
    full = {seat for seat in state.seats if directed[seat == DIRECTOR] >= room[seat == DIRECTOR]}
    offered = (each for each in offered if each.purpose != "enrol" or each.seat not in full)
    return [action for action in offered if all(can_fill(field, action.seat) for field in action.fields)]


def random_answer(state: Table, decision: Decision, rng: Random, temperament: Temperament = STEADY) -> Command:
    """One of the answers that a decision offers."""
    values: dict[str, Any] = {}
    for field in decision.fields:
        match field:
            case Choice():
                options = field.fitting(values)
                weights = [temperament.tags.get(option.tag, 1) for option in options]
                values[field.name] = rng.choices(options, weights)[0].value
            case Choices():
                offered = [option.value for option in field.fitting(values)]
                most = len(offered) if field.most is None else min(field.most, len(offered))
                wanted = {"cast": most, "target": 1}.get(field.role) if temperament.brawls else None
                count = rng.randint(field.least, most) if wanted is None else max(field.least, min(wanted, most))
                values[field.name] = rng.sample(offered, count)
            case Number():
                ends = field.low, field.high
                values[field.name] = rng.choice(ends) if rng.random() < temperament.extreme else rng.randint(*ends)
            case Text():
                silent = field.default is not None and rng.random() < CHANCE_OF_NO_WORDS
                values[field.name] = "" if silent else _words(field, rng)
            case CardPick():
                values[field.name] = rng.choice(_cards(state, field, decision.seat))
            case Sheet():
                # A Writer is asked for a sheet until they have a lead.
                ranks = _DIRECTORS_RANKS if decision.seat == DIRECTOR else _WRITERS_RANKS
                rank = "lead" if decision.seat != DIRECTOR and decision in pending(state) else rng.choice(ranks)
                values[field.name] = _sheet(state, rank, rng)
    return decision.answer(**values)


@cache
def _example_sheets() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("sheets.toml").read_text(encoding="utf-8"))


def _sheet(state: Table, rank: Rank, rng: Random) -> dict[str, Any]:
    examples: list[dict[str, Any]] = _example_sheets().get(state.game or "", {}).get(rank, [])
    if examples and rng.random() < CHANCE_OF_AN_EXAMPLE:
        return rng.choice(examples) | {"name": _phrase(rng).title()}
    return draft(state, _outline(rng, rank))


def _cards(state: Table, field: CardPick, seat: str) -> list[str]:
    allowed = [card.id for card in state.cards.values() if field.allows(card, seat)]
    return allowed if field.default is None else [*allowed, field.default]


def _words(field: Text, rng: Random) -> str:
    """Lines of prose all differ, as their references do in a story file."""
    return f"{_phrase(rng)} {rng.getrandbits(48)}" if field.form == "prose" else _phrase(rng)


def _phrase(rng: Random) -> str:
    return " ".join(rng.sample(_WORDS, 2))


def _outline(rng: Random, rank: Rank) -> Outline:
    return Outline(
        name=_phrase(rng).title(),
        rank=rank,
        count=rng.choice((1, 1, 1, 3, 12)),
        traits={_phrase(rng): rng.choice(("", _phrase(rng))) for _ in range(rng.randint(0, 6))},
        gear=tuple(f"{_phrase(rng)} {rng.choice(_GEAR)}" for _ in range(rng.randint(0, 3))),
        roles={_phrase(rng): "" for _ in range(rng.randint(0, 2))},
        drive=rng.choice(("", _phrase(rng))),
        flaw=rng.choice(("", _phrase(rng))),
    )
