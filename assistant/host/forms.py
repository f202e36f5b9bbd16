"""A decision as a form: which fields to ask, and the ways in which it can be answered."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from assistant.cards.known import KnownCards
from assistant.host.seats import Seat
from assistant.limits import Limits
from assistant.toml_files import read_toml
from rules_core.audience import DIRECTOR
from rules_core.decisions import CardPick, Choice, Choices, Command, Decision, Field, Number
from rules_core.frozen import Frozen

_DELEGABLE = ("setup", "scene", "opening", "outcome")


class Form(Decision):
    cards: dict[str, list[tuple[str, str]]]  # for each field that asks for a card, the ids and names that it accepts
    is_prose: bool  # `play.write` can answer it
    is_read: bool  # its other fields are then filled in from the words
    may_delegate: bool
    may_suggest: bool


class LeadChoice(Frozen):
    name: str
    pitch: str
    traits: list[str]
    sheet: dict[str, Any]


def form(decision: Decision, known_cards: KnownCards | None = None) -> Form:
    """Without `known_cards`, no cards are listed."""
    every = known_cards.cards.values() if known_cards else ()
    cards = {
        field.name: [(each.id, each.name) for each in every if field.allows(each, decision.seat)]
        for field in decision.fields
        if isinstance(field, CardPick)
    }
    describes = decision.purpose == "describe"
    return Form(
        **{name: getattr(decision, name) for name in Decision.model_fields if name != "results"},
        cards=cards,
        is_prose=decision.purpose in ("describe", "opening", "outcome"),
        is_read=describes,
        may_delegate=decision.purpose in _DELEGABLE or (describes and decision.seat == DIRECTOR),
        may_suggest=decision.purpose == "outcome",
    )


def leads(seat: Seat) -> list[LeadChoice]:
    """The treatment's leads that nobody plays yet."""
    story = seat.shared.story
    limits = Limits(story.treatment)
    return [
        LeadChoice(
            name=lead.name,
            pitch=limits.keep(lead.pitch),
            traits=list(lead.traits),
            sheet=story.lead_sheet(lead),
        )
        for lead in story.ready_leads()
    ]


def draft_lead(seat: Seat, sentence: str) -> LeadChoice:
    """A lead from one sentence, which is then the first on offer."""
    with seat.open.lock():
        seat.story.draft_lead(sentence)
    return leads(seat)[0]


def read_sheet(path: Path) -> dict[str, Any]:
    """A user's own character sheet, which the rules judge when it is played."""
    return read_toml(path)


def default_of(field: Field, earlier: Mapping[str, Any]) -> Any:
    return field.default_for(earlier) if isinstance(field, Choice | Choices) else field.default


def is_worth_asking(field: Field, earlier: Mapping[str, Any]) -> bool:
    """Whether a field that has a default leaves a real choice, given the answers before it."""
    if field.optional or (field.about and not earlier[field.about]) or not field.fits(earlier):
        return False
    if isinstance(field, Choice | Choices):
        return len(field.fitting(earlier)) > (1 if isinstance(field, Choice) else field.least)
    return not isinstance(field, Number) or field.low < field.high


def correction_form(decision: Decision, command: Command, *, ask_all: bool) -> Decision:
    """A decision whose defaults are how it was answered. The words are never asked again."""
    return decision.but(
        fields=[
            field.but(default=command.values[field.name], optional=not ask_all or field.role == "prose")
            if field.name in command.values
            else field
            for field in decision.fields
        ]
    )
