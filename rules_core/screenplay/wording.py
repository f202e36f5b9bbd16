"""The part of a correction that changes a sheet's words: its name, and the entries on it."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from rules_core.decisions import Field, Text, choose, choose_several
from rules_core.game import Answer
from rules_core.screenplay.sheets import MOST_ROLES, Role, same_name
from rules_core.screenplay.state import Character, ScreenPlay
from rules_core.table import DIRECTOR

Entry = TypeVar("Entry")

_NAME = Text(name="name", label="Their right name", default="", optional=True)
_WORDING = Text(name="wording", label="Its right wording", default="", optional=True)
_HINDRANCE = Text(name="hindrance", label="A hindrance to add", default="", optional=True)
_ROLE = Text(name="role", label="A role to add", default="", optional=True)


def entries(character: Character, *, private: bool) -> dict[str, str]:
    """What is written on a sheet, by the key that a correction knows it by."""
    found = {key: f"potential {each.name}" for key, each in character.potentials.items()}
    found |= {key: f"resource {each.name}" for key, each in character.resources.items()}
    found |= {f"role{at}": f"role {each.name}" for at, each in enumerate(character.roles, 1)}
    if private:
        found |= {f"motivation{at}": f"motivation {each.text}" for at, each in enumerate(character.motivations, 1)}
        found |= {f"hindrance{at}": f"hindrance {each}" for at, each in enumerate(character.hindrances, 1)}
    return found


def wording_fields(state: ScreenPlay, character: Character, seat: str) -> Iterator[Field]:
    # A motivation that awaits the Director's word still needs its hindrance as it was written.
    private = (character.writers or seat == DIRECTOR) and not state.motivation_waiting
    written = {key: label[0].upper() + label[1:] for key, label in entries(character, private=private).items()}
    kept = {*character.potentials, *(each.on for each in character.complications)}
    if character.type == "lead":
        kept.add("motivation1")
    if state.scene and character.id in state.scene.present:
        kept |= {*character.resources, *(f"role{at}" for at in range(1, MOST_ROLES + 1))}
    yield _NAME
    yield choose("reword", "An entry to reword", {"none": "None", **written}, optional=True)
    yield _WORDING.but(only_with={"reword": tuple(written)})
    removable = {key: label for key, label in written.items() if key not in kept}
    yield choose_several("drop", "Entries to take off the sheet", removable, optional=True)
    yield _HINDRANCE
    if len(character.roles) < MOST_ROLES:
        yield _ROLE


def reworded(character: Character, answer: Answer) -> Character:
    """The character as the answers to `wording_fields` leave them."""
    new = {answer["reword"]: answer["wording"]} if answer["wording"] else {}

    def left(prefix: str, listed: Sequence[Entry]) -> list[tuple[Entry, str]]:
        """The entries that stay, each with its new wording if it has one."""
        keyed = ((f"{prefix}{at}", each) for at, each in enumerate(listed, 1))
        return [(each, new.get(key, "")) for key, each in keyed if key not in answer["drop"]]

    potentials = {key: each.but(name=new.get(key, each.name)) for key, each in character.potentials.items()}
    renamed = {each.name: potentials[key].name for key, each in character.potentials.items()}
    resources = {key: each for key, each in character.resources.items() if key not in answer["drop"]}
    for key, each in resources.items():
        # One item never fills two slots, so it cannot take another's name.
        taken = any(same_name(new.get(key, ""), other.name) for at, other in resources.items() if at != key)
        name = each.name if taken else new.get(key, each.name)
        resources[key] = each.but(name=name, potential=renamed.get(each.potential, each.potential))
    hindrances = [(text, wording or text) for text, wording in left("hindrance", character.hindrances)]
    unlinked, motivations = list(hindrances), []
    for motivation, wording in left("motivation", character.motivations):
        link = next((pair for pair in unlinked if pair[0] == motivation.hindrance), None)
        if link and motivation.status != "closed":
            unlinked.remove(link)
        motivations.append(motivation.but(text=wording or motivation.text, hindrance=link[1] if link else ""))
    roles = [role.but(name=wording or role.name) for role, wording in left("role", character.roles)]
    return character.but(
        name=answer["name"] or character.name,
        potentials=potentials,
        resources=resources,
        motivations=tuple(motivations),
        hindrances=(*(text for _, text in hindrances), *filter(None, [answer["hindrance"]])),
        roles=(*roles, *([Role(name=answer["role"])] if answer.get("role") else [])),
    )
