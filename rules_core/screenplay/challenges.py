"""What the Director spends challenges on."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Field, Number, Option, Text, choose, choose_several, prose
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.pacing import FEAT
from rules_core.results import Result
from rules_core.screenplay import steps
from rules_core.screenplay.characters import names
from rules_core.screenplay.complications import NAME, lasting_options, place, what_it_hits
from rules_core.screenplay.descriptions import allowances, potential_field, role_field
from rules_core.screenplay.motivations import HindranceChanged
from rules_core.screenplay.movement import away_from, relocate
from rules_core.screenplay.pools import ChallengesChanged
from rules_core.screenplay.rolls import RollCalled, prepared_field, rolling, step_field
from rules_core.screenplay.state import Character, Mark, ScreenPlay
from rules_core.table import DIRECTOR

PENALTY_PRICE = 2
FREE_FEAT = "feat"
LOCKS = {"scene": ("For the scene", 1), "session": ("For the session", 2), "story": ("For good, as a hindrance", 3)}
LEVELS = {1: "Tricky", 2: "Damn Hard", 3: "Foolhardy"}


def _complication_fields(state: ScreenPlay, victim: Character) -> tuple[Field, Field]:
    penalty = {"challenges": PENALTY_PRICE} if state.challenges >= PENALTY_PRICE else None
    kinds = lasting_options(victim, penalty, {"challenges": 1})
    return Choice(name="kind", label="Complication", role="effect", options=tuple(kinds)), what_it_hits(victim, kinds)


def _pay_and_place(play: Play[ScreenPlay], answer: Answer, name: str, why: str) -> None:
    play.emit(ChallengesChanged(by=-PENALTY_PRICE if answer["kind"] == "penalty" else -1, why=why))
    place(play, answer.actor, answer["kind"], name, answer["on"])


class PlaceComplication(Move[ScreenPlay]):
    rule = "placing"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        turn = state.turn_at("outcome")
        if turn is None or not state.challenges:
            return
        for victim in state.in_play():
            if victim.id == turn.actor or (turn.roll and victim.id in turn.targets):
                # Only the table knows what a failed roll was meant to do, so the Director has to name this one.
                failed = victim.id != turn.actor and turn.grade in ("stalemate", "failure")
                name = Text(name="name", label="Name it: not what the roll failed to do") if failed else NAME
                fields = *_complication_fields(state, victim), name
                at_stake = Result(actor=victim.id, targets=(victim.id,), stakes="feat")
                yield self.ask(DIRECTOR, "Place a complication", *fields, actor=victim.id, results=[at_stake])

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        _pay_and_place(play, answer, answer["name"], "a complication")


class UseHindrance(Move[ScreenPlay]):
    rule = "hindrances"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for victim in state.in_play() if state.playing and state.challenges else ():
            if victim.hindrances:
                which = choose("hindrance", "Hindrance", {str(i): text for i, text in enumerate(victim.hindrances)})
                fields = which, *_complication_fields(state, victim), NAME
                yield self.ask(DIRECTOR, "Turn a hindrance into a complication", *fields, actor=victim.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        hindrance = play.state.cast[answer.actor].hindrances[int(answer["hindrance"])]
        _pay_and_place(play, answer, answer["name"] or hindrance, "a hindrance")


class ComplicationLocked(Event):
    who: str
    complication: int
    lock: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        held = state.cast[self.who].complications
        locked = tuple(each.but(lock=self.lock) if each.id == self.complication else each for each in held)
        return state.with_character(self.who, complications=locked).with_scene(fresh=None)

    def tell(self, state: ScreenPlay) -> str:
        return f"The complication on {state.name(self.who)} cannot be removed this {self.lock}."


class Lock(Move[ScreenPlay]):
    rule = "locks"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if not (state.playing and state.challenges and state.here.fresh):
            return
        who, fresh = state.here.fresh
        for complication in state.cast[who].complications:
            if complication.id == fresh:
                options = tuple(
                    Option(value=lock, label=label, price={"challenges": price})
                    for lock, (label, price) in LOCKS.items()
                    if price <= state.challenges
                )
                length = Choice(name="lock", label="How long", options=options)
                yield self.ask(DIRECTOR, f"Make this unremovable: {complication.name}", length, actor=who)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        assert play.state.here.fresh is not None
        (who, fresh), lock = play.state.here.fresh, answer["lock"]
        play.emit(ChallengesChanged(by=-LOCKS[lock][1], why="a lasting complication"))
        play.emit(ComplicationLocked(who=who, complication=fresh, lock="scene" if lock == "story" else lock))
        if lock == "story":
            name = next(each.name for each in play.state.cast[who].complications if each.id == fresh)
            play.emit(HindranceChanged(who=who, text=name, gained=True))


class ForceRoll(Move[ScreenPlay]):
    rule = "forced_rolls"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        turn = state.turn_at("call", "outcome")
        if turn is None or turn.roll:
            return
        free = state.solo and state.marks.get(FEAT) and turn.potential
        if (state.challenges or free) and state.cast[turn.actor].writers and state.cast[turn.actor].stamina:
            options = tuple(
                Option(value=str(price), label=f"{name}: Difficulty {_difficulty(price)}", price={"challenges": price})
                for price, name in LEVELS.items()
                if price <= state.challenges
            )
            if free:
                options += (Option(value=FREE_FEAT, label=f"A risky feat in solo play: Difficulty {_difficulty(1)}"),)
            modifiers = step_field("steps", "Steps on the die"), step_field("guard", "Steps on the Difficulty")
            level = Choice(name="level", label="How hard", options=options)
            fields = level, *modifiers, *prepared_field(state, [])
            yield self.ask(DIRECTOR, "Force a roll against the situation", *fields, actor=turn.actor)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        level = 1 if answer["level"] == FREE_FEAT else int(answer["level"])
        if answer["level"] != FREE_FEAT:
            play.emit(ChallengesChanged(by=-level, why=f"a {LEVELS[level]} roll"))
        mark = Mark(target=None, difficulty=_difficulty(level + answer["guard"]))
        free, unprepared = answer["level"] == FREE_FEAT, answer.get("prepared") == "no"
        play.emit(RollCalled(manner=None, marks=(mark,), steps=answer["steps"], free=free, unprepared=unprepared))


class PotentialDeclared(Event):
    potential: str
    details: int
    roles: tuple[int, ...] = ()

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_turn(**dict(self))


class DeclarePotential(Move[ScreenPlay]):
    """A full description names no potential, so one is asked for when a roll is forced on it."""

    rule = "forced_rolls"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if rolling(state) and not state.turn.potential:
            character = state.cast[state.turn.actor]
            potential = potential_field(state, character.id, allowances(state, state.turn))
            fields: tuple[Field, ...] = potential, *role_field(state, character.id, defending=False)
            yield self.ask(character.seat, f"What will {character.name} roll?", *fields, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        potential, roles = answer["potential"], tuple(map(int, answer.get("roles", ())))
        details = allowances(play.state, play.state.turn)[potential]
        play.emit(PotentialDeclared(potential=potential, details=details, roles=roles))


def _difficulty(level: int) -> int:
    return steps.difficulty(level + 1)


class DangerArose(Event):
    notable = True
    name: str
    blocks: tuple[str, ...]

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        for who in self.blocks:
            state = state.with_stance(who, dangers=(*state.stance(who).dangers, self.name))
        return state

    def tell(self, state: ScreenPlay) -> str:
        return (
            f"In the way of {', '.join(map(state.name, self.blocks))}, until a full description passes it: {self.name}."
        )


class AlterSet(Move[ScreenPlay]):
    rule = "set_pieces"
    purpose = "twist"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if state.playing and state.challenges and not rolling(state) and (cast := state.in_play()):
            writers = tuple(each.id for each in cast if each.writers) or (cast[0].id,)
            yield self.ask(
                DIRECTOR,
                "Turn the set against them",
                prose("What happens"),
                Text(name="name", label="The danger", role="subject"),
                choose_several("who", "In the way of", names(cast), default=writers, least=1),
                Number(name="ranges", label="Ranges it carries them away", low=0, high=2, default=0, optional=True),
                price={"challenges": 1},
            )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(ChallengesChanged(by=-1, why="a set piece"))
        play.emit(Said(kind="narration", seat=DIRECTOR, text=answer["text"]))
        play.emit(DangerArose(name=answer["name"], blocks=answer["who"]))
        other = next((each.id for each in play.state.in_play() if each.id not in answer["who"]), None)
        if other and answer["ranges"]:
            distance = answer["ranges"] * (steps.DETAILS_PER_BAND if play.state.here.chase else 1)
            for who in answer["who"]:
                spot = play.state.stance(who).spot + distance * away_from(play.state, who, other)
                relocate(play, who, spot, other, on_foot=False)
