"""The state of a Keystone story: its Actors, the Scene being played and that Scene's current Ciak."""

from typing import Any, Self

from pydantic import Field

from rules_core.frozen import Frozen
from rules_core.keystone.sheets import ActorSheet
from rules_core.keystone.trials import Trial
from rules_core.results import Result
from rules_core.table import Table


class Actor(Frozen):
    id: str
    seat: str
    sheet: ActorSheet
    fiction_dice: int = 0
    stress: int = 0

    @property
    def name(self) -> str:
        return self.sheet.name


class Declaration(Frozen):
    """What an Actor sets out to do in a Ciak."""

    actor: str
    text: str
    aptitude: int | None = None  # its place on the sheet
    targets: tuple[str, ...] = ()
    stakes: str = "none"
    trial: Trial | None = None


class Ciak(Frozen):
    number: int
    declarations: dict[str, Declaration] = Field(default_factory=dict)  # by Actor, in the order made
    results: tuple[Result, ...] = ()  # empty until it is resolved

    @property
    def trials(self) -> dict[str, Trial]:
        return {who: declared.trial for who, declared in self.declarations.items() if declared.trial}

    @property
    def committed(self) -> bool:
        """Whether dice have fallen or results are in, so that the Ciak must be played out as declared."""
        return bool(self.results) or any(trial.faces for trial in self.trials.values())


class Scene(Frozen):
    goal: str
    place: str
    ending: str = ""
    cast: tuple[str, ...]


class Keystone(Table):
    actors: dict[str, Actor] = Field(default_factory=dict)
    scene: Scene | None = None
    ciak: Ciak | None = None  # None until the Scene has had its opening

    @property
    def cast(self) -> list[Actor]:
        return [self.actors[who] for who in self.scene.cast] if self.scene else []

    @property
    def current_ciak(self) -> Ciak:
        assert self.ciak is not None
        return self.ciak

    def with_actor(self, actor: Actor) -> Self:
        return self.but(actors={**self.actors, actor.id: actor})

    def with_declaration(self, declaration: Declaration) -> Self:
        ciak = self.current_ciak
        return self.but(ciak=ciak.but(declarations={**ciak.declarations, declaration.actor: declaration}))

    def with_trial(self, who: str, **changes: Any) -> Self:
        ciak = self.current_ciak
        return self.with_declaration(ciak.declarations[who].but(trial=ciak.trials[who].but(**changes)))
