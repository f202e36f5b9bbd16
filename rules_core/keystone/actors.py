"""Bringing Actors into the story, and who moves each."""

from collections.abc import Iterator

from rules_core.decisions import Decision, Sheet
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.sheets import PARTS, ActorSheet
from rules_core.keystone.state import Actor, Keystone
from rules_core.table import DIRECTOR


def writers_without_lead(state: Keystone) -> list[str]:
    leading = {actor.seat for actor in state.actors.values() if actor.sheet.role == "protagonist"}
    return [seat for seat in state.writers if seat not in leading]


def mover(state: Keystone, sheet: ActorSheet, author: str) -> str:
    """The seat that plays a new Actor. Anyone may write a sheet, but its role says whose it is."""
    if sheet.role in ("antagonist", "opponent"):
        return DIRECTOR
    if sheet.stars and author == DIRECTOR:
        return (writers_without_lead(state) or state.writers)[0]
    return author


class ActorEnrolled(Event):
    """A new Actor, who walks into the Scene if one is being played."""

    actor: Actor

    def apply(self, state: Keystone) -> Keystone:
        scene = state.scene and state.scene.but(cast=(*state.scene.cast, self.actor.id))
        return state.with_actor(self.actor).but(scene=scene)

    def tell(self, state: Keystone) -> str:
        title, player = PARTS[self.actor.sheet.role].title, state.seats[self.actor.seat].name
        return f"{self.actor.name} joins the story ({title}, played by {player})."


class Enrol(Move[Keystone]):
    rule = "actors"
    purpose = "enrol"

    def __init__(self, only_without_lead: bool) -> None:
        self.only_without_lead = only_without_lead

    def offer(self, state: Keystone) -> Iterator[Decision]:
        prompt = "Create your Protagonist" if self.only_without_lead else "Bring in an Actor"
        for seat in writers_without_lead(state) if self.only_without_lead else state.seats:
            yield self.ask(seat, prompt, Sheet(name="sheet", label="Sheet", rule="backstory"))

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        state, sheet = play.state, answer["sheet"]
        actor = Actor(id=f"c{len(state.actors) + 1}", seat=mover(state, sheet, answer.seat), sheet=sheet)
        play.emit(ActorEnrolled(actor=actor))
