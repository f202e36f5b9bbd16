"""Getting resources, slotting them and readying them."""

from collections.abc import Iterator
from typing import Any

from rules_core.decisions import Choice, Decision, Option, Text, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay import steps
from rules_core.screenplay.descriptions import DetailsSpent, PropReadied, can_be_readied, with_detail
from rules_core.screenplay.sheets import MOST_RESOURCES, Resource, same_name
from rules_core.screenplay.state import Character, ScreenPlay

# The usual kinds of resource, for players who would rather not write a sheet.
KINDS: dict[str, tuple[str, dict[str, Any]]] = {
    "tool": ("A tool: +1 step", {}),
    "worn": ("Worn, always ready: +1 step", {"kind": "worn"}),
    "skill": ("A skill or background: +1 step", {"kind": "skill"}),
    "one_handed": ("A one-handed weapon: +1 damage", {"bonus": "damage"}),
    "two_handed": ("A two-handed weapon: +2 damage", {"bonus": "damage", "hands": 2}),
    "thrown": ("A thrown weapon: +1 damage, Close", {"bonus": "damage", "ranged": True}),
    "bow": ("A bow: +2 damage, Far", {"bonus": "damage", "hands": 2, "ranged": True}),
    "pistol": ("A pistol: +2 damage, Close", {"bonus": "damage", "ranged": True, "advanced": True}),
    "rifle": ("A rifle: +3 damage, Far", {"bonus": "damage", "hands": 2, "ranged": True, "advanced": True}),
    "explosive": ("An explosive: +1 and d4 damage, Close", {"bonus": "damage", "ranged": True, "explosive": True}),
}
KIND_LABELS = {kind: label for kind, (label, _) in KINDS.items()}


def resource_of(name: str, kind: str, potential: str) -> Resource:
    return Resource(name=name, potential=potential if kind == "skill" else "", **KINDS[kind][1])


def _packing(state: ScreenPlay) -> list[Character]:
    """Who may change their slots: anyone, until the scene's first description."""
    if state.scene and state.scene.described:
        return []
    return [character for character in state.cast.values() if character.status != "dead"]


def _has_free_slot(character: Character) -> bool:
    return sum(each.bonus != "unslotted" for each in character.resources.values()) < character.slots


class ResourceSet(Event):
    who: str
    key: str
    resource: Resource

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_character(self.who, resources={**state.cast[self.who].resources, self.key: self.resource})

    def tell(self, state: ScreenPlay) -> str:
        slot = "not slotted" if self.resource.bonus == "unslotted" else f"slotted for its {self.resource.bonus} bonus"
        return f"{state.name(self.who)}: {self.resource.name}, {slot}."


class Acquire(Move[ScreenPlay]):
    rule = "slots"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for character in _packing(state):
            if len(character.resources) < MOST_RESOURCES:
                potentials = {key: each.name for key, each in character.potentials.items()}
                yield self.ask(
                    character.seat,
                    "Add a resource to a sheet",
                    Text(
                        name="name", label="Resource", known=tuple(each.name for each in character.resources.values())
                    ),
                    choose("kind", "Kind", KIND_LABELS),
                    choose("potential", "The potential that it comes from", potentials, only_with={"kind": ("skill",)}),
                    actor=character.id,
                )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        character = play.state.cast[answer.actor]
        resource = resource_of(answer["name"], answer["kind"], character.potentials[answer["potential"]].name)
        # One item never fills two slots: naming it again replaces it.
        same = next((key for key, each in character.resources.items() if same_name(each.name, resource.name)), None)
        if not (_has_free_slot(character) or (same and character.resources[same].bonus != "unslotted")):
            resource = resource.but(bonus="unslotted")
        last = max((int(key[1:]) for key in character.resources), default=0)
        play.emit(ResourceSet(who=character.id, key=same or f"r{last + 1}", resource=resource))


class Slot(Move[ScreenPlay]):
    rule = "slots"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for character in _packing(state):
            if character.resources:
                free = _has_free_slot(character)
                fits = tuple(key for key, each in character.resources.items() if free or each.bonus != "unslotted")
                options = (
                    Option(value="step", label="+1 step", only_with={"resource": fits}),
                    Option(value="damage", label="Its damage bonus", only_with={"resource": fits}),
                    Option(value="unslotted", label="Out of its slot"),
                )
                which = choose("resource", "Resource", {key: each.name for key, each in character.resources.items()})
                bonus = Choice(name="bonus", label="Slot it for", options=options)
                yield self.ask(character.seat, "Change a resource slot", which, bonus, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        resource = play.state.cast[answer.actor].resources[answer["resource"]].but(bonus=answer["bonus"])
        play.emit(ResourceSet(who=answer.actor, key=answer["resource"], resource=resource))


class Ready(Move[ScreenPlay]):
    rule = "resources"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if character := with_detail(state):
            usable = steps.usable_resources(character).items()
            if props := {key: each.name for key, each in usable if can_be_readied(state, character.id, key)}:
                prop = choose("resource", "Prop", props)
                yield self.ask(character.seat, "Ready a prop", prop, actor=character.id, price={"details": 1})

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(PropReadied(who=answer.actor, resource=answer["resource"]))
        play.emit(DetailsSpent(count=1))


class PropStowed(Event):
    who: str
    resource: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        stance = state.stance(self.who)
        drawn = {**stance.drawn, self.resource: stance.drawn[self.resource] - 1}
        readied = tuple(key for key in stance.readied if key != self.resource)
        return state.with_stance(self.who, readied=readied, drawn=drawn)

    def tell(self, state: ScreenPlay) -> str:
        return f"Put away by {state.name(self.who)}: {state.cast[self.who].resources[self.resource].name}."


class Stow(Move[ScreenPlay]):
    rule = "resources"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if (turn := state.turn_at("describe")) and (readied := state.stance(turn.actor).readied):
            character = state.cast[turn.actor]
            prop = choose("resource", "Prop", {key: character.resources[key].name for key in readied})
            yield self.ask(character.seat, "Put a prop away", prop, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        play.emit(PropStowed(who=answer.actor, resource=answer["resource"]))
