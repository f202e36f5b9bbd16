"""Scenes: setting one, opening it and cutting it."""

from collections.abc import Iterator

from rules_core.decisions import Choices, Decision, Option, Text
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.keystone.ciaks import CiakCalled
from rules_core.keystone.state import Keystone, Scene
from rules_core.table import DIRECTOR


class SceneFramed(Event):
    scene: Scene

    def apply(self, state: Keystone) -> Keystone:
        return state.but(scene=self.scene, scene_number=state.scene_number + 1, rolls={})

    def tell(self, state: Keystone) -> str:
        return f"Scene {state.scene_number + 1}: {self.scene.place}. Goal: {self.scene.goal}"


class SceneStruck(Event):
    def apply(self, state: Keystone) -> Keystone:
        return state.but(scene=None, ciak=None)

    def tell(self, state: Keystone) -> str:
        return f"Cut. Scene {state.scene_number} ends."


class FrameScene(Move[Keystone]):
    rule = "scenes"
    purpose = "scene"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.scene is None:
            actors = state.actors.values()
            yield self.ask(
                DIRECTOR,
                "Set the Scene",
                Text(name="goal", label="Goal", role="goal"),
                Text(name="place", label="Place", role="place"),
                Text(name="ending", label="It ends when", role="ending", default=""),
                Choices(
                    name="cast",
                    label="Cast",
                    role="cast",
                    options=tuple(Option(value=actor.id, label=actor.name) for actor in actors),
                    default=tuple(actor.id for actor in actors if actor.seat != DIRECTOR),
                    least=1,
                ),
            )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(SceneFramed(scene=Scene(**answer.values)))


class OpenScene(Move[Keystone]):
    rule = "scenes"
    purpose = "opening"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.scene and state.ciak is None:
            yield self.ask(DIRECTOR, "Open the Scene", Text(name="text", label="Opening", form="prose", role="prose"))

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(Said(kind="opening", seat=answer.seat, text=answer["text"]))
        play.emit(CiakCalled(number=1))


class Cut(Move[Keystone]):
    rule = "cut"
    purpose = "cut"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.scene and not (state.ciak and state.ciak.committed):
            for seat in state.seats if state.seats[DIRECTOR].assistant else [DIRECTOR]:
                yield self.ask(seat, "End the Scene")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(SceneStruck())
