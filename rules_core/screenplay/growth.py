"""Growing stronger: the tiers of maximum Stamina, and promoting an extra."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Option, Text, choose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay import steps
from rules_core.screenplay.rolls import rolling
from rules_core.screenplay.sheets import BUILDS
from rules_core.screenplay.state import Potential, ScreenPlay
from rules_core.table import DIRECTOR

STAMINA_PER_TIER = 5
# Each tier's benefit, and the step of the new potential that may be taken instead.
TIERS = (("step", None), ("flat", None), ("step", 1), ("flat", None), ("step", 2), ("flat", None), ("step", None))


class PotentialSet(Event):
    who: str
    key: str
    potential: Potential
    growth: int = 0

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        character = state.cast[self.who]
        potentials = {**character.potentials, self.key: self.potential}
        return state.with_character(self.who, potentials=potentials, growth=character.growth + self.growth)

    def tell(self, state: ScreenPlay) -> str:
        sides, flat = steps.die(self.potential.step)
        return (
            f"{state.name(self.who)}: {self.potential.name} is now {steps.die_name(sides, flat + self.potential.flat)}."
        )


class Grow(Move[ScreenPlay]):
    rule = "growth"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for character in state.cast.values():
            over = character.most - BUILDS[character.type].stamina
            if character.type == "extra" or character.growth >= min(over // STAMINA_PER_TIER, len(TIERS)):
                continue
            benefit, new_step = TIERS[character.growth]
            gain = "+1 step" if benefit == "step" else "A flat +1"
            options = [Option(value=key, label=f"{gain} on {each.name}") for key, each in character.potentials.items()]
            naming = []
            if new_step:
                options.append(Option(value="new", label=f"A new d{steps.DICE[new_step]} potential"))
                naming = [Text(name="name", label="Its name", default="Hard-Won Lesson", only_with={"gain": ("new",)})]
            prompt = (
                f"Growth for {character.name}, at +{STAMINA_PER_TIER * (character.growth + 1)} {state.stamina_name}"
            )
            pick = Choice(name="gain", label="Gain", options=tuple(options))
            yield self.ask(character.seat, prompt, pick, *naming, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        character, key = play.state.cast[answer.actor], answer["gain"]
        benefit, new_step = TIERS[character.growth]
        if key == "new":
            key, potential = f"p{len(character.potentials) + 1}", Potential(name=answer["name"], step=new_step or 0)
        else:
            potential = character.potentials[key]
            potential = potential.but(**{benefit: getattr(potential, benefit) + 1})
        play.emit(PotentialSet(who=character.id, key=key, potential=potential, growth=1))


class Promoted(Event):
    who: str
    name: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        build = BUILDS["supporting"]
        stamina = build.stamina if state.cast[self.who].stamina else 0
        return state.with_character(
            self.who,
            name=self.name,
            type="supporting",
            most=build.stamina,
            stamina=stamina,
            slots=build.slots,
            spends=True,
        )

    def tell(self, state: ScreenPlay) -> str:
        return f"{self.name} is now a supporting character."


class Promote(Move[ScreenPlay]):
    rule = "promotion"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        ways = {"add": "Add a d8 potential", "raise": "Raise the old potential to d8, and add a d6"}
        for extra in state.cast.values() if not rolling(state) else ():
            if extra.type == "extra" and extra.count == 1 and extra.status != "dead":
                yield self.ask(
                    DIRECTOR,
                    "Make an extra a supporting character",
                    Text(name="potential", label="The new potential"),
                    choose("how", "How", ways),
                    Text(name="name", label="A proper name", default=""),
                    actor=extra.id,
                )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        extra, raised = play.state.cast[answer.actor], answer["how"] == "raise"
        play.emit(Promoted(who=extra.id, name=answer["name"] or extra.name))
        if raised:
            play.emit(PotentialSet(who=extra.id, key="p1", potential=extra.potentials["p1"].but(step=2)))
        play.emit(PotentialSet(who=extra.id, key="p2", potential=Potential(name=answer["potential"], step=2 - raised)))
