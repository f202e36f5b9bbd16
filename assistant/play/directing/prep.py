"""The treatment as its Director sees it in play: what is here, what has been found, and how the clocks stand."""

from collections.abc import Sequence
from typing import Any

from assistant.context import Context
from assistant.narrator.plot import Plot, scene_mark
from prompts.treatment import CastMember, Clue, RandomTable
from rules_core.audience import DIRECTOR
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen
from rules_core.views import CharacterView


class PrepSecret(Frozen):
    """A clue, or something that a character knows."""

    id: str
    name: str
    fact: str
    where: str = ""
    told: bool


class PrepPerson(Frozen):
    name: str
    about: str = ""
    wants: str = ""
    knows: tuple[PrepSecret, ...] = ()
    notes: tuple[str, ...] = ()
    prepared: bool = True  # False for somebody who was added in play
    present: bool = False
    gone: bool = False  # for good


class PrepScene(Frozen):
    number: int
    place: str
    goal: str
    opening: str
    cast: tuple[str, ...]
    clues: tuple[PrepSecret, ...]
    notes: tuple[str, ...]
    played: bool


class PrepClock(Frozen):
    number: int
    name: str
    size: int
    filled: int
    about: str = ""


class PrepTable(Frozen):
    number: int
    name: str
    rows: tuple[str, ...]
    faces: tuple[int, ...]  # how many faces of the die give each row


class Prep(Frozen):
    scene: int  # the number of the scene that is being played, or 0 if it is none of these
    scenes: tuple[PrepScene, ...]
    cast: tuple[PrepPerson, ...]
    clues: tuple[PrepSecret, ...]  # that belong to no one scene
    clocks: tuple[PrepClock, ...]
    tables: tuple[PrepTable, ...]

    def summary(self) -> dict[str, Any]:
        """In plain words and numbers, for JSON."""
        return {
            "scene": self.scene or None,
            "cast": [
                {"name": each.name, "wants": each.wants, "secret": " ".join(known.fact for known in each.knows)}
                for each in self.cast
                if each.prepared
            ],
            "scenes": [{"place": each.place, **_clue_lists(each.clues)} for each in self.scenes],
            **_clue_lists(self.clues),
            "clocks": [each.model_dump(include={"name", "size", "filled"}) for each in self.clocks],
            "tables": [{"name": each.name, "rows": list(each.rows)} for each in self.tables],
        }


def require_director(context: Context) -> None:
    if context.seat != DIRECTOR:
        raise CuecardError("Cuecard directs this story, so its prep, clocks and tables stay hidden. Play to find out.")


def prep(context: Context) -> Prep:
    require_director(context)
    plot, view = Plot(context), context.view(DIRECTOR)
    treatment, marks = plot.treatment, plot.treatment.marks()
    played = {plot.marks.get(scene_mark(number)) for number in range(1, view.scenes_played + 1)}
    characters = {each.name: each for each in view.characters if each.seat == DIRECTOR}

    def clues(listed: Sequence[Clue]) -> tuple[PrepSecret, ...]:
        return tuple(secret(each, each.name, each.fact, each.where * (each.where not in each.fact)) for each in listed)

    def secret(row: object, name: str, fact: str, where: str = "") -> PrepSecret:
        return PrepSecret(id=marks[row], name=name, fact=fact, where=where, told=bool(plot.marks.get(marks[row])))

    def person(member: CastMember) -> PrepPerson:
        knows = tuple(
            secret(said, member.name, plot.fill(said, view, member.name) if "{" in said else said)
            for said in member.says
        )
        words = {"name": member.name, "about": member.about, "wants": member.want, "notes": member.notes}
        return PrepPerson(**words, knows=knows, **_standing(characters.get(member.name)))

    scenes = (
        PrepScene(
            number=number,
            place=plan.place,
            goal=plot.fill(plan.goal, view),
            opening=plot.fill(plan.opening, view),
            cast=plan.cast,
            clues=clues(plan.finds),
            notes=(*plan.notes, *(f"{twist.name}: {plot.fill(twist.beat, view)}" for twist in plan.twists)),
            played=number in played,
        )
        for number, plan in enumerate(treatment.scenes, 1)
    )
    added = [each for name, each in characters.items() if treatment.member(name) is None]
    return Prep(
        scene=max(plot.current_number(view), 0),
        scenes=tuple(scenes),
        cast=(*map(person, treatment.cast), *_added_in_play(context, added)),
        clues=clues(treatment.clues),
        clocks=clocks(context),
        tables=tuple(
            PrepTable(number=number, name=each.name, rows=each.rows, faces=_faces(each))
            for number, each in enumerate(treatment.tables, 1)
        ),
    )


def clocks(context: Context) -> tuple[PrepClock, ...]:
    """The treatment's, and then those that were started in play."""
    prepared, started = context.treatment.clocks, context.file.spell(list(context.file.state.clocks.values()))
    filled = {each.prepared: each.filled for each in started}
    listed = [
        {**each.model_dump(), "filled": min(filled.get(place, each.filled), each.size)}
        for place, each in enumerate(prepared, 1)
    ]
    listed += [each.model_dump(include={"name", "size", "filled"}) for each in started if not each.prepared]
    return tuple(PrepClock(number=number, **each) for number, each in enumerate(listed, 1))


def _added_in_play(context: Context, characters: Sequence[CharacterView]) -> list[PrepPerson]:
    facts: dict[str, list[str]] = {each.name: [] for each in characters}
    for card in context.file.cards(DIRECTOR) if characters else ():
        if card.name in facts:
            facts[card.name] += [fact.text for fact in card.facts if fact.current]
    return [
        PrepPerson(name=each.name, notes=tuple(facts[each.name]), prepared=False, **_standing(each))
        for each in characters
    ]


def _standing(character: CharacterView | None) -> dict[str, bool]:
    status = character.status if character else ""
    return {
        "present": bool(character and character.present and status in ("active", "helpless")),
        "gone": status == "dead",
    }


def _faces(table: RandomTable) -> tuple[int, ...]:
    usable = len(table.weights) == len(table.rows) and min(table.weights) > 0
    return table.weights if usable else (1,) * len(table.rows)


def _clue_lists(clues: Sequence[PrepSecret]) -> dict[str, list[str]]:
    return {"clues": [each.fact for each in clues], "unfound": [each.fact for each in clues if not each.told]}
