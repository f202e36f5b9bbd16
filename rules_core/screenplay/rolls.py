"""Complication rolls: the Director's call, the defence and the die."""

from collections.abc import Iterator
from itertools import combinations, product

from rules_core.decisions import Choice, Decision, Field, Number, Odds, Option, choose, yes_or_no
from rules_core.events import Die, Event, Staged
from rules_core.game import Answer, Move, Play
from rules_core.screenplay import steps
from rules_core.screenplay.descriptions import MANNERS, combine_price, potential_option, role_field, within_reach
from rules_core.screenplay.pools import MilestonesChanged
from rules_core.screenplay.state import Manner, Mark, Roll, ScreenPlay, Turn
from rules_core.table import DIRECTOR

MOST_STEPS = 3


def step_field(name: str, label: str) -> Number:
    return Number(name=name, label=label, low=-MOST_STEPS, high=MOST_STEPS, default=0, optional=True, rule="modifiers")


def prepared_field(state: ScreenPlay, targets: list[str]) -> list[Field]:
    """The Director's judgement of whether this is the roll that was announced, if one was."""
    stance = state.stance(state.turn.actor)
    if not stance.prepared:
        return []
    label = ": ".join(filter(None, ["It is the roll that they prepared for", stance.prepared_for]))
    fits = bool(state.turn.potential) and (not stance.prepared_against or stance.prepared_against in targets)
    return [yes_or_no("prepared", label, default=fits).but(rule="preparing")]


def rolling(state: ScreenPlay) -> Roll | None:
    turn = state.turn_at("roll")
    return turn.roll if turn else None


def can_cut_in(state: ScreenPlay) -> bool:
    """Whether someone may act out of turn: at any time, except once a die is cast or a challenge has called for it."""
    roll = rolling(state)
    return state.playing and (roll is None or (roll.manner is not None and not roll.sides))


def against(state: ScreenPlay, roll: Roll, total: int) -> str:
    """A total beside each Difficulty, with how it reads."""
    return "; ".join(
        f"{total} v {mark.difficulty}{f' ({state.name(mark.target)})' if mark.target else ''}: "
        + steps.reading_name(*steps.reading(total, mark))
        for mark in roll.marks
    )


def _targets_left(state: ScreenPlay, turn: Turn) -> list[str]:
    here = {each.id for each in state.in_play()}
    return [target for target in turn.targets if target in here]


class RollCalled(Event):
    manner: Manner | None
    marks: tuple[Mark, ...]
    steps: int = 0
    guard: int = 0
    exposed: bool = False
    unprepared: bool = False
    free: bool = False

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_turn(stage="roll", roll=Roll(**dict(self)))


class RollWaived(Event):
    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_turn(stage="outcome")

    def tell(self, state: ScreenPlay) -> str:
        return "No roll after all." if state.turn.stakes != "none" else ""


class Defended(Event):
    who: str
    potential: str
    resource: str
    difficulty: int
    roles: tuple[int, ...] = ()

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        state = state.with_stance(self.who, roles_used=(*state.stance(self.who).roles_used, *self.roles))
        marks = tuple(
            mark.but(difficulty=self.difficulty, resource=self.resource) if mark.target == self.who else mark
            for mark in state.roll.marks
        )
        return state.with_roll(marks=marks)

    def tell(self, state: ScreenPlay) -> str:
        character = state.cast[self.who]
        potential = character.potentials.get(self.potential)
        resource = f" and {character.resources[self.resource].name}" if self.resource else ""
        means = potential.name if potential else "no potential"
        resource += "".join(f", as {character.roles[index].name}" for index in self.roles)
        return f"Defence of {character.name}: {means}{resource}, Difficulty {self.difficulty}."


class BonusesCombined(Event):
    allowed: bool

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        seat = state.cast[state.turn.actor].seat
        if not self.allowed:
            return state.with_turn(combined=False)
        return state.but(combines={**state.combines, seat: combine_price(state, seat)})


class Rolled(Event, Staged):
    sides: int
    flat: int
    face: int
    bonus: int
    bursts: bool

    def dice_cast(self) -> tuple[Die, ...]:
        return (Die(sides=self.sides, face=self.face),)

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        turn = state.turn
        stance = state.stance(turn.actor)
        resource = state.cast[turn.actor].resources.get(turn.resource)
        used_up = turn.resource if resource and resource.count else ""
        state = state.but(rolls=state.rolls_after(turn.actor)).with_roll(**dict(self)).with_scene(opposed=True)
        return state.with_stance(
            turn.actor,
            aided=0,
            prepared=0,
            readied=tuple(key for key in stance.readied if key != used_up),
            roles_used=(*stance.roles_used, *turn.roles),
        )

    def tell(self, state: ScreenPlay) -> str:
        turn = state.turn
        potential = state.cast[turn.actor].potentials.get(turn.potential)
        reasons = [potential.name if potential else "no potential"] + [
            f"{count:+} {reason}" for reason, count in steps.roll_modifiers(state, turn, state.roll).items()
        ]
        return (
            f"Roll for {state.name(turn.actor)}, {steps.die_name(self.sides, self.flat)} ({', '.join(reasons)}): "
            f"{against(state, state.roll, self.face + self.flat)}.{' An absolute!' * (self.face == self.sides)}"
        )


class CallRoll(Move[ScreenPlay]):
    rule = "rolls"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        turn = state.turn_at("call")
        if turn is None:
            return
        targets = _targets_left(state, turn) if state.cast[turn.actor].stamina and turn.details > turn.spent else []
        manners = {
            manner: f"Roll: {label.lower()}"
            for manner, label in MANNERS.items()
            if targets and len(within_reach(state, turn.actor, manner, targets)) == len(targets)
        }
        if turn.kind != "retaliation" or not manners:
            manners = {"none": "No roll: it works", **manners}
        call = choose("roll", "Roll", manners, default=turn.stakes, rule="range")
        modifiers: list[Field] = [
            step_field("steps", "Steps on the die"),
            step_field("guard", "Steps on the Difficulty"),
        ]
        modifiers += prepared_field(state, targets)
        if any(state.stance(who).cover for who in targets):
            modifiers.append(
                yes_or_no("cover", "Cover or concealment helps against it", default=True).but(rule="cover")
            )
        modifiers = [each if each.optional else each.but(only_with={"roll": tuple(MANNERS)}) for each in modifiers]
        prompt = f"Will {state.name(turn.actor)} roll against {', '.join(map(state.name, targets))}?"
        yield self.ask(DIRECTOR, prompt, call, *(modifiers if list(manners) != ["none"] else ()), actor=turn.actor)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        if answer["roll"] == "none":
            play.emit(RollWaived())
            return
        marks = tuple(Mark(target=target) for target in _targets_left(play.state, play.state.turn))
        rulings = {"exposed": answer.get("cover") == "no", "unprepared": answer.get("prepared") == "no"}
        play.emit(
            RollCalled(manner=answer["roll"], marks=marks, steps=answer["steps"], guard=answer["guard"], **rulings)
        )


def chance_of_landing(sides: int, flat: int, difficulty: int) -> str:
    return f"{sum(face + flat >= difficulty for face in range(1, sides + 1)) / sides:.0%}"


def _odds_of_defences(
    state: ScreenPlay, who: str, potentials: list[str], resources: list[str], roles: list[str]
) -> Iterator[Odds]:
    """The fewest roles come first, since the first odds that fit an answer are its own."""
    sides, flat = steps.rolled_die(state, _as_rolled(state), state.roll)
    called_on = (each for count in range(len(roles) + 1) for each in combinations(roles, count))
    for called, potential, resource in product(called_on, potentials, resources):
        held = "" if resource == "none" else resource
        difficulty = steps.defence(state, who, potential, held, tuple(map(int, called)))
        yield Odds(
            text=f"{chance_of_landing(sides, flat, difficulty)} that it lands",
            only_with={
                "potential": (potential,),
                "resource": (resource,),
                **({"roles": called or ("",)} if roles else {}),
            },
        )


class Defend(Move[ScreenPlay]):
    rule = "difficulty"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        roll = rolling(state)
        for mark in roll.marks if roll else ():
            if mark.target and mark.difficulty is None:
                yield self._for(state, mark.target)

    def _for(self, state: ScreenPlay, who: str) -> Decision:
        character = state.cast[who]
        set_by = {key: steps.defence(state, who, key, "") for key in (*character.potentials, steps.NO_POTENTIAL)}
        potentials = tuple(
            potential_option(state, who, key, f"Difficulty {set_by[key]}")
            for key in sorted(set_by, key=lambda key: -set_by[key])
        )
        ready = [pair for pair in steps.usable_resources(character).items() if steps.is_ready(state, who, pair[0])]
        resources = [
            Option(
                value=key, label=each.name, note="+1 step" if each.bonus == "step" else "hurts if the roll backfires"
            )
            for key, each in sorted(ready, key=lambda pair: pair[1].bonus != "step")
        ]
        resources.append(Option(value="none", label="No resource", tag="none"))
        roles = role_field(state, who, defending=True)
        decision = self.ask(
            character.seat,
            f"How will {character.name} defend against {state.name(state.turn.actor)}?",
            Choice(name="potential", label="Potential", role="approach", options=potentials),
            Choice(name="resource", label="Resource", role="gear", rule="resources", options=tuple(resources)),
            *roles,
            actor=who,
        )
        callable_roles = [option.value for field in roles for option in field.options]
        odds = _odds_of_defences(state, who, list(set_by), [each.value for each in resources], callable_roles)
        return decision if state.seats[character.seat].assistant else decision.but(odds=tuple(odds))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        resource = "" if answer["resource"] == "none" else answer["resource"]
        who, potential, roles = answer.actor, answer["potential"], tuple(map(int, answer.get("roles", ())))
        difficulty = steps.defence(play.state, who, potential, resource, roles)
        play.emit(Defended(who=who, potential=potential, resource=resource, difficulty=difficulty, roles=roles))


def face_field(state: ScreenPlay, who: str, sides: int) -> list[Number]:
    """The question for a table that rolls its own dice; none when Cuecard rolls."""
    typed = state.types_dice(state.cast[who].seat)
    return [Number(name="face", label=f"The d{sides} shows", low=1, high=sides, rule="dice")] if typed else []


def _as_rolled(state: ScreenPlay) -> Turn:
    """The turn, less a combined bonus that an interruption has left unaffordable or pointless."""
    turn = state.turn
    seat = state.cast[turn.actor].seat
    affordable = state.milestones.get(seat, 0) >= combine_price(state, seat)
    if turn.combined and not (affordable and steps.resource_in_hand(state, turn)):
        return turn.but(combined=False)
    return turn


class RollDie(Move[ScreenPlay]):
    rule = "rolls"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if (roll := rolling(state)) and roll.face is None:
            who = state.turn.actor
            sides = roll.sides or steps.rolled_die(state, _as_rolled(state), roll)[0]
            prompt = f"Roll a d{sides} for {state.name(who)}"
            yield self.ask(state.cast[who].seat, prompt, *face_field(state, who, sides), actor=who)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        roll = play.state.roll
        if roll.sides:  # a re-roll keeps the die and its bonuses
            sides, flat, bonus, bursts = roll.sides, roll.flat, roll.bonus, roll.bursts
        else:
            if play.state.turn.combined:
                allowed = _as_rolled(play.state).combined
                if allowed:
                    price = combine_price(play.state, answer.seat)
                    play.emit(MilestonesChanged(seat=answer.seat, by=-price, why="both bonuses of a resource"))
                play.emit(BonusesCombined(allowed=allowed))
            sides, flat = steps.rolled_die(play.state, play.state.turn, roll)
            bonus, bursts = steps.damage_bonus(play.state, play.state.turn)
        face = answer.get("face") or play.roll(answer.actor, sides)[0]
        play.emit(Rolled(sides=sides, flat=flat, face=face, bonus=bonus, bursts=bursts))
