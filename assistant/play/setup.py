"""Setting a story up to be played: its treatment, seats, limits and leads."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

import rules_core
from assistant.cards.from_sources import CARDS_PENDING
from assistant.context import Context
from assistant.limits import Limits, topics_in
from assistant.models.loaded import Models
from assistant.play.prep.notes.reading import read_notes
from assistant.play.prep.premise import check_premise, treatment_from
from assistant.recordings.readers import is_notes
from assistant.story_files import create_file
from assistant.toml_files import find_treatment
from memory.story_file import StoryFile
from prompts.treatment import Lead, Rating, Treatment
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.games import GAMES
from rules_core.table import DIRECTOR
from rules_core.views import Outline


@dataclass(frozen=True)
class Setup:
    game: str | None
    treatment: str | None
    premise: str | None
    director: str
    dice: str
    writers: Sequence[str]


def create(
    name: str, models: Models | None, setup: Setup, seed: int | None, rating: Rating | None, excluded: Sequence[str]
) -> StoryFile:
    exchanges: list[dict[str, Any]] = []  # there is no story file to log them in yet
    with nullcontext(models) if models else Models() as planning:
        plan, notes = _treatment(setup, planning, seed, exchanges.append)
    plan = _limited(plan, rating, [*plan.excluded, *excluded])
    file = create_file(name, seed, {"treatment": plan.model_dump()}, _first_commands(plan, setup))
    for each in exchanges:
        file.log_exchange(each)
    _keep_notes(Context(file, planning), notes)
    return file


def choose_game(context: Context, setup: Setup) -> None:
    file = context.file
    plan, notes = _treatment(setup, context.models, None, file.log_exchange)
    plan = _limited(plan, None, [*plan.excluded, *context.treatment.excluded])
    with file.database.write_transaction():
        file.apply_all(_first_commands(plan, setup), file.version)
        file.set_setting("treatment", plan.model_dump())
    _keep_notes(context, notes)


def set_limits(context: Context, rating: Rating | None, excluded: Sequence[str] | None) -> None:
    context.file.set_setting("treatment", _limited(context.treatment, rating, excluded).model_dump())


def ready_leads(context: Context) -> list[Lead]:
    taken = {character.name for character in context.view(context.seat).characters}
    return [lead for lead in context.treatment.leads if lead.name not in taken]


def lead_sheet(context: Context, lead: Lead) -> dict[str, Any]:
    if lead.sheet and context.treatment.game == context.file.state.game:
        return {"name": lead.name, **lead.sheet}
    outline = Outline(rank="lead", **lead.model_dump(include={"name", "traits", "gear", "drive", "flaw", "roles"}))
    return rules_core.draft(context.file.state, outline)


def _treatment(
    setup: Setup, models: Models, seed: int | None, log: Callable[[dict[str, Any]], None]
) -> tuple[Treatment, list[Path]]:
    if setup.premise is None and setup.treatment and is_notes(path := Path(setup.treatment).expanduser()):
        notes = read_notes(path, models)
        return notes.treatment.model_copy(update={"game": next(iter(GAMES))}), notes.files
    if setup.premise is None:
        return find_treatment(setup.treatment, setup.game), []
    premise = check_premise(setup.premise, setup.treatment)
    if models.capable and models.chat:
        models.chat.on_exchange = lambda exchange: log(asdict(exchange))
    return treatment_from(premise, models, seed), []


def _keep_notes(context: Context, files: Sequence[Path]) -> None:
    """All of the prep can be searched by the Director. It proposes no cards, since the treatment has its people."""
    from assistant.recordings.adding import add_notes

    for path in files:
        with context.file.database.write_transaction():
            source = add_notes(context, path, secret=True).source
            origin = {key: kept for key, kept in source.origin.items() if key != CARDS_PENDING}
            context.file.extend_source(source.name, [], origin)


def _limited(plan: Treatment, rating: Rating | None, excluded: Sequence[str] | None) -> Treatment:
    changes = {"rating": rating or plan.rating, "excluded": plan.excluded if excluded is None else topics_in(excluded)}
    try:
        return Treatment.model_validate(plan.model_dump() | changes)
    except ValidationError:
        raise CuecardError("Give a rating of G, PG, PG-13 or R, and each topic in a few words.") from None


def _first_commands(plan: Treatment, setup: Setup) -> list[Command]:
    game = {"game": setup.game or plan.game, "director": setup.director, "dice": setup.dice}
    cards = [card for card in plan.cards if Limits(plan).allow(f"{card.name}. {card.fact}")]
    return [
        *(Command(seat=DIRECTOR, move="add_writer", values={"name": writer}) for writer in setup.writers),
        Command(seat=DIRECTOR, move="choose_game", values=game),
        *(Command(seat=DIRECTOR, move="add_card", values=card.model_dump()) for card in cards),
    ]
