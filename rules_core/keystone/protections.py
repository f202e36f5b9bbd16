"""Protections, which soften the first wound of a Scene and wear as they do."""

from collections.abc import Iterator

from rules_core.decisions import Decision, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.sheets import CRIPPLING, CRITICAL, MORTAL, SCRATCH
from rules_core.keystone.state import Actor, Keystone
from rules_core.keystone.wounds import WOUNDS

SCENES_TO_MEND = {SCRATCH: 1, CRIPPLING: 2, CRITICAL: 3}  # a Mortal wound breaks a Protection


def protections(actor: Actor) -> dict[str, str]:
    holders = {f"a{n}": each.conditions for n, each in enumerate(actor.sheet.aptitudes, 1)}
    holders |= {f"i{n}": each.conditions for n, each in enumerate(actor.sheet.items, 1)}
    return {
        f"{key}.{number}": condition.name
        for key, conditions in holders.items()
        for number, condition in enumerate(conditions, 1)
        if condition.benefit == "protection"
    }


def works(state: Keystone, actor: Actor, protection: str) -> bool:
    ready_in = actor.worn.get(protection, 0)
    return ready_in is not None and ready_in <= state.scene_number


class BlowMet(Event):
    protection: str = ""

    def apply(self, state: Keystone) -> Keystone:
        blow, *rest = state.current_ciak.blows
        victim = state.actors[blow.victim]
        state = state.with_actor(victim.id, hit_in=state.scene_number)
        if self.protection:
            wait = SCENES_TO_MEND.get(blow.severity)
            state = state.with_actor(
                victim.id, worn={**victim.worn, self.protection: wait and state.scene_number + wait}
            )
        blow = blow.but(guarded=True, severity=blow.severity - bool(self.protection))
        return state.with_ciak(blows=(*([blow] if blow.severity >= victim.sheet.part.lightest_wound else []), *rest))

    def tell(self, state: Keystone) -> str:
        blow = state.current_ciak.blows[0]
        victim = state.actors[blow.victim]
        if not self.protection:
            return ""
        effect = "stops" if blow.severity == victim.sheet.part.lightest_wound else "softens"
        broken = ", and breaks" * (blow.severity == MORTAL)
        return (
            f"{protections(victim)[self.protection]} {effect} a {WOUNDS[blow.severity]} wound to {victim.name}{broken}."
        )


class Protect(Move[Keystone]):
    rule = "protections"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.ciak and state.ciak.blows and not (blow := state.ciak.blows[0]).guarded:
            victim = state.actors[blow.victim]
            first = victim.hit_in != state.scene_number
            ready = {key: name for key, name in protections(victim).items() if first and works(state, victim, key)}
            field = choose("protection", "Protection", {**ready, "none": "Take it unprotected"})
            yield self.ask(
                victim.seat, f"A {WOUNDS[blow.severity]} wound is coming for {victim.name}", field, actor=victim.id
            )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(BlowMet(protection="" if answer["protection"] == "none" else answer["protection"]))
