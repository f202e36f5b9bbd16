"""Keystones that change a sheet: Aptitudes, Conditions, the Backstory and an Actor's role. And items."""

from collections.abc import Iterable, Iterator

from rules_core.decisions import Choice, Decision, Option, Text, choose
from rules_core.events import Event
from rules_core.game import Answer, Play
from rules_core.keystone.actors import RoleChanged, mover, names
from rules_core.keystone.consent import Proposed
from rules_core.keystone.keystones import FACT, fix, payers, who_may_fix
from rules_core.keystone.sheets import BENEFITS, PARTS, ActorSheet, Aptitude, Condition, Item, Milestone, Role
from rules_core.keystone.state import Actor, Keystone
from rules_core.keystone.tallies import ONE_DIE
from rules_core.table import DIRECTOR

RECASTS: dict[Role, tuple[Role, ...]] = {
    "opponent": ("antagonist", "minor-role"),
    "minor-role": ("opponent", "co-protagonist"),
}


def _growers(state: Keystone) -> Iterator[Actor]:
    for seat, _ in who_may_fix(state, growth=True) if not state.declarations else ():
        yield from payers(state, seat, growth=True)


class SheetGrew(Event):
    actor: str
    sheet: ActorSheet
    gain: str

    def apply(self, state: Keystone) -> Keystone:
        return state.with_actor(self.actor, sheet=self.sheet)

    def tell(self, state: Keystone) -> str:
        return f"New on the sheet of {state.name(self.actor)}: {self.gain}."


class Learn(Proposed):
    rule = "aptitudes"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _growers(state):
            known = {f"a{number}": each.name for number, each in enumerate(actor.sheet.aptitudes, 1)}
            yield self.ask(
                actor.seat,
                "Spend a Keystone on an Aptitude or a Condition",
                FACT,
                choose("aptitude", "Aptitude", {**known, "new": "A new one"}),
                Text(name="new", label="The new Aptitude", default="Hard-Won Lesson", only_with={"aptitude": ("new",)}),
                Text(name="name", label="The Condition"),
                choose("benefit", "Its benefit, fixed for good", BENEFITS, rule="conditions"),
                actor=actor.id,
                price=ONE_DIE,
            )

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        sheet = play.state.actors[answer.actor].sheet
        aptitudes = [*sheet.aptitudes, *([Aptitude(name=answer["new"])] * (answer["aptitude"] == "new"))]
        index = -1 if answer["aptitude"] == "new" else int(answer["aptitude"][1:]) - 1
        condition = Condition(name=answer["name"], benefit=answer["benefit"])
        aptitudes[index] = aptitudes[index].but(conditions=(*aptitudes[index].conditions, condition))
        fix(play, answer.seat, answer.actor, answer["name"], answer["fact"], growth=True)
        gain = f"{condition.name} ({BENEFITS[condition.benefit]}) on {aptitudes[index].name}"
        play.emit(SheetGrew(actor=answer.actor, sheet=sheet.but(aptitudes=tuple(aptitudes)), gain=gain))


class AddMilestone(Proposed):
    rule = "backstory"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in _growers(state):
            yield self.ask(actor.seat, "Spend a Keystone on the Backstory", FACT, actor=actor.id, price=ONE_DIE)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        sheet = play.state.actors[answer.actor].sheet
        fix(play, answer.seat, answer.actor, sheet.name, answer["fact"], kind="person", growth=True)
        grown = sheet.but(backstory=(*sheet.backstory, Milestone(fact=answer["fact"])))
        play.emit(SheetGrew(actor=answer.actor, sheet=grown, gain="a Milestone"))


class GainItem(Proposed):
    """A plain item is free. One with a Condition is a Keystone."""

    rule = "items"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        paying = dict(who_may_fix(state, growth=True))
        for actor in state.living if state.options and not state.declarations else ():
            options = [Option(value="none", label="No Condition")]
            payer = paying.get(actor.seat)
            if payer:
                price = payer.options[0].price
                options += [Option(value=value, label=label, price=price) for value, label in BENEFITS.items()]
            benefit = Choice(name="benefit", label="Its benefit", rule="conditions", options=tuple(options))
            name, paid_by = Text(name="name", label="Item"), [payer.but(optional=True)] if payer else []
            yield self.ask(actor.seat, "Add an item to a sheet", name, benefit, *paid_by, actor=actor.id)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        sheet, name, conditions = play.state.actors[answer.actor].sheet, answer["name"], []
        if answer["benefit"] != "none":
            fix(play, answer.seat, answer["payer"], name, f"Carried by {sheet.name}.", kind="thing", growth=True)
            conditions = [Condition(name=name, benefit=answer["benefit"])]
        grown = sheet.but(items=(*sheet.items, Item(name=name, conditions=tuple(conditions))))
        play.emit(SheetGrew(actor=answer.actor, sheet=grown, gain=name))


class Recast(Proposed):
    rule = "roles"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        # A Keystone cannot beat a foe without a Trial, so nobody in a fight is recast.
        fighting = state.here.cast if state.scene and state.scene.sequence == "action" else ()
        kept = (*fighting, state.subplot.focus) if state.subplot else fighting
        movable = [each for each in state.living if each.sheet.role in RECASTS and each.id not in kept]
        for seat, payer in who_may_fix(state) if movable and not state.declarations else ():
            # Only the Director changes an Opponent.
            if theirs := [each for each in movable if seat == DIRECTOR or each.sheet.role == "minor-role"]:
                yield self.ask(seat, "Spend a Keystone to change an Actor's role", FACT, *self._fields(theirs), payer)

    def _fields(self, actors: list[Actor]) -> tuple[Choice, Choice]:
        becoming = {role: tuple(each.id for each in actors if role in RECASTS[each.sheet.role]) for role in PARTS}
        roles = tuple(
            Option(value=role, label=PARTS[role].title, only_with={"who": who}) for role, who in becoming.items() if who
        )
        return choose("who", "Who", names(actors)), Choice(name="role", label="Becomes", options=roles)

    def concerned(self, state: Keystone, answer: Answer) -> Iterable[str]:
        """Another player's Minor-role is theirs to give up."""
        owner = state.actors[answer["who"]].seat
        return (
            [owner]
            if DIRECTOR not in (owner, answer.seat) and owner != answer.seat
            else super().concerned(state, answer)
        )

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        actor, role = play.state.actors[answer["who"]], answer["role"]
        fix(play, answer.seat, answer["payer"], actor.name, answer["fact"], kind="person")
        seat = actor.seat if role == "minor-role" else mover(play.state, role, answer.seat)
        play.emit(RoleChanged(actor=actor.id, role=role, seat=seat))
