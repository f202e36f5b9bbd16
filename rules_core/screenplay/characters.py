"""Bringing characters into the story."""

from collections.abc import Iterable, Iterator
from typing import Any

from rules_core.answers import refusal
from rules_core.decisions import Decision, Sheet
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay.rulebook import RULES
from rules_core.screenplay.sheets import BUILDS, MOST_ROLES, CharacterSheet
from rules_core.screenplay.state import Character, Motivation, Potential, ScreenPlay
from rules_core.screenplay.steps import DICE
from rules_core.screenplay.weapons import weapon_traits
from rules_core.table import DIRECTOR
from rules_core.views import Outline

SHEET = Sheet(name="sheet", label="Character sheet")
TITLES = {"lead": "lead", "supporting": "supporting character", "extra": "extra"}


def names(characters: Iterable[Character]) -> dict[str, str]:
    return {character.id: character.name for character in characters}


def title(character: Character) -> str:
    return f"group of {character.count} extras" if character.count > 1 else TITLES[character.type]


class CharacterJoined(Event):
    character: Character

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        if any(each.status == "proposed" for each in self.character.motivations):
            state = state.but(motivation_waiting=True)
        state = state.with_offstage(self.character.id, self.character.seat)
        return state.but(cast={**state.cast, self.character.id: self.character}, enrolled=state.enrolled + 1)

    def tell(self, state: ScreenPlay) -> str:
        return f"{self.character.name}: {title(self.character)}, {self.character.most} {state.stamina_name}."


def next_character_id(state: ScreenPlay) -> str:
    return f"c{state.enrolled + 1}"


def enrol(play: Play[ScreenPlay], seat: str, sheet: CharacterSheet) -> None:
    _check_owner(seat, sheet)
    # The first motivation is free; each further one is linked to a hindrance and waits for the Director's approval.
    linked = ("", *sheet.hindrances) if seat != DIRECTOR else ("",) * len(sheet.motivations)
    motivations = tuple(
        Motivation(text=text, hindrance=hindrance, status="proposed" if hindrance else "open")
        for text, hindrance in zip(sheet.motivations, linked, strict=False)
    )
    character = Character(
        id=next_character_id(play.state),
        name=sheet.name,
        seat=seat,
        type=sheet.type,
        count=sheet.count,
        potentials={
            f"p{number}": Potential(name=each.name, about=each.about, step=DICE.index(int(each.die[1:])))
            for number, each in enumerate(sheet.potentials, 1)
        },
        resources={f"r{number}": each for number, each in enumerate(sheet.resources, 1)},
        slots=BUILDS[sheet.type].slots,
        stamina=sheet.stamina or sheet.base_stamina,
        most=sheet.stamina or sheet.base_stamina,
        spends=sheet.type != "extra" or sheet.spends_stamina,
        motivations=motivations,
        hindrances=sheet.hindrances,
        roles=sheet.roles,
        damage_trigger=sheet.damage_trigger,
        attrition=sheet.attrition,
        peaceful=sheet.peaceful,
    )
    play.emit(CharacterJoined(character=character))


def _check_owner(seat: str, sheet: CharacterSheet) -> None:
    if seat == DIRECTOR:
        if sheet.type == "lead":
            raise refusal("characters", RULES, "Give this sheet to a Writer, or make it a supporting character.")
    elif sheet.type == "extra":
        raise refusal("characters", RULES, "Give this sheet to the Director, or make it a supporting character.")
    elif sheet.damage_trigger or sheet.stamina not in (None, sheet.base_stamina):
        raise refusal("characters", RULES, "Leave out the added Stamina and the damage trigger.")
    elif len(sheet.hindrances) < len(sheet.motivations) - 1:
        raise refusal("motivations", RULES, "Add a hindrance, or drop a motivation.")


class Enrol(Move[ScreenPlay]):
    rule = "characters"
    purpose = "enrol"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for seat in state.seats if state.formats else ():
            yield self.ask(seat, "Add a character from a sheet", SHEET)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        enrol(play, answer.seat, answer["sheet"])


class EnrolLead(Enrol):
    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if state.between_scenes:
            leading = {character.seat for character in state.cast.values() if character.type == "lead"}
            for seat in state.writers:
                if seat not in leading:
                    yield self.ask(seat, "Choose a lead character", SHEET)


def draft(state: ScreenPlay, outline: Outline) -> dict[str, Any]:
    kind = {"lead": "lead", "extra": "extra"}.get(outline.rank, "supporting")
    build = BUILDS[kind]
    count = outline.count if kind == "extra" else 1
    leads = sum(character.type == "lead" and character.status != "dead" for character in state.cast.values())
    # The book's sizing: 7 suits one lead and 15 suits three or four; a villain is built to last a round longer.
    sized = {"rival": min(7 + 4 * max(leads - 1, 0), 15), "villain": 12 + 4 * max(leads - 1, 0)}
    traits = {**outline.traits}
    for spare in ("Quick on Their Feet", "Keeps Their Nerve", "Reads People"):
        traits.setdefault(spare, "")
    roles = [{"name": name, "benefit": about} for name, about in outline.roles.items()][:MOST_ROLES]
    return {
        "name": outline.name,
        "type": kind,
        "count": count,
        "stamina": sized.get(outline.rank, build.stamina * count),
        "potentials": [
            {"name": name, "die": die, "about": about}
            for (name, about), die in zip(traits.items(), build.dice, strict=False)
        ],
        "resources": _drafted_resources(outline, build.slots),
        "motivations": [outline.drive or "See this through"] if outline.drive or kind == "lead" else [],
        "hindrances": [outline.flaw] if outline.flaw else [],
        **({"roles": roles} if roles else {}),
        "peaceful": outline.peaceful,
    }


def _drafted_resources(outline: Outline, slots: int) -> list[dict[str, Any]]:
    """Weapons take the slots first. With no known weapon, a fighter's first item is taken for a one-handed one."""
    gear = {name: weapon_traits(name) for name in {name.casefold(): name for name in outline.gear}.values()}
    weapons = [{"name": name, "bonus": "damage", **traits} for name, traits in gear.items() if traits is not None]
    others = [{"name": name, "bonus": "step"} for name, traits in gear.items() if traits is None]
    if others and not weapons and not outline.peaceful:
        others[0]["bonus"] = "damage"
    return [*weapons, *others][:slots]
