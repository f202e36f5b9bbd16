"""What a window is sent of a story. The players' window is sent none of what `_for_the_host` adds."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from assistant.at_table import StoryAtTable
from assistant.cards.box import Box
from assistant.happenings import Happening
from assistant.limits import Limits
from assistant.web.advice import for_the_page
from assistant.web.sitting import Aside, Sitting
from memory.words import Line
from rules_core.decisions import CardPick, Decision
from rules_core.table import DIRECTOR, Card

ON_THE_BOARD = 8
_FACTS_ON_THE_BOARD = 3
_RECENT_LINES = 14
_TRANSCRIPT_LINES = 200
_SPOTLIGHT_LINES = 1500


def picture(sitting: Sitting, *, players: bool, last: int) -> dict[str, Any]:
    story = sitting.story
    with story.still():
        view = story.players_view() if players else story.view()
        script, live = story.recent(last, players=players)
        asides = _standing_asides(sitting)
        pending = story.pending()
        shown = [each for each in pending if not (players and each.seat == DIRECTOR)]
        talk = story.lines(sitting.ear.session.name, _SPOTLIGHT_LINES) if sitting.ear and not players else []
        said = [each.text for each in script if each.line][-_RECENT_LINES:]
        treatment, box = story.treatment, story.box(players=players)
        whole = {
            "name": story.name,
            "title": treatment.title,
            "premise": Limits(treatment).keep(treatment.premise),
            "version": story.version,
            "directed": story.seat == DIRECTOR,
            "view": view.model_dump(exclude={"scene": {"ending"}}),
            "script": _script(sitting, script, last, [each for each in asides if each.after in live]),
            "earlier": len(live) == last,
            "pending": [decision(each, box) for each in shown],
            "waiting_for_director": bool(pending) and not shown,
            "reaction": (card := story.reaction()) and decision(card.card, box),
            "leads": leads(story) if any(each.purpose == "enrol" for each in shown) else [],
            "board": _board(story, box, said),
        }
        return whole if players else whole | _for_the_host(sitting, box, talk)


def decision(asked: Decision, box: Box) -> dict[str, Any]:
    """A field that asks for a card is given those that would be accepted."""
    shown = asked.model_dump(mode="json", exclude={"results"})
    for field, sent in zip(asked.fields, shown["fields"], strict=True):
        if isinstance(field, CardPick):
            sent["cards"] = [(each.id, each.name) for each in box.cards.values() if field.allows(each, asked.seat)]
    return shown


def leads(story: StoryAtTable) -> list[dict[str, Any]]:
    return [
        {
            "name": lead.name,
            "pitch": Limits(story.treatment).keep(lead.pitch),
            "traits": list(lead.traits),
            "sheet": story.lead_sheet(lead),
        }
        for lead in story.ready_leads()
    ]


def card(story: StoryAtTable, box: Box, each: Card, facts: int | None = None) -> dict[str, Any]:
    kept = each.facts if facts is None else [fact for fact in each.facts if fact.current][-facts:]
    return {
        **each.model_dump(include={"id", "name", "kind", "status", "key", "aliases", "pinned"}),
        "secret": each.secret,
        "facts": [
            fact.model_dump(include={"text", "number", "current", "proposed"}) | {"secret": fact.secret}
            for fact in kept
        ],
        "owner": box.owner(each.id),
        "keeper": story.keeper_of(each),
    }


def _for_the_host(sitting: Sitting, box: Box, talk: Sequence[Line]) -> dict[str, Any]:
    story, reading = sitting.story, sitting.story.last_reading
    recent = talk[-_RECENT_LINES:]
    return {
        "reading": reading and {"decision": decision(reading[0], box), "values": reading[1].values},
        "again": story.cuecard_wrote_last,
        "sources": [
            {**each.model_dump(include={"name", "kind", "count", "secret"}), "live": each.is_live}
            for each in story.sources()
        ],
        "suggestions": [
            {
                **each.model_dump(include={"text", "cost", "result", "mechanics"}),
                "usable": bool(each.commands or each.narration),
            }
            for each in sitting.suggestions
            if story.current(each.version) == story.version
        ],
        "transcript": [
            line.model_dump(include={"id", "text", "start", "doubtful"}) for line in talk[-_TRANSCRIPT_LINES:]
        ],
        "mentioned": [card(story, box, each, _FACTS_ON_THE_BOARD) for each in _named(box, [e.text for e in recent])],
        "warnings": story.warnings(talk[-2 * _RECENT_LINES :]) if talk else [],
        "spotlight": story.spotlight(talk) if story.seat == DIRECTOR else [],
    }


def _standing_asides(sitting: Sitting) -> list[Aside]:
    """An aside goes once anything that it may quote has been hidden or erased."""
    if not (asides := list(sitting.asides)):
        return []
    now = sitting.story.public_part()
    return [each for each in asides if each.public.is_within(now)]


def _script(sitting: Sitting, script: Sequence[Happening], last: int, unsaved: Sequence[Aside]) -> list[dict[str, Any]]:
    speakers = {line.id: line.speaker for line in sitting.story.lines(last=last)}
    asides, events = defaultdict(list), [each.event or 0 for each in script]
    for after, aside, _ in unsaved:
        # The event that it follows may be one that this window is not shown.
        if place := bisect(events, after):
            asides[events[place - 1]].append(aside)
    rows: list[dict[str, Any]] = []
    for each in script:
        row = each.model_dump(include={"type", "text", "seat", "line", "dice", "setting"}, exclude_defaults=True)
        rows.append({**row, "key": str(each.event), "speaker": speakers.get(each.line or 0, "")})
        for number, aside in enumerate(asides[each.event or 0]):
            text = for_the_page(aside.text)
            rows.append({"key": f"{each.event}.{number}", "type": aside.type, "text": text, "aside": True})
    return rows


def _named(box: Box, texts: Sequence[str]) -> list[Card]:
    """The latest first."""
    ids = dict.fromkeys(mention.id for text in reversed(texts) for mention in box.mentioned(text))
    return [box.cards[id_] for id_ in ids][:ON_THE_BOARD]


def _board(story: StoryAtTable, box: Box, said: Sequence[str]) -> list[dict[str, Any]]:
    """The pinned cards, then those that the script has just named, then the newest."""
    newest = list(box.cards.values())[::-1]
    pinned = [each for each in newest if each.pinned]
    ordered = {each.id: each for each in (*pinned, *_named(box, said), *newest[:ON_THE_BOARD])}
    chosen = list(ordered.values())[: ON_THE_BOARD + len(pinned) // 2]
    return [card(story, box, each, _FACTS_ON_THE_BOARD) for each in chosen]
