"""A capable model's whole story, in one call."""

import re
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from assistant.models.failures import ModelError
from prompts.template import template
from prompts.treatment import Lead, Treatment
from rules_core.frozen import LONGEST_NAME

if TYPE_CHECKING:
    from assistant.models.chat import Chat

_REPLY_TOKENS = 2600
_PROMPT_TOKENS = 3400  # with the schema, which most servers have to be shown, and a sequel's earlier story
_PLAIN = str.maketrans("{}[]", "()()")


def _short(text: str) -> str:
    if not 0 < len(text) <= LONGEST_NAME:
        raise ValueError("this would not fit on a sheet")
    return text


# A validator and not a constraint, since strict servers refuse lengths in a schema.
_Short = Annotated[str, AfterValidator(_short)]


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class _Trait(_Reply):
    name: _Short
    covers: _Short


class _Lead(_Reply):
    name: _Short
    pronoun: Literal["he", "she", "they"]
    pitch: str
    drive: _Short
    flaw: _Short
    gear: list[_Short]
    traits: list[_Trait]

    def as_lead(self) -> Lead:
        return Lead.model_validate(self.model_dump() | {"traits": {each.name: each.covers for each in self.traits}})


class HookedLead(_Lead):
    hook: str


class _Member(_Reply):
    name: _Short
    pronoun: Literal["he", "she", "they", "it"]
    rank: Literal["villain", "rival", "extra"]
    count: int
    peaceful: bool
    about: str
    want: str
    traits: list[_Trait]
    pressures: list[str]
    attacks: list[str]
    says: list[str]


class _Scene(_Reply):
    place: _Short
    goal: _Short
    ending: _Short
    opening: str
    cast: list[str]
    props: list[str]
    clue_name: str
    clue: str
    twist_name: str
    twist: str


class _Story(_Reply):
    title: _Short
    genre: _Short
    style: _Short
    setting: _Short
    opposition: _Short
    lead: _Lead
    cast: list[_Member]
    scenes: list[_Scene]
    won: str
    lost: str


def has_room(chat: "Chat") -> bool:
    """Whether the context holds the call and its reply. If not, the story is built in steps."""
    return chat.capable and chat.context * 0.85 >= _PROMPT_TOKENS + _REPLY_TOKENS


def whole_story(chat: "Chat", request: str) -> Treatment:
    reply = chat.structured("premise", template("premise").messages(request), _Story, max_tokens=_REPLY_TOKENS)
    try:
        if reply.scenes and reply.cast:
            return _treatment(reply)
    except ValidationError:
        pass
    raise ModelError("The model's story did not hold together.")


def _slots(text: str) -> str:
    """The model may use the {lead} slot. Any other braces or brackets are only punctuation."""
    return "{lead}".join(part.translate(_PLAIN) for part in re.split(r"\{lead\}", text))


def _member(member: _Member) -> dict[str, Any]:
    moves = (("melee", member.attacks), ("wits", member.pressures))
    return member.model_dump(exclude={"attacks", "pressures"}) | {
        "count": min(max(member.count, 1), 4),
        "traits": {each.name: each.covers for each in member.traits},
        "says": [_slots(text) for text in member.says],
        "moves": [{"text": _slots(text), "stakes": stakes} for stakes, texts in moves for text in texts],
    }


def _treatment(reply: _Story) -> Treatment:
    names = {member.name for member in reply.cast}
    scenes = [
        {
            **scene.model_dump(include={"place", "goal", "ending", "opening", "props"}),
            "cast": [name for name in scene.cast if name in names],
            "finds": [{"name": scene.clue_name, "fact": scene.clue, "where": ", ".join(scene.props)}],
            "twists": [{"name": scene.twist_name, "beat": _slots(scene.twist)}],
        }
        for scene in reply.scenes
    ]
    return Treatment.model_validate(
        {
            **reply.model_dump(include={"title", "genre", "style", "setting", "opposition"}),
            "premise": "",
            "leads": [reply.lead.as_lead()],
            "cast": list(map(_member, reply.cast)),
            "scenes": scenes,
            "epilogue": {"won": reply.won, "lost": reply.lost},
        }
    )
