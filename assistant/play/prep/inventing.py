"""Asking a capable model for a treatment or an extra. None means that the tables must do it."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from assistant.models.chat import Chat, ModelError
from assistant.models.loaded import Models
from assistant.progress import Progress, Step
from prompts.template import template
from prompts.treatment import Treatment
from rules_core.frozen import LONGEST_NAME

_PLAIN = str.maketrans("{}[]", "()()")


def _short(text: str) -> str:
    if not 0 < len(text) <= LONGEST_NAME:
        raise ValueError("this would not fit on a sheet")
    return text


# A validator and not a constraint, since strict servers refuse lengths in a schema.
Short = Annotated[str, AfterValidator(_short)]


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Trait(_Reply):
    name: Short
    covers: Short


class _Person(_Reply):
    name: Short
    traits: list[Trait]
    gear: list[Short]

    def plain(self, *without: str) -> dict[str, Any]:
        gear = list({item.casefold(): item for item in self.gear}.values())
        traits = {trait.name: trait.covers for trait in self.traits}
        return {**self.model_dump(exclude=set(without)), "traits": traits, "gear": gear}


class Casting(_Person):
    rank: Literal["extra", "rival", "villain", "ally"]
    count: int
    peaceful: bool


class Hero(_Person):
    pronoun: Literal["he", "she", "they"]
    pitch: str
    drive: Short
    flaw: Short


class Member(_Person):
    pronoun: Literal["he", "she", "they", "it"]
    rank: Literal["villain", "rival", "extra"]
    count: int
    peaceful: bool
    want: str
    attacks: list[str]
    pressures: list[str]
    says: list[str]


class Scene(_Reply):
    place: Short
    goal: Short
    ending: Short
    opening: str
    cast: list[str]
    props: list[str]
    clue_name: str
    clue: str
    twist_name: str
    twist: str


class Adventure(_Reply):
    title: str
    genre: Short
    style: Short
    lead: Hero
    cast: list[Member]
    scenes: list[Scene]
    won: str
    lost: str


def invent_treatment(premise: str, models: Models) -> Treatment | None:
    assert models.chat is not None
    try:
        reply = models.chat.structured("premise", template("premise").messages(premise), Adventure, max_tokens=2500)
        if len(reply.scenes) < 4 or not any(member.rank == "villain" for member in reply.cast):
            raise ModelError("The model's story lacked scenes or a villain.")
        return _treatment(premise, reply)
    except ModelError as error:
        models.progress(Step(f"Building the story from the genre tables. {error}"))
    except ValidationError:
        models.progress(Step("Building the story from the genre tables. The model's story did not hold together."))
    return None


def invent_extra(text: str, chat: Chat, progress: Progress) -> Casting | None:
    try:
        return chat.structured("extra", template("extra").messages(text), Casting, max_tokens=400)
    except ModelError as error:
        progress(Step(f"Casting from the genre tables. {error}"))
        return None


def _oracle_text(text: str) -> str:
    """The model may use the {lead} slot. Any other braces or brackets are only punctuation."""
    return "{lead}".join(part.translate(_PLAIN) for part in re.split(r"\{lead\}", text))


def _treatment(premise: str, reply: Adventure) -> Treatment:
    cast = [
        {
            **member.plain("attacks", "pressures"),
            "says": [_oracle_text(text) for text in member.says],
            "moves": [
                {"text": _oracle_text(text), "stakes": stakes}
                for stakes, texts in (("melee", member.attacks), ("wits", member.pressures))
                for text in texts
            ],
        }
        for member in reply.cast
    ]
    scenes = [
        {
            **scene.model_dump(include={"place", "goal", "ending", "opening", "cast", "props"}),
            "finds": [{"name": scene.clue_name, "fact": scene.clue}],
            "twists": [{"name": scene.twist_name, "beat": _oracle_text(scene.twist)}],
        }
        for scene in reply.scenes
    ]
    return Treatment.model_validate(
        {
            **reply.model_dump(include={"title", "genre", "style"}),
            "premise": premise,
            "leads": [reply.lead.plain()],
            "cast": cast,
            "scenes": scenes,
            "epilogue": {"won": reply.won, "lost": reply.lost},
        }
    )
