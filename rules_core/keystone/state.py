"""Everything that a Keystone story remembers."""

from typing import Any, Literal, Self

from pydantic import Field

from rules_core.frozen import Frozen
from rules_core.keystone.sheets import ActorSheet
from rules_core.keystone.trials import Trial, TrialResult
from rules_core.results import Effect
from rules_core.table import DIRECTOR, Table

DrawbackKind = Literal["die", "difficulty", "threshold", "wound_taken", "wound_dealt"]


class Drawback(Frozen):
    """A Setback, which is used up once it bites, or an Aggravating, which bites whenever there is a Scratch."""

    kind: DrawbackKind
    name: str


class SpecialEffect(Frozen):
    name: str
    duration: int  # 0 is Instant, 1 Maintained and 2 Conditional


class Actor(Frozen):
    id: str
    seat: str
    sheet: ActorSheet
    status: Literal["active", "falling", "down", "dead"] = "active"  # falling: Mortal, with the fate undecided
    fiction_dice: int = 0
    stress: int = 0
    scratches: int = 0
    scratched_until: int = 0  # the last Ciak of this Scene in which a Scratch costs a die
    crippling: int = 0
    critical: int = 0
    setbacks: tuple[Drawback, ...] = ()
    aggravatings: tuple[Drawback, ...] = ()
    cognitive_wounds: tuple[str, ...] = ()
    worn: dict[str, int | None] = Field(default_factory=dict)  # the Scene in which a Protection next works, if ever
    effects: tuple[SpecialEffect, ...] = ()
    # The last Scene in which each once-a-Scene thing happened.
    hit_in: int = -1
    treated_in: int = -1
    gave_in: int = -1
    gave_in_ciak: int = 0  # the Ciak of that Scene

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def players(self) -> bool:
        return self.seat != DIRECTOR

    @property
    def shared(self) -> bool:
        """Whether the Director may move this player's Actor too."""
        return self.players and self.sheet.role == "co-protagonist"

    def drawbacks(self, kind: DrawbackKind) -> int:
        return sum(each.kind == kind for each in (*self.setbacks, *(self.aggravatings if self.scratches else ())))


class Declaration(Frozen):
    """What an Actor sets out to do in a Ciak, and how far it has been resolved."""

    actor: str
    text: str = ""  # empty for an Actor who holds back
    directed: bool = False  # the Director made it for a player's Co-Protagonist
    aptitude: int | None = None  # its place on the sheet
    conditions: tuple[int, ...] = ()
    item: int | None = None
    targets: tuple[str, ...] = ()
    stakes: str = "none"
    spread: bool = False
    raised: int | None = None  # points added to the Threshold by choice; None until chosen
    group_dice: int = 0
    stress_spent: int | None = None
    trial: Trial | None = None  # fixed when the dice fall
    accepted: bool = False
    bought: bool = False
    result: TrialResult | None = None
    done: tuple[str, ...] = ()  # the steps of resolution that are behind it
    effects: tuple[Effect, ...] = ()

    @property
    def tried(self) -> bool:
        return self.stakes != "none"


class Blow(Frozen):
    """A wound on its way to its victim."""

    by: str
    victim: str
    severity: int
    guarded: bool = False  # the victim has had the chance of a Protection


class Ciak(Frozen):
    number: int
    declarations: dict[str, Declaration] = Field(default_factory=dict)  # by Actor, in the order made
    blows: tuple[Blow, ...] = ()
    effect: tuple[str, SpecialEffect] | None = None  # proposed, and open to the Director's counter
    countered: bool = False
    resolved: bool = False

    @property
    def committed(self) -> bool:
        """Whether dice have fallen or results are in, so that the Ciak must be played out as declared."""
        return self.resolved or any(each.trial or each.result for each in self.declarations.values())


class Scene(Frozen):
    goal: str
    place: str
    ending: str = ""
    cast: tuple[str, ...]
    sequence: Literal["narrative", "action"] = "narrative"
    stage: Literal["playing", "proposed", "ending"] = "playing"
    trials: int = 0  # settled in this Sequence
    last: str = ""
    # What the solo rules pace a Scene by.
    headway: int = 0
    last_proposal: int = 0
    twisted: bool = False
    fought: bool = False


class Proposal(Frozen):
    """A move that waits for the table's consent."""

    move: str
    seat: str
    actor: str | None
    values: dict[str, Any]
    summary: str
    voters: tuple[str, ...]
    unanimous: bool


class GroupMilestone(Frozen):
    characteristic: str
    name: str
    strong: bool = False


class Group(Frozen):
    name: str
    milestones: tuple[GroupMilestone, ...]
    used: bool = False  # this Episode


class Subplot(Frozen):
    focus: str
    controller: str
    home: str  # the seat that moves the focus outside the sub-plot
    aspects: dict[str, str] = Field(default_factory=dict)
    owed: int  # the Director's opening Keystones
    suggestion: dict[str, Any] | None = None
    suggested_in: int = -1


class Options(Frozen):
    variant: bool = False
    minimum: int = 1
    starting_dice: int = 0


class Keystone(Table):
    options: Options | None = None
    actors: dict[str, Actor] = Field(default_factory=dict)
    enrolled: int = 0
    scene: Scene | None = None
    ciak: Ciak | None = None  # None until the Scene has had its opening
    ready: bool = True  # False while solo players are between Scenes
    episode: int = 1
    series: int = 1
    episode_over: bool = False  # from the end of an Episode until the next Scene
    twists: int = 0
    fixed: tuple[str, ...] = ()  # the players who have fixed this Scene's Keystone
    directors_keystones: int = 0  # this Episode's
    proposal: Proposal | None = None
    group: Group | None = None
    subplot: Subplot | None = None
    unmourned: tuple[str, ...] = ()  # dead Protagonists that the Director owes a Keystone
    legacies: dict[str, int] = Field(default_factory=dict)  # Fiction Dice waiting for a seat's next Protagonist

    @property
    def solo(self) -> bool:
        return self.seats[DIRECTOR].assistant

    @property
    def directing_seats(self) -> list[str]:
        return list(self.seats) if self.solo else [DIRECTOR]

    @property
    def here(self) -> Scene:
        assert self.scene is not None
        return self.scene

    @property
    def current_ciak(self) -> Ciak:
        assert self.ciak is not None
        return self.ciak

    @property
    def cast(self) -> list[Actor]:
        return [self.actors[who] for who in self.scene.cast] if self.scene else []

    @property
    def standing(self) -> list[Actor]:
        return [actor for actor in self.cast if actor.status == "active"]

    @property
    def living(self) -> list[Actor]:
        return [actor for actor in self.actors.values() if actor.status != "dead"]

    @property
    def declarations(self) -> list[Declaration]:
        return list(self.ciak.declarations.values()) if self.ciak else []

    @property
    def playing(self) -> bool:
        return self.ciak is not None and self.here.stage == "playing"

    @property
    def at_rest(self) -> bool:
        """Whether the Scene is being played and nobody has yet declared in this Ciak."""
        return self.playing and not self.current_ciak.declarations

    @property
    def owes_a_trial(self) -> bool:
        """Whether an Action Sequence has had no Trial yet. Until it has, neither it nor its Scene can end."""
        return self.here.sequence == "action" and not self.here.trials

    @property
    def between_scenes(self) -> bool:
        return self.scene is None and self.options is not None

    def name(self, who: str) -> str:
        return self.actors[who].name

    def declared(self, who: str) -> Declaration:
        return self.current_ciak.declarations[who]

    def seat_of(self, declared: Declaration) -> str:
        """The seat that carries a declaration out."""
        return DIRECTOR if declared.directed else self.actors[declared.actor].seat

    def moved_by(self, actors: list[Actor]) -> list[tuple[str, Actor]]:
        """Each Actor with each seat that may move it. A seat's own come first, since the first is the default."""
        return [*((actor.seat, actor) for actor in actors), *((DIRECTOR, actor) for actor in actors if actor.shared)]

    def with_actor(self, who: str, **changes: Any) -> Self:
        return self.but(actors={**self.actors, who: self.actors[who].but(**changes)})

    def with_scene(self, **changes: Any) -> Self:
        return self.but(scene=self.here.but(**changes))

    def with_ciak(self, **changes: Any) -> Self:
        return self.but(ciak=self.current_ciak.but(**changes))

    def with_declaration(self, who: str, **changes: Any) -> Self:
        return self.with_ciak(declarations={**self.current_ciak.declarations, who: self.declared(who).but(**changes)})

    def with_effect(self, by: str, effect: Effect) -> Self:
        """Note something that the outcome of an Actor's action must honour."""
        if self.ciak is None or by not in self.ciak.declarations:
            return self
        return self.with_declaration(by, effects=(*self.declared(by).effects, effect))
