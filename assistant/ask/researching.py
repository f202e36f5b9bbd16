"""Answering with a capable model, which may read whole scenes and search again before it does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, zip_longest
from typing import TYPE_CHECKING

from pydantic import BaseModel

from assistant.ask.evidence import Evidence
from assistant.ask.passages import Passage, Sentence
from assistant.models.budget import estimate
from assistant.models.failures import ModelError
from memory.search import Hit
from memory.words import Line, plain
from prompts.template import template

if TYPE_CHECKING:
    from assistant.models.chat import Chat

_MOST_CALLS = 4
_MOST_SEARCHES = 3  # in one reply
_MOST_SCENES = 2
_MOST_CITED = 6
_REPLY_TOKENS = 300
_RESERVED_TOKENS = 1200  # of the context: for instructions, the question and the reply
_FIRST_TOKENS = 6000  # of excerpts
_MOST_TOKENS = 11_000
_ROW_TOKENS = 8  # a row's number and speaker
_SCENE_WORDS = 900  # to each side of a line
_SKIPPED_LINES = 20  # secret or struck lines that a scene may run across
_LONGEST_SEARCH = 200  # characters


class _Step(BaseModel):
    answer: str | None
    evidence: list[int]
    read: list[int]
    search: list[str]


def research(chat: "Chat", evidence: Evidence, question: str, ranked: Sequence[Passage]) -> tuple[str, list[Hit]]:
    """The answer and what it cites. It is empty if the model found none. An uncited one is a `ModelError`."""
    room = min(int(chat.context * 0.85) - _RESERVED_TOKENS, _MOST_TOKENS)
    rows = _rows(evidence, ranked, min(room, _FIRST_TOKENS))
    searched: list[str] = []
    for calls_left in reversed(range(_MOST_CALLS)):
        messages = template("ask").messages(_request(evidence, question, rows, searched, calls_left))
        step = chat.structured("ask", messages, _Step, max_tokens=_REPLY_TOKENS, temperature=0)
        cited = [rows[number] for number in dict.fromkeys(step.evidence) if number in rows][:_MOST_CITED]
        if answer := plain(step.answer or "").strip():
            if not cited or not set(step.evidence) <= set(rows):
                raise ModelError("The answer did not cite the lines that were given.")
            return answer, [each.hit for each in cited]
        queries = [plain(each).strip()[:_LONGEST_SEARCH] for each in step.search]
        queries = [each for each in queries if each and each not in searched][:_MOST_SEARCHES]
        opened = [rows[number].hit for number in step.read if number in rows][:_MOST_SCENES]
        if not calls_left or not (queries or opened):
            return "", [each.hit for each in cited]
        searched += queries
        scenes = _fitting(_in_turn(_scene(evidence, hit) for hit in opened), room // 2 if queries else room)
        found = _in_turn(evidence.ranked(each) for each in queries)
        rows = _rows(evidence, chain(cited, scenes, found, ranked), room)
    raise AssertionError("The last call returns.")


def _scene(evidence: Evidence, hit: Hit) -> list[Passage]:
    """The lines around a hit, the nearest first."""
    transcript = evidence.transcript
    lines = transcript.around(hit.source, hit.first_line, hit.first_line, _SCENE_WORDS, skipped=_SKIPPED_LINES)
    nearest = sorted(lines, key=lambda line: abs(line.number - hit.first_line))
    return [Passage.of(said) for line in nearest if (said := transcript.sentences(line))]


def _in_turn(lists: Iterable[Sequence[Passage]]) -> Iterator[Passage]:
    return (each for rank in zip_longest(*lists) for each in rank if each)


def _fitting(passages: Iterable[Passage], room: int) -> list[Passage]:
    """As many as fit, counting once what they share."""
    kept = []
    seen: set[Sentence | Line | str] = set()
    for each in passages:
        parts: dict[Sentence | Line | str, int] = {said: estimate(said.text) for said in each.sentences}
        parts |= {said.line: _ROW_TOKENS for said in each.sentences}
        parts = parts or {each.hit.text: estimate(each.hit.text) + _ROW_TOKENS}
        cost = sum(tokens for part, tokens in parts.items() if part not in seen)
        if 0 < cost <= room:
            room -= cost
            seen.update(parts)
            kept.append(each)
    return kept


def _rows(evidence: Evidence, passages: Iterable[Passage], room: int) -> dict[int, Passage]:
    """Cards and recaps, and then one row for each line, in the story's order."""
    kept = _fitting(passages, room)
    by_line: dict[Line, set[Sentence]] = defaultdict(set)
    for said in (said for each in kept for said in each.sentences):
        by_line[said.line].add(said)
    order = {source: at for at, source in enumerate(evidence.transcript.casts)}
    lines = sorted(by_line, key=lambda line: (order.get(line.source, len(order)), line.source, line.number))
    rows = [each for each in kept if not each.sentences]
    rows += [Passage.of(sorted(by_line[line], key=lambda said: said.place)) for line in lines]
    return dict(enumerate(rows, 1))


def _request(evidence: Evidence, question: str, rows: dict[int, Passage], searched: list[str], calls_left: int) -> str:
    parts = []
    for source, group in groupby(rows.items(), lambda row: row[1].hit.source if row[1].sentences else None):
        parts.append(f"\nFrom {source}:" if source else "From cards and recaps:")
        if source and (cast := evidence.transcript.casts.get(source)) and cast.characters:
            parts.append(f"({'; '.join(f'{who.title()} plays {part}' for who, part in cast.characters.items())})")
        last = None
        for number, row in group:
            if source and last is not None and row.hit.first_line > last + 1:
                parts.append("…")
            parts.append(f"[{number}] {' '.join(row.hit.text.split())}")
            last = row.hit.first_line
    parts.append(f"\nQuestion: {question}")
    if evidence.own_lead:
        parts.append(f"The asker plays {evidence.own_lead}.")
    if searched:
        parts.append(f"Already searched for: {'; '.join(searched)}")
    parts.append(f"Replies left after this one: {calls_left}")
    return "\n".join(parts).strip()
