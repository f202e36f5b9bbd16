"""Structured calls whose replies no player reads: a move's reading, an outcome's plan and a new scene."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from assistant.context import Context
from assistant.models.budget import estimate
from assistant.models.failures import ModelError
from assistant.narrator.brief import Brief
from assistant.narrator.checks import Checks
from assistant.narrator.plot import Plot, Secret
from assistant.narrator.prompt import Prompt
from assistant.narrator.reading import ATTACKS, Kind, Person, Reading, Response
from assistant.narrator.secrets import within_reach
from assistant.text import capitalised, sentences
from prompts.phrases import phrase
from prompts.template import template
from prompts.treatment import CastMember, ScenePlan
from rules_core.audience import DIRECTOR, EVERYONE
from rules_core.decisions import Option
from rules_core.views import CharacterView, View

if TYPE_CHECKING:
    from assistant.models.chat import Chat

Row = TypeVar("Row")

_EXCHANGES_TO_READ = 4
_MOST_REVEALED = 2
_MOST_SECRET_FACTS = 40


class _Read(BaseModel):
    kind: Kind
    target: str
    trait: str
    doubtful: bool
    clears_obstacle: bool
    response: Response


class _Plan(BaseModel):
    reveal: list[str]
    directions: str


class _Scene(BaseModel):
    place: str
    goal: str
    person: str
    calling: str


def trait_name(option: Option) -> str:
    """Without its die."""
    return option.label.partition(" (")[0]


def secret_facts(context: Context) -> list[str]:
    """The newest facts on the cards that the whole table may not see."""
    cards = context.file.cards(DIRECTOR)
    facts = (f"{card.name}: {fact.text}" for card in cards for fact in card.facts if card.secret or fact.secret)
    return list(facts)[-_MOST_SECRET_FACTS:]


def read_move(
    context: Context,
    chat: "Chat",
    text: str,
    actor: CharacterView | None,
    people: Sequence[Person],
    traits: Sequence[Option],
) -> Reading | None:
    view = context.view(EVERYONE)
    request = [
        f"Scene: {view.scene.place}" if view.scene else "",
        Prompt(context, chat, view).transcript(_EXCHANGES_TO_READ),
        f"The player's character: {actor.name if actor else 'not named'}",
        *(f"Obstacle: {name}" for name in (actor.obstacles[:1] if actor else ())),
        "Characters:",
        *(f"- {each.name}: {'hostile' if each.opposed and not each.peaceful else 'not hostile'}" for each in people),
        "Traits:",
        *(f"- {trait_name(each)}: {each.note}" for each in traits if each.tag != "none"),
        f"The line: {text}",
    ]
    try:
        messages = template("read").messages("\n".join(filter(None, request)))
        read = chat.structured("read", messages, _Read, max_tokens=200, temperature=0)
    except ModelError:
        return None
    return Reading(
        read.kind,
        next((each.id for each in people if each.name.casefold() == read.target.casefold()), None),
        doubtful=read.doubtful,
        otherwise="other" if read.kind in ATTACKS else "attack",
        trait=read.trait,
        clears_obstacle=read.clears_obstacle,
        response=read.response,
    )


def plan_outcome(context: Context, chat: "Chat", brief: Brief) -> Brief | None:
    """The one call that knows the secrets. Code holds what it reveals to what the ruling allows."""
    plot, act = Plot(context), brief.players_act
    untold, on_cards = plot.untold(brief.view), secret_facts(context)
    here = [plot.member(each) for each in brief.view.characters if each.present]
    prep = [*(scene.notes if (scene := plot.current(brief.view)) else ())]
    prep += [f"{each.name}: {note}" for each in filter(None, here) for note in each.notes]
    if act is None or not (untold or on_cards or prep):
        return brief
    # A long treatment from notes could crowd out the scene, so what can be told here comes first.
    near = plot.untold_here(brief.view)
    listed = _within(sorted(untold, key=lambda each: each not in near), lambda each: each.fact, chat.context // 6)
    reach = [] if brief.replaces else within_reach(plot, brief.view, act)
    prompt = Prompt(context, chat, brief.view, before=brief.replaces)
    request = [
        prompt.story,
        "Secrets:",
        *(_listed(each, each in reach) for each in listed),
        *(f"- {fact}" for fact in on_cards),
        *(f"- From the Director's notes: {note}" for note in _within(prep, str, chat.context // 12)),
        *(f"- {each.name} wants: {each.want}" for each in here if each and each.want),
        f"The scene so far:\n{prompt.transcript()}",
        f"Now:\n{brief.request}",
    ]
    try:
        plan = chat.structured(
            "plan", template("plan").messages("\n".join(request)), _Plan, max_tokens=400, temperature=0.4
        )
    except ModelError:
        return None
    due = (*brief.due, *[each for each in reach if each.mark in plan.reveal][:_MOST_REVEALED])
    hidden = [*(each.fact for each in untold if each not in due), *on_cards]
    public = [prompt.story, prompt.transcript(), brief.request, *(each.fact for each in due)]
    checks = Checks(brief, plot.limits, hidden, " ".join(public), ())
    safe = (each for each in sentences(plan.directions) if not checks.hints(each))
    return replace(brief, due=due, directions=(*brief.directions, *safe))


def invent_scene(
    context: Context, chat: "Chat", view: View, heading: str
) -> tuple[ScenePlan, CastMember | None] | None:
    lead = phrase("scenes", "heading", heading=heading) if heading else phrase("scenes", "onward")
    messages = Prompt(context, chat, view).messages(phrase("scenes", "invent", heading=lead))
    try:
        scene = chat.structured("scene", messages, _Scene, max_tokens=200)
        plan = ScenePlan(
            place=capitalised(scene.place).rstrip("."), goal=capitalised(scene.goal).rstrip("."), opening="-"
        )
        known = any(each.name.casefold() == scene.person.casefold() for each in context.view(DIRECTOR).characters)
        new = scene.person.strip() and not known and context.treatment.member(scene.person) is None
        traits = {scene.calling.title()[:60] or "Local": scene.calling[:60]}
        person = CastMember(name=scene.person, peaceful=True, traits=traits) if new else None
    except (ModelError, ValidationError):
        return None
    return (plan, person) if Plot(context).limits.allow(" ".join(scene.model_dump().values())) else None


def _within(rows: Sequence[Row], words: Callable[[Row], str], tokens: int) -> list[Row]:
    totals = accumulate(estimate(words(row)) for row in rows)
    return [row for row, total in zip(rows, totals, strict=True) if total <= tokens]


def _listed(secret: Secret, may_be_told: bool) -> str:
    where = f" (found at: {secret.where})" if secret.where else ""
    return f"- {secret.mark}{' MAY BE TOLD' * may_be_told}{where}: {secret.fact}"
