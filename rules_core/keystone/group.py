"""The Protagonists' Group and its characteristics."""

from collections.abc import Iterator

from rules_core.decisions import Decision, Text, choose
from rules_core.events import Event
from rules_core.game import Answer, Play
from rules_core.keystone.consent import Proposed
from rules_core.keystone.keystones import FACT, fix, who_may_fix
from rules_core.keystone.rolling import unrolled
from rules_core.keystone.state import Group, GroupMilestone, Keystone

CHARACTERISTICS = {
    "location": "Location",
    "extension": "Extension",
    "resources": "Resources",
    "reputation": "Reputation",
}


def milestone_label(milestone: GroupMilestone) -> str:
    return f"{CHARACTERISTICS[milestone.characteristic]}: {milestone.name} ({'Strong' if milestone.strong else 'Weak'})"


class GroupSet(Event):
    group: Group

    def apply(self, state: Keystone) -> Keystone:
        return state.but(group=self.group)

    def tell(self, state: Keystone) -> str:
        return f"{self.group.name}. {'; '.join(map(milestone_label, self.group.milestones))}."


class FoundGroup(Proposed):
    rule = "group"
    unanimous = True

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for seat in state.writers if state.options and state.group is None else ():
            milestones = (Text(name=name, label=label) for name, label in CHARACTERISTICS.items())
            yield self.ask(seat, "Found the Group", Text(name="name", label="Its name"), *milestones)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        milestones = tuple(GroupMilestone(characteristic=each, name=answer[each]) for each in CHARACTERISTICS)
        play.emit(GroupSet(group=Group(name=answer["name"], milestones=milestones)))


class GrowGroup(Proposed):
    rule = "group"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.group is None:
            return
        milestones = enumerate(state.group.milestones, 1)
        ways = {f"m{number}": f"Strengthen {each.name}" for number, each in milestones if not each.strong}
        ways |= {name: f"A new Milestone of {label}" for name, label in CHARACTERISTICS.items()}
        name = Text(name="name", label="The new Milestone", default="", only_with={"how": tuple(CHARACTERISTICS)})
        for seat, payer in who_may_fix(state, growth=True):
            yield self.ask(seat, "Spend a Keystone on the Group", FACT, choose("how", "How", ways), name, payer)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        group, how = play.state.group, answer["how"]
        assert group is not None
        milestones = list(group.milestones)
        if how in CHARACTERISTICS:
            milestones.append(GroupMilestone(characteristic=how, name=answer["name"] or answer["fact"]))
        else:
            milestones[int(how[1:]) - 1] = milestones[int(how[1:]) - 1].but(strong=True)
        fix(play, answer.seat, answer["payer"], group.name, answer["fact"], growth=True)
        play.emit(GroupSet(group=group.but(milestones=tuple(milestones))))


class GroupCalledOn(Event):
    actor: str
    dice: int

    def apply(self, state: Keystone) -> Keystone:
        assert state.group is not None
        return state.but(group=state.group.but(used=True)).with_declaration(self.actor, group_dice=self.dice)

    def tell(self, state: Keystone) -> str:
        return f"The Group backs {state.name(self.actor)}: +{self.dice}d10 (house rule)."


class UseGroup(Proposed):
    rule = "group"
    unanimous = True

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.group is None or state.group.used:
            return
        milestones = {f"m{number}": milestone_label(each) for number, each in enumerate(state.group.milestones, 1)}
        for actor, declared in unrolled(state):
            if actor.sheet.stars and declared.raised is None:
                which = choose("milestone", "Milestone", milestones)
                yield self.ask(actor.seat, "Draw on the Group for this Trial", which, actor=actor.id)

    def enact(self, play: Play[Keystone], answer: Answer) -> None:
        assert play.state.group is not None
        strong = play.state.group.milestones[int(answer["milestone"][1:]) - 1].strong
        play.emit(GroupCalledOn(actor=answer.actor, dice=1 + strong))
