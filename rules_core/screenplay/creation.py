"""Making a character by answering questions."""

from collections.abc import Iterator
from typing import ClassVar

from rules_core.decisions import Decision, Field, Number, Text, choose
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.characters import TITLES, enrol
from rules_core.screenplay.resources import KIND_LABELS, resource_of
from rules_core.screenplay.sheets import BUILDS, LARGEST_GROUP, MOST_STAMINA, CharacterSheet, SheetPotential, Type
from rules_core.screenplay.state import ScreenPlay
from rules_core.table import DIRECTOR


class CreateLead(Move[ScreenPlay]):
    rule = "characters"
    purpose = "enrol"
    type: ClassVar[Type] = "lead"

    def seats(self, state: ScreenPlay) -> list[str]:
        return state.writers

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for seat in self.seats(state) if state.formats else ():
            yield self.ask(seat, f"Make a new {TITLES[self.type]}, step by step", *self._fields(seat))

    def _fields(self, seat: str) -> Iterator[Field]:
        build = BUILDS[self.type]
        yield Text(name="name", label="Name")
        if self.type == "extra":
            yield Number(name="count", label="How many", low=1, high=LARGEST_GROUP, default=1, rule="groups")
        elif seat == DIRECTOR:
            yield Number(name="stamina", label="Stamina", low=build.stamina, high=MOST_STAMINA, default=build.stamina)
        for number, die in enumerate(build.dice, 1):
            yield Text(name=f"potential{number}", label=f"A {die} potential (a trade, a talent or a temper)")
        for number in range(1, build.slots + 1):
            yield Text(name=f"resource{number}", label=f"Resource {number} of {build.slots}", default="", known=())
            yield choose(f"kind{number}", "Its kind", KIND_LABELS, about=f"resource{number}")
        if seat != DIRECTOR:
            yield Text(name="motivation", label="Motivation", default=None if self.type == "lead" else "")
            yield Text(name="hindrance", label="Hindrance", default="")

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        build = BUILDS[self.type]
        resources = {
            name: resource_of(name, answer[f"kind{number}"], answer["potential1"])
            for number in range(1, build.slots + 1)
            if (name := answer[f"resource{number}"])
        }
        sheet = CharacterSheet(
            name=answer["name"],
            type=self.type,
            count=answer.get("count", 1),
            stamina=answer.get("stamina"),
            potentials=tuple(
                SheetPotential.model_validate({"name": answer[f"potential{number}"], "die": die})
                for number, die in enumerate(build.dice, 1)
            ),
            resources=tuple(resources.values()),
            motivations=tuple(filter(None, [answer.get("motivation")])),
            hindrances=tuple(filter(None, [answer.get("hindrance")])),
        )
        enrol(play, answer.seat, sheet)


class CreateSupporting(CreateLead):
    type = "supporting"

    def seats(self, state: ScreenPlay) -> list[str]:
        return list(state.seats)


class CreateExtra(CreateLead):
    type = "extra"

    def seats(self, state: ScreenPlay) -> list[str]:
        return [DIRECTOR]
