"""Chases, in which distance is counted in details."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Number, Option, choose, choose_several, prose, yes_or_no
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.characters import names
from rules_core.screenplay.descriptions import (
    DetailsSpent,
    details_left,
    full_description,
    with_detail,
    with_whole_turn,
)
from rules_core.screenplay.entrances import Exited
from rules_core.screenplay.movement import Ran, free_to_move, relocate
from rules_core.screenplay.pools import ChallengesChanged, StaminaChanged, one_stamina
from rules_core.screenplay.scenes import RANGES, at_rest
from rules_core.screenplay.state import Chase, ScreenPlay
from rules_core.screenplay.steps import DETAILS_PER_BAND, IMPOSSIBLE
from rules_core.screenplay.turns import TurnBegan, yet_to_act
from rules_core.table import DIRECTOR

ESCAPE = IMPOSSIBLE * DETAILS_PER_BAND
FASTER = {"nobody": "Nobody", "quarry": "The quarry", "pursuers": "The pursuers"}


def sides(state: ScreenPlay) -> tuple[list[str], list[str]]:
    """The quarry and the pursuers who are still in it."""
    assert state.here.chase is not None
    running = [who for who in state.here.present if state.cast[who].status == "active"]
    quarry = state.here.chase.quarry
    return [who for who in running if who in quarry], [who for who in running if who not in quarry]


def quarry_lead(state: ScreenPlay) -> int:
    quarry, pursuers = ([state.stance(who).spot for who in side] for side in sides(state))
    return min(quarry) - max(pursuers)


class ChaseBegan(Event):
    notable = True
    chase: Chase
    gap: int

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        present = {
            who: stance.but(spot=self.gap if who in self.chase.quarry else 0, cover=0)
            for who, stance in state.here.present.items()
        }
        return state.with_scene(chase=self.chase, present=present, opposed=True)

    def tell(self, state: ScreenPlay) -> str:
        return f"A chase after {', '.join(map(state.name, self.chase.quarry))}, with a lead of {self.gap}."


class LeadChecked(Event):
    clear_since: int | None

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        assert state.here.chase is not None
        return state.with_scene(chase=state.here.chase.but(clear_since=self.clear_since))


class ChaseEnded(Event):
    notable = True
    escaped: bool
    quarry: tuple[str, ...] = ()  # who got away

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        front = max(stance.spot for stance in state.here.present.values())
        present = {
            who: stance.but(spot=-((front - stance.spot) // DETAILS_PER_BAND))
            for who, stance in state.here.present.items()
        }
        return state.with_scene(chase=None, present=present, escaped=(*state.here.escaped, *self.quarry))

    def tell(self, state: ScreenPlay) -> str:
        return "The quarry gets away." if self.escaped else "The chase is over."


class StartChase(Move[ScreenPlay]):
    rule = "chases"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        cast = [each for each in state.in_play() if each.status == "active"]
        if not at_rest(state) or state.here.chase or len(cast) < 2:
            return
        waiting = [each for each in yet_to_act(state) if each in cast]
        starts = [Option(value="none", label="None")]
        if leads := tuple(each.id for each in waiting if each.type == "lead"):
            starts.insert(0, Option(value="free", label="The leads flee first", only_with={"quarry": leads}))
        if state.challenges and (foes := tuple(each.id for each in waiting if not each.writers)):
            price = {"challenges": 1}
            starts.append(
                Option(value="challenge", label="The quarry goes first", price=price, only_with={"quarry": foes})
            )
        if nimble := tuple(each.id for each in waiting if not each.writers and each.can_spend):
            price = one_stamina(state)
            starts.append(
                Option(value="stamina", label="The quarry interrupts", price=price, only_with={"quarry": nimble})
            )
        yield self.ask(
            DIRECTOR,
            "Start a chase",
            choose_several("quarry", "Who flees", names(cast), default=(cast[-1].id,), least=1, most=len(cast) - 1),
            choose("range", "Starting range", RANGES, rule="range"),
            choose("faster", "Who has a much faster vehicle", FASTER),
            Choice(name="head_start", label="Head start", options=tuple(starts)),
        )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        first, head_start = answer["quarry"][0], answer["head_start"]
        chase = Chase(quarry=answer["quarry"], faster=answer["faster"], began=play.state.here.round)
        play.emit(ChaseBegan(chase=chase, gap=int(answer["range"]) * DETAILS_PER_BAND))
        if head_start == "challenge":
            play.emit(ChallengesChanged(by=-1, why="a head start"))
        elif head_start == "stamina":
            play.emit(StaminaChanged(who=first, by=-1, why="a head start"))
        if head_start != "none":
            play.emit(TurnBegan(who=first))


def _way(state: ScreenPlay, who: str) -> Choice:
    """There is only one way to run. It is a field so that prose can be matched to it."""
    way = "away" if who in sides(state)[0] else "toward"
    return choose("way", "Way", {way: way.title()}, role="way")


class Run(Move[ScreenPlay]):
    rule = "chases"
    purpose = "move"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        character = with_detail(state)
        if character and state.here.chase and character.stamina and free_to_move(state, character):
            count = Number(name="details", label="Details", low=1, high=details_left(state, state.turn), default=1)
            yield self.ask(
                character.seat, "Spend details on the chase", count, _way(state, character.id), actor=character.id
            )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(DetailsSpent(count=answer["details"]))
        _run(play, answer.actor, answer["details"])


class Sprint(Move[ScreenPlay]):
    rule = "chases"
    purpose = "move"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        character = with_whole_turn(state)
        if character and state.here.chase and free_to_move(state, character):
            fields = prose("Description"), _way(state, character.id)
            yield self.ask(character.seat, "Spend the turn on the chase", *fields, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        with full_description(play, answer):
            _run(play, answer.actor, DETAILS_PER_BAND)
            play.emit(Ran(who=answer.actor))


def _run(play: Play[ScreenPlay], who: str, details: int) -> None:
    state = play.state
    assert state.here.chase is not None
    quarry, pursuers = sides(state)
    start = state.stance(who).spot
    spot = start + details * (2 if state.here.chase.faster == ("quarry" if who in quarry else "pursuers") else 1)
    if who in quarry:
        other = max(pursuers, key=lambda each: state.stance(each).spot)
    else:
        other = min(quarry, key=lambda each: state.stance(each).spot)
        spot = min(spot, max(start, *(state.stance(each).spot for each in quarry)))
    relocate(play, who, spot, other, on_foot=True)


class FollowChase(Move[ScreenPlay]):
    """The quarry escapes once it has stayed out of reach from the start of a round to its end."""

    rule = "chases"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if state.playing and state.here.chase and self._news(state):
            yield self.ask(DIRECTOR, "The chase moves on")

    def _news(self, state: ScreenPlay) -> Event | None:
        scene = state.here
        assert scene.chase is not None
        if not all(sides(state)):
            return ChaseEnded(escaped=False)
        since = scene.chase.clear_since
        if quarry_lead(state) < ESCAPE:
            return None if since is None else LeadChecked(clear_since=None)
        if since is None:
            untouched = not scene.acted and not any(turn.moved for turn in scene.turns)
            return LeadChecked(clear_since=scene.round + (not untouched))
        return ChaseEnded(escaped=True, quarry=tuple(sides(state)[0])) if scene.round > since else None

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        news = self._news(play.state)
        assert news is not None
        play.emit(news)
        for who in news.quarry if isinstance(news, ChaseEnded) else ():
            play.emit(Exited(who=who))


class EndChase(Move[ScreenPlay]):
    rule = "chases"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if at_rest(state) and state.here.chase:
            yield self.ask(DIRECTOR, "Call off the chase", yes_or_no("escaped", "The quarry gets away"))

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        quarry = tuple(sides(play.state)[0]) if answer["escaped"] == "yes" else ()
        play.emit(ChaseEnded(escaped=bool(quarry), quarry=quarry))
        for who in quarry:
            play.emit(Exited(who=who))
