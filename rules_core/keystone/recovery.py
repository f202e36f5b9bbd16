"""Paying to recover: wounds, Aggravatings, Protections and Stress."""

from collections.abc import Iterable, Iterator
from typing import Any

from rules_core.decisions import Choice, Decision, Option, Text, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.consent import Proposed
from rules_core.keystone.death import die
from rules_core.keystone.keystones import fix, payers
from rules_core.keystone.protections import protections, works
from rules_core.keystone.state import Actor, Keystone
from rules_core.keystone.tallies import ONE_DIE, StressChanged
from rules_core.table import DIRECTOR

CRITICAL_STRESS = 2  # heals every Critical wound; a Keystone pays for one point of it
STORY = Text(name="fact", label="How it comes about, if a Keystone pays", default="")


def _keystones(state: Keystone) -> list[Option]:
    """Anyone's Keystone will do."""
    able = (actor for seat in state.writers for actor in payers(state, seat, growth=True))
    return [Option(value=actor.id, label=f"A Keystone from {actor.name}", price=ONE_DIE) for actor in able]


def _pay_keystone(play: Play[Keystone], answer: Answer, plainly: str) -> None:
    payer = answer["pay"]
    seat = DIRECTOR if payer == DIRECTOR else play.state.actors[payer].seat
    fix(play, seat, payer, play.state.name(answer.actor), answer["fact"] or plainly, kind="person", growth=True)


def _helpers(state: Keystone, patient: Actor) -> dict[str, str]:
    fit = (each for each in state.living if each.sheet.stars and each.status == "active")
    return {each.id: each.name for each in fit if each.id != patient.id}


def _patients(state: Keystone) -> Iterator[Actor]:
    return (actor for actor in state.living if actor.sheet.stars and state.between_scenes)


class Healed(Event):
    notable = True
    actor: str
    what: str
    changes: dict[str, Any]

    def apply(self, state: Keystone) -> Keystone:
        return state.with_actor(self.actor, **self.changes)

    def tell(self, state: Keystone) -> str:
        return f"Healed for {state.name(self.actor)}: {self.what}."


class Recovery(Proposed):
    """Another player's Fiction Die or Stress is theirs to give, so they are asked first."""

    unanimous = True

    def _costs(self, state: Keystone, answer: Answer) -> list[tuple[Actor, str]]:
        costs = {"pay": "pays a Fiction Die", "bearer": "takes the Stress", "helper": "takes 1 Stress"}
        return [(state.actors[answer[key]], cost) for key, cost in costs.items() if answer.get(key) in state.actors]

    def concerned(self, state: Keystone, answer: Answer) -> Iterable[str]:
        return (actor.seat for actor, _ in self._costs(state, answer))

    def summary(self, state: Keystone, answer: Answer) -> str:
        costs = (f"{actor.name} {cost}" for actor, cost in self._costs(state, answer))
        return f"{super().summary(state, answer)} ({', '.join(costs)})"


class HealCrippling(Recovery):
    rule = "recovery"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _patients(state):
            if actor.crippling:
                options = Option(value="stress", label="Stress", price={"Stress": 1}), *_keystones(state)
                pay = Choice(name="pay", label="Paid with", options=options)
                yield self.ask(actor.seat, "Heal every Crippling wound", pay, STORY.but(optional=True), actor=actor.id)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        if answer["pay"] == "stress":
            play.emit(StressChanged(actor=answer.actor, by=1, why="recovery"))
        else:
            _pay_keystone(play, answer, "Recovered from crippling wounds.")
        play.emit(Healed(actor=answer.actor, what="every Crippling wound", changes={"crippling": 0}))


def heal_critical(play: Play[Keystone], who: str, bearer: str, stress: int) -> None:
    play.emit(StressChanged(actor=bearer, by=stress, why="recovery"))
    play.emit(Healed(actor=who, what="every Critical wound", changes={"critical": 0}))


class HealCritical(Recovery):
    rule = "recovery"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _patients(state):
            if actor.critical:
                options = [Option(value="stress", label="Stress alone", price={"Stress": CRITICAL_STRESS})]
                options += [each.but(price={**ONE_DIE, "Stress": 1}) for each in _keystones(state)]
                pay = Choice(name="pay", label="Paid with", options=tuple(options))
                bearer = choose("bearer", "Who takes the Stress", {actor.id: actor.name, **_helpers(state, actor)})
                fields = pay, bearer, STORY.but(optional=True)
                yield self.ask(actor.seat, "Heal every Critical wound", *fields, actor=actor.id)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        if answer["pay"] != "stress":
            _pay_keystone(play, answer, "Recovered from critical wounds.")
        heal_critical(play, answer.actor, answer["bearer"], CRITICAL_STRESS - (answer["pay"] != "stress"))


class Rescue(Recovery):
    rule = "recovery"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _patients(state):
            for seat in dict.fromkeys((actor.seat, DIRECTOR)) if actor.status == "down" else ():
                options, helpers = _keystones(state), _helpers(state, actor)
                if seat in state.directing_seats:
                    options.append(Option(value=DIRECTOR, label="A Keystone from the Director"))
                    helpers = helpers or {"stranger": "A stranger, for 1 more Stress (house rule)"}
                if options and helpers:
                    pay, helper = (
                        Choice(name="pay", label="Paid with", options=tuple(options)),
                        choose("helper", "Helped by", helpers),
                    )
                    prompt = f"Bring {actor.name} back from a Mortal wound"
                    yield self.ask(seat, prompt, pay, helper, STORY, actor=actor.id, price={"Stress": 2})

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        alone = answer["helper"] == "stranger"
        _pay_keystone(play, answer, "Was brought back from the edge of death.")
        play.emit(StressChanged(actor=answer.actor, by=2 + alone, why="recovery"))
        if not alone:
            play.emit(StressChanged(actor=answer["helper"], by=1, why="helping"))
        play.emit(Healed(actor=answer.actor, what="the Mortal wound", changes={"status": "active"}))


class LastHope(Rescue):
    """When every player's Actor is down, somebody has to be rescued or let go before there can be a Scene."""

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.between_scenes and not any(actor.sheet.stars and actor.status == "active" for actor in state.living):
            offers = sorted(super().offer(state), key=lambda offer: offer.seat == DIRECTOR)
            yield from (offer for offer in offers if not state.seats[offer.seat].assistant)


class RescueFoe(Move[Keystone]):
    """Foes have no Stress, so the Director's Keystone is the whole price."""

    rule = "foes"
    purpose = "recover"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in state.living if state.between_scenes else ():
            if not actor.sheet.stars and actor.id not in state.offstage and (actor.status == "down" or actor.critical):
                fact = Text(name="fact", label="Who helps, and how", default="")
                for seat in state.directing_seats:
                    prompt = f"Heal the Mortal and Critical wounds of {actor.name}, with the Director's Keystone"
                    yield self.ask(seat, prompt, fact, actor=actor.id)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        fact = answer["fact"] or "Was helped, and has recovered from grave wounds."
        fix(play, DIRECTOR, DIRECTOR, play.state.name(answer.actor), fact, kind="person")
        healed = {"status": "active", "critical": 0}
        play.emit(Healed(actor=answer.actor, what="every Mortal and Critical wound", changes=healed))


class LetDie(Move[Keystone]):
    rule = "death"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in state.living:
            if actor.status == "down":
                yield self.ask(actor.seat, f"Consent to the death of {actor.name}", actor=actor.id)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        die(play, answer.actor)


class AggravatingCleared(Event):
    actor: str
    index: int

    def apply(self, state: Keystone) -> Keystone:
        held = state.actors[self.actor].aggravatings
        return state.with_actor(self.actor, aggravatings=(*held[: self.index], *held[self.index + 1 :]))

    def tell(self, state: Keystone) -> str:
        actor = state.actors[self.actor]
        return f"Healed for {actor.name}: {actor.aggravatings[self.index].name}."


class ClearAggravating(Recovery):
    rule = "aggravating"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _patients(state):
            free = (
                [Option(value="culture", label="Their Culture Modifier")] if actor.sheet.modifiers("recovery") else []
            )
            if actor.aggravatings and (options := free or _keystones(state)):
                which = choose("which", "Aggravating", {str(i): each.name for i, each in enumerate(actor.aggravatings)})
                fields = which, Choice(name="pay", label="Paid with", options=tuple(options)), STORY.but(optional=True)
                yield self.ask(actor.seat, "Clear an Aggravating", *fields, actor=actor.id)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        if answer["pay"] != "culture":
            _pay_keystone(play, answer, "An old wound has finally healed.")
        play.emit(AggravatingCleared(actor=answer.actor, index=int(answer["which"])))


class Repair(Recovery):
    rule = "protections"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _patients(state):
            coming = state.but(scene_number=state.scene_number + 1)
            damaged = {key: name for key, name in protections(actor).items() if not works(coming, actor, key)}
            if damaged and (options := _keystones(state)):
                pay = Choice(name="pay", label="Paid with", options=tuple(options))
                fields = choose("which", "Protection", damaged), pay, STORY.but(optional=True)
                yield self.ask(actor.seat, "Repair a Protection", *fields, actor=actor.id)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        actor = play.state.actors[answer.actor]
        name = protections(actor)[answer["which"]]
        _pay_keystone(play, answer, f"{name} is whole again.")
        worn = {key: ready for key, ready in actor.worn.items() if key != answer["which"]}
        play.emit(Healed(actor=actor.id, what=name, changes={"worn": worn}))


class CognitiveWoundTaken(Event):
    actor: str
    name: str

    def apply(self, state: Keystone) -> Keystone:
        return state.with_actor(self.actor, cognitive_wounds=(*state.actors[self.actor].cognitive_wounds, self.name))

    def tell(self, state: Keystone) -> str:
        return f"Cognitive Wound for {state.name(self.actor)}: {self.name}."


class TakeCognitiveWound(Move[Keystone]):
    rule = "cognitive"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _patients(state) if state.episode_over else ():
            if actor.stress:
                name = Text(name="name", label="The Cognitive Wound")
                yield self.ask(actor.seat, "Trade all your Stress for a Cognitive Wound", name, actor=actor.id)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(CognitiveWoundTaken(actor=answer.actor, name=answer["name"]))
        play.emit(
            StressChanged(actor=answer.actor, by=-play.state.actors[answer.actor].stress, why="a Cognitive Wound")
        )
