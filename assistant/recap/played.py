"""The scenes of a story that was played here. Its log says where they begin and what mattered."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from assistant.recap.shapes import Scene, Sentence
from assistant.text import sentences
from memory.story_file import Entry
from memory.words import Line
from rules_core.events import staging
from rules_core.results import FATES
from rules_core.table import Card, Fact


def facts_by_line(cards: Sequence[Card]) -> dict[int, list[tuple[Card, Fact]]]:
    found = defaultdict(list)
    for card in cards:
        for fact in card.facts:
            if fact.line and not fact.proposed:
                found[fact.line].append((card, fact))
    return found


def played_scenes(
    entries: Sequence[Entry], lines: Sequence[Line], cards: Sequence[Card], facts: Mapping[int, Sequence[str]]
) -> list[Scene]:
    """`facts` are by line id. One that the reader may not see is empty."""
    by_id = {line.id: line for line in lines}
    debuts: dict[int, list[str]] = defaultdict(list)
    for card in cards:
        if card.facts and card.facts[0].line and card.kind != "fact":
            debuts[card.facts[0].line].append(card.name)
    scenes = []
    for setting, within in _by_scene(entries):
        if said := [(entry, by_id[entry.line]) for entry in within if entry.line in by_id]:
            last = said[-1][1].number
            summary = [each for entry, line in said for each in _of_note(entry, line, said, facts.get(line.id, ()))]
            goal = [entry.told.partition(". ")[2] for entry in within if _judges_goal(entry)]
            summary += [Sentence(text=text, lines=(last,), form="logged", part=-1) for text in goal]
            scene = Scene(
                title=setting,
                first_line=said[0][1].number,
                last_line=last,
                present=tuple(
                    dict.fromkeys(line.speaker for entry, line in said if entry.data["kind"] == "description")
                ),
                introduced=tuple(name for _, line in said for name in debuts[line.id]),
                summary=tuple({each.text: each for each in summary}.values()),
            )
            scenes.append(scene)
    return scenes


def _judges_goal(entry: Entry) -> bool:
    return staging(entry.type, entry.data).goal_met() is not None


def _by_scene(entries: Sequence[Entry]) -> list[tuple[str, list[Entry]]]:
    scenes: list[tuple[str, list[Entry]]] = []
    for entry in entries:
        if place := staging(entry.type, entry.data).setting():
            scenes.append((place, []))
        elif scenes:
            scenes[-1][1].append(entry)
    return scenes


def _of_note(entry: Entry, line: Line, said: Sequence[tuple[Entry, Line]], facts: Sequence[str]) -> Iterator[Sentence]:
    """How a scene opened, what was established, and how anybody was beaten."""
    told: list[tuple[str, tuple[int, ...]]] = [(text, (line.number,)) for text in facts]
    if entry.data["kind"] == "opening":
        told.append((" ".join(sentences(line.text.rpartition("\n")[2])[:2]), (line.number,)))
    for result in entry.data.get("results", ()):
        if any(effect["kind"] in FATES for effect in result["effects"]):
            acts = [each for _, each in said if each.number < line.number and each.text == result["description"]][-1:]
            deed = "".join(
                f"{each.speaker}: “{each.text}” "
                for each in acts
                if each.speaker.casefold() not in each.text.casefold()
            )
            ending = " ".join(
                each for each in sentences(line.text) if not any(each.split(" ", 1)[-1] in fact for fact in facts)
            )
            told.append((deed + ending, (*(each.number for each in acts if deed), line.number)))
    for part, (text, cited) in enumerate(told):
        if text:
            yield Sentence(text=text, lines=cited, form="logged", part=part)
