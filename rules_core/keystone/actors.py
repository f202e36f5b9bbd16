"""Bringing Actors into the story, who moves each, and who carries on after a death."""

from collections.abc import Iterable, Iterator

from rules_core.decisions import Decision, Field, Number, Sheet, Text, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.keystone.consent import Proposed
from rules_core.keystone.sheets import (
    AGES,
    BENEFITS,
    MODIFIERS,
    PARTS,
    ActorSheet,
    Aptitude,
    Condition,
    Item,
    Milestone,
    NewSheet,
    Role,
)
from rules_core.keystone.state import Actor, Keystone
from rules_core.keystone.tallies import FictionDiceChanged
from rules_core.table import DIRECTOR

_PLAYERS_ROLES: tuple[Role, ...] = ("co-protagonist", "minor-role")
_DIRECTORS_ROLES: tuple[Role, ...] = ("antagonist", "opponent", "minor-role", "co-protagonist")
SHEET = Sheet(name="sheet", label="Character sheet", rule="backstory")


def writers_without_lead(state: Keystone) -> list[str]:
    leading = {actor.seat for actor in state.living if actor.sheet.role == "protagonist"}
    return [seat for seat in state.writers if seat not in leading]


def mover(state: Keystone, role: Role, author: str) -> str:
    """The seat that plays an Actor. Anyone may write a sheet, but its role says whose it is."""
    if role in ("antagonist", "opponent"):
        return DIRECTOR
    if PARTS[role].dice is None and author == DIRECTOR:
        return (writers_without_lead(state) or state.writers)[0]
    return author


def names(actors: list[Actor]) -> dict[str, str]:
    return {actor.id: actor.name for actor in actors}


class ActorEnrolled(Event):
    actor: Actor

    def apply(self, state: Keystone) -> Keystone:
        state = state.with_offstage(self.actor.id, self.actor.seat)
        return state.but(actors={**state.actors, self.actor.id: self.actor}, enrolled=state.enrolled + 1)

    def tell(self, state: Keystone) -> str:
        return f"{self.actor.name}: {self.actor.sheet.part.title}, played by {state.seats[self.actor.seat].name}."


class RoleChanged(Event):
    actor: str
    role: Role
    seat: str

    def apply(self, state: Keystone) -> Keystone:
        sheet = state.actors[self.actor].sheet
        sheet = sheet.but(role=self.role, dice=None, count=1 if PARTS[self.role].dice is None else sheet.count)
        state = state if self.seat == DIRECTOR else state.with_onstage([self.actor])
        return state.with_actor(self.actor, sheet=sheet, seat=self.seat)

    def tell(self, state: Keystone) -> str:
        return f"{state.name(self.actor)}: now {PARTS[self.role].title}, played by {state.seats[self.seat].name}."


class LegacyClaimed(Event):
    seat: str

    def apply(self, state: Keystone) -> Keystone:
        return state.but(legacies={seat: dice for seat, dice in state.legacies.items() if seat != self.seat})


class LegacyAdded(Event):
    seat: str
    dice: int

    def apply(self, state: Keystone) -> Keystone:
        return state.but(legacies={**state.legacies, self.seat: state.legacies.get(self.seat, 0) + self.dice})


def _take_the_lead(play: Play[Keystone], who: str) -> None:
    state = play.state
    seat = state.actors[who].seat
    if seat in state.legacies:
        play.emit(LegacyClaimed(seat=seat))
        dice, why = state.legacies[seat], "inherited"
    else:
        dice, why = state.options.starting_dice if state.options else 0, "solo house rule"
    if dice:
        play.emit(FictionDiceChanged(actor=who, by=dice, why=why))


def enrol(play: Play[Keystone], author: str, sheet: NewSheet) -> None:
    who, seat = f"c{play.state.enrolled + 1}", mover(play.state, sheet.role, author)
    first = seat in writers_without_lead(play.state) or seat in play.state.legacies
    play.emit(ActorEnrolled(actor=Actor(id=who, seat=seat, sheet=ActorSheet(**dict(sheet)))))
    if sheet.role == "protagonist" and first:
        _take_the_lead(play, who)


class Enrol(Move[Keystone]):
    rule = "actors"
    purpose = "enrol"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat in state.seats if state.options else ():
            yield self.ask(seat, "Add an Actor from a sheet", SHEET)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        enrol(play, answer.seat, answer["sheet"])


class EnrolLead(Enrol):
    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat in writers_without_lead(state) if state.between_scenes else ():
            yield self.ask(seat, "Choose a successor" if seat in state.legacies else "Choose a Protagonist", SHEET)


def _gift(age: str) -> Iterator[Field]:
    learnt = {age + "_gives": ("aptitude",)}
    yield Text(name=age, label=f"Milestone: {age}")
    yield choose(f"{age}_gives", "Its Culture Modifier", MODIFIERS, rule="culture")
    yield Text(
        name=f"{age}_aptitude", label="The Aptitude, new or named before", default="Gets By", only_with=learnt, known=()
    )
    yield Text(name=f"{age}_condition", label="Its Condition", default="Practised", only_with=learnt)
    yield choose(f"{age}_benefit", "The Condition's benefit", BENEFITS, rule="conditions", only_with=learnt)


class CreateLead(Move[Keystone]):
    rule = "backstory"
    purpose = "enrol"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.options:
            fields = (
                Text(name="name", label="Name"),
                Text(name="looks", label="Physical details", default=""),
                Text(name="culture", label="Culture", default=""),
                *(field for age in AGES for field in _gift(age)),
                Text(name="item", label="An item that they carry", default=""),
            )
            for seat in state.writers:
                yield self.ask(seat, "Make a new Protagonist, step by step", *fields)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        learnt: dict[str, list[Condition]] = {}
        for age in AGES:
            if answer[f"{age}_gives"] == "aptitude":
                condition = Condition(name=answer[f"{age}_condition"], benefit=answer[f"{age}_benefit"])
                name = answer[f"{age}_aptitude"]
                name = next((known for known in learnt if known.casefold() == name.casefold()), name)
                learnt.setdefault(name, []).append(condition)
        sheet = NewSheet(
            name=answer["name"],
            looks=answer["looks"],
            culture=answer["culture"],
            backstory=tuple(Milestone(fact=answer[age], age=age, modifier=answer[f"{age}_gives"]) for age in AGES),
            aptitudes=tuple(Aptitude(name=name, conditions=tuple(each)) for name, each in learnt.items()),
            items=(Item(name=answer["item"]),) if answer["item"] else (),
        )
        enrol(play, answer.seat, sheet)


class CreateActor(Move[Keystone]):
    rule = "actors"
    purpose = "enrol"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat in state.seats if state.options else ():
            roles = _DIRECTORS_ROLES if seat == DIRECTOR else _PLAYERS_ROLES
            mob = {"role": ("opponent", "minor-role")}
            yield self.ask(
                seat,
                "Make any other Actor, step by step",
                Text(name="name", label="Name"),
                choose("role", "Role", {role: PARTS[role].title for role in roles}),
                Number(name="count", label="How many", low=1, high=50, default=1, only_with=mob),
                Text(name="aptitude", label="An Aptitude", default=""),
                choose("benefit", "Its benefit", BENEFITS, about="aptitude", rule="conditions"),
            )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        aptitudes = []
        if answer["aptitude"]:
            condition = Condition(name="Practised", benefit=answer["benefit"])
            aptitudes = [Aptitude(name=answer["aptitude"], conditions=(condition,))]
        count = answer["count"] if answer["role"] in ("opponent", "minor-role") else 1
        enrol(
            play,
            answer.seat,
            NewSheet(name=answer["name"], role=answer["role"], count=count, aptitudes=tuple(aptitudes)),
        )


class Succeed(Proposed):
    """Another player's Co-Protagonist is theirs to give, so they are asked first."""

    rule = "succession"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        heirs = [actor for actor in state.living if actor.sheet.role == "co-protagonist"]
        for seat in state.legacies if heirs and not state.declarations else ():
            own_first = names([each for each in heirs if each.seat == seat]) | names(heirs)
            yield self.ask(seat, "Make a Co-Protagonist your Protagonist", choose("who", "Who", own_first))

    def concerned(self, state: Keystone, answer: Answer) -> Iterable[str]:
        return [state.actors[answer["who"]].seat]

    def summary(self, state: Keystone, answer: Answer) -> str:
        return f"Your Co-Protagonist {state.name(answer['who'])} becomes their Protagonist"

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(RoleChanged(actor=answer["who"], role="protagonist", seat=answer.seat))
        _take_the_lead(play, answer["who"])


class Bequeath(Move[Keystone]):
    rule = "succession"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for giver in state.living if state.legacies else ():
            heirs = {seat: state.seats[seat].name for seat in state.legacies if seat != giver.seat}
            if heirs and giver.fiction_dice:
                dice = Number(name="dice", label="Fiction Dice", low=1, high=giver.fiction_dice, default=1)
                prompt = "Give Fiction Dice to a player's next Protagonist"
                yield self.ask(giver.seat, prompt, choose("seat", "For", heirs), dice, actor=giver.id)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(FictionDiceChanged(actor=answer.actor, by=-answer["dice"], why="a gift"))
        play.emit(LegacyAdded(seat=answer["seat"], dice=answer["dice"]))


class ActorHandedOver(Event):
    actor: str
    seat: str

    def apply(self, state: Keystone) -> Keystone:
        state = state if self.seat == DIRECTOR else state.with_onstage([self.actor])
        return state.with_actor(self.actor, seat=self.seat)

    def tell(self, state: Keystone) -> str:
        return f"{state.name(self.actor)}: now played by {state.seats[self.seat].name}."


class HandOver(Move[Keystone]):
    """How players share an Actor."""

    rule = "actors"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in state.living if not state.declarations and not state.subplot else ():
            others = {seat: state.seats[seat].name for seat in state.writers if seat != actor.seat}
            kept = sum(each.seat == actor.seat and each.sheet.role == "protagonist" for each in state.living)
            last_lead = actor.sheet.role == "protagonist" and kept == 1 and state.scene is None
            if others and actor.sheet.role not in ("antagonist", "opponent") and not last_lead:
                yield self.ask(
                    actor.seat, "Let another player move an Actor", choose("seat", "Who", others), actor=actor.id
                )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(ActorHandedOver(actor=answer.actor, seat=answer["seat"]))
