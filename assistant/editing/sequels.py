"""A sequel: a copy of a story, with its leads and cards as they stand, that goes on under a new treatment."""

from contextlib import suppress

import rules_core
from assistant.context import Context
from assistant.editing.backups import branch
from assistant.limits import Limits
from assistant.play.prep.drafts import Draft
from assistant.play.prep.premise import LONGEST_PREMISE, PremiseDraft, check_premise
from assistant.play.setup import check_free, keep_draft
from assistant.recap.established import established
from assistant.story_files import delete_story, open_file
from memory.words import PLAY
from prompts.treatment import Lead, Treatment
from rules_core.audience import DIRECTOR, EVERYONE
from rules_core.decisions import Command
from rules_core.errors import CuecardError, Refusal
from rules_core.frozen import LONGEST_NAME

_MOST_THREADS = 3
_MOST_FACTS = 3
_LONGEST_ROW = 200


def new_draft(context: Context, premise: str | None) -> Draft:
    """Not yet written. Without a premise, it follows up the newest open thread. It rests on what the players know."""
    plan, view = context.treatment, context.view(EVERYONE)
    living = [each.name for each in view.characters if each.rank == "lead" and each.status != "dead"]
    if not (view.game and (view.scene or view.scenes_played)):
        raise CuecardError("A sequel follows a story that has been played. Play a scene of this one first.")
    threads, facts = _open_threads(context), _newest_facts(context)
    if premise is None:
        premise = f"After {plan.title or 'the last story'}: {(threads or facts or [plan.premise])[-1]}"[
            :LONGEST_PREMISE
        ]
    earlier = [f"It is a sequel to: {plan.title}. {plan.premise}"[: 2 * _LONGEST_ROW]]
    earlier += [f"Known: {fact}" for fact in facts] + [f"Still open: {thread}" for thread in threads]
    earlier += [f"Dead: {each.name}" for each in view.characters if each.status == "dead"][-_MOST_FACTS:]
    lead = next((_lead_named(plan, name) for name in living), None)
    base = Treatment(
        title="", premise=check_premise(premise), game=view.game, rating=plan.rating, excluded=plan.excluded
    )
    return PremiseDraft(base, context.models, lead, earlier)


def written_draft(context: Context, premise: str | None) -> Draft:
    draft = new_draft(context, premise)
    draft.write()
    return draft


def create(context: Context, name: str, premise: str | Draft | None) -> None:
    check_free(name)
    draft = premise if isinstance(premise, Draft) else written_draft(context, premise)
    threads, new = _open_threads(context), draft.treatment()
    branch(context, name, None)
    try:
        with open_file(name) as file:
            _begin(Context(file, context.models), new, threads)
            keep_draft(Context(file, context.models), draft)
    except BaseException:
        delete_story(name)
        raise


def _begin(context: Context, new: Treatment, threads: list[str]) -> None:
    file = context.file
    while file.state.ended:
        file.undo(file.version)  # The rules offer no move after the end.
    view = context.view(DIRECTOR)
    cards = [{"name": "Still open", "kind": "fact", "fact": thread} for thread in threads]
    with file.database.write_transaction():
        file.set_setting(
            "treatment", _joined(context.treatment, new, view.scenes_played + bool(view.scene)).model_dump()
        )
        for card in cards:
            same = next((each for each in file.cards(EVERYONE) if each.name == card["name"]), None)
            values = {"card": same.id, "fact": card["fact"]} if same else card
            file.apply_all(
                [Command(seat=DIRECTOR, move="add_fact" if same else "add_card", values=values)], file.version
            )
    _end_scene(context)


def _end_scene(context: Context) -> None:
    """If a roll is open there is no cut to make, and the sequel begins when that scene is over."""
    file = context.file
    # Cuecard only proposes a cut, so the players' answer is a second one.
    for is_answer in (False, True):
        offered = rules_core.pending(file.state) if is_answer else rules_core.actions(file.state, DIRECTOR)
        if cut := next((each for each in offered if each.purpose == "cut"), None):
            with suppress(Refusal):
                file.apply_all([cut.answer()], file.version)


def _joined(old: Treatment, new: Treatment, scenes_before: int) -> Treatment:
    """The old cast keep their places, by which the story remembers what they have told."""
    cast = []
    for member in old.cast:
        again = new.member(member.name)
        told = len(member.says) - len(member.secrets)
        changes = again and again.model_dump() | {"says": (*member.says, *again.says), "told_freely": told}
        cast.append(changes or member.model_dump() | {"rank": "rival" if member.rank == "villain" else member.rank})
    cast += [member.model_dump() for member in new.cast if old.member(member.name) is None]
    names = {lead.name for lead in new.leads}
    leads = [*new.leads, *(_lead_named(old, lead.name) for lead in old.leads if lead.name not in names)]
    kept = {"clocks": old.clocks, "tables": old.tables, "from_notes": old.from_notes, "scenes_before": scenes_before}
    return Treatment.model_validate(new.model_dump() | {"cast": cast, "leads": leads} | kept)


def _lead_named(plan: Treatment, name: str) -> Lead:
    lead = next((each for each in plan.leads if each.name == name), Lead(name=name[:100]))
    return lead.model_copy(update={"hook": ""})


def _open_threads(context: Context) -> list[str]:
    found = [each.text[:LONGEST_NAME] for each in established(context.file, PLAY, EVERYONE).threads]
    return list(filter(Limits(context.treatment).allow, found))[-_MOST_THREADS:]


def _newest_facts(context: Context) -> list[str]:
    cards = context.file.cards(EVERYONE)
    facts = sorted((fact.line or 0, fact.text[:_LONGEST_ROW]) for card in cards for fact in card.facts if fact.current)
    return list(filter(Limits(context.treatment).allow, (text for _, text in facts)))[-_MOST_FACTS:]
