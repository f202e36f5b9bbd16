"""Telling an outcome, telling it again, and putting what it reveals on cards."""

import secrets
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace

from assistant.cards.box import Box
from assistant.director.beats import Beat
from assistant.director.desk import Desk
from assistant.director.oracle import Oracle
from assistant.director.planning import FATES, plan
from assistant.director.writing import write
from assistant.happenings import Happening, from_entries
from memory.story_file import Entry
from prompts.treatment import Lore
from rules_core.audience import EVERYONE
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_PROSE
from rules_core.results import Result
from rules_core.table import DIRECTOR
from rules_core.views import View

WROTE = "wrote"  # a mark: the story's version just before the assistant's latest outcome
_EVENTS_BACK = 100  # how far "again" looks for an outcome


def tell(desk: Desk, oracle: Oracle, view: View, beats: Sequence[Beat]) -> Generator[Happening, None, str]:
    """Steps 3, 5 and 6: recall, write and check. Returns the whole outcome."""
    told = []
    for beat in _in_order(beats):
        action = beat.result.description
        by_player = view.character(beat.result.actor).seat != DIRECTOR
        hits = desk.search.facts(action, desk.writer) if by_player else []
        # A line is never recalled into its own outcome, and a Writer's secret not into what everyone hears.
        cards = desk.file.state.cards
        hits = [
            hit for hit in hits if hit.text.rpartition(": ")[2] not in action and not cards[hit.card_id or ""].secret
        ]
        # What the players brought in is worth stopping for. The rest serves only a model that plans a quiet beat.
        plans = beat.result.grade == "unopposed" and desk.models.capable
        hits = [hit for hit in hits if plans or cards[hit.card_id or ""].owner != DIRECTOR]
        for hit in hits:
            yield Happening(type="recalled", text=f"{hit.card} ({hit.owner}): {hit.text}")
        for happening in write(desk, oracle, view, beat, [hit.text for hit in hits]):
            told += [happening.text] if happening.type == "sentence" else []
            yield happening
    return " ".join(told)[:LONGEST_PROSE]


def _in_order(beats: Sequence[Beat]) -> list[Beat]:
    """Actions that happened at once. Whoever falls acts first, or not at all if it came to nothing."""
    felled = {each.who for beat in beats for each in beat.result.effects if each.kind in FATES}
    kept = [beat for beat in beats if beat.result.actor not in felled or beat.result.effects or beat.reveals]
    first, *rest = sorted(kept or beats, key=lambda beat: beat.result.actor not in felled)
    # One lead-in is enough, and each costs seconds. A reply is still wanted.
    return [first, *(beat if beat.gist == "reply" else replace(beat, opening="") for beat in rest)]


def reveal(desk: Desk, revealed: Iterable[Lore | None], happenings: Sequence[Happening]) -> list[Happening]:
    """Write down what the line among some happenings made known."""
    line, written = next((each.line for each in happenings if each.line), 0), []
    for lore in filter(None, revealed):
        box, values = Box(desk, EVERYONE), {"fact": lore.fact, "line": line}
        card = box.cards.get(box.card_names.of(lore.name) or "")
        if card and not card.key:
            command = Command(seat=DIRECTOR, move="add_fact", values={"card": card.id, **values})
        else:
            command = Command(seat=DIRECTOR, move="add_card", values={"name": lore.name, "kind": lore.kind, **values})
        written += desk.apply(command, desk.file.version, follows=True)
    return written


def latest_outcome(desk: Desk) -> Entry | None:
    """The assistant's, if it is recent."""
    since = desk.file.state.marks.get(WROTE, desk.file.version)
    recent = desk.file.script(after=since) if desk.file.version - since <= _EVENTS_BACK else []
    return next((each for each in recent if each.line and each.data["kind"] == "outcome"), None)


def again(desk: Desk) -> Iterator[Happening]:
    """New words for the latest outcome that the assistant wrote. Its dice and its revelations stand."""
    entry = latest_outcome(desk)
    if entry is None or entry.line is None:
        raise CuecardError("Cuecard has written no outcome lately. To reword a line of your own, use /edit.")
    if (told := desk.file.line(entry.line)) and told.edited:
        raise CuecardError("You have reworded that outcome, so it stays. Undo your edit first, or edit it again.")
    line, oracle, view = entry.line, Oracle(desk, secrets.token_hex(4), reveals=False), desk.view(desk.writer)
    results = [Result.model_validate(each) for each in entry.data["results"]]
    if not {who for each in results for who in (each.actor, *each.targets)} <= {each.id for each in view.characters}:
        raise CuecardError("That outcome's scene is over. Edit its line yourself.")
    cards = desk.file.cards(desk.writer)
    known = [fact.text for card in cards for fact in card.facts if fact.line == line and not fact.proposed]
    beats = [plan(desk, oracle, view, result) for result in results]
    for index, beat in enumerate(beats):
        if known and view.character(beat.result.actor).seat != DIRECTOR:
            beats[index], known = beat.revealing(" ".join(known)), []
    desk.file.edit_line(line, text=(yield from tell(desk, oracle, view, beats)), by_person=False)
    yield from (each for each in from_entries(desk.file.script(last=_EVENTS_BACK)) if each.line == line)


def as_written(happenings: Iterable[Happening]) -> list[Happening]:
    """Mark lines as the assistant's words, whoever's seat they were written for."""
    return [each.but(by_assistant=True) if each.line else each for each in happenings]
