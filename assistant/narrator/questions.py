"""Answering a question about the story with its evidence, or declining when the story has not established it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import BaseModel

from assistant.context import Context
from assistant.models.chat import ModelError
from assistant.text import sentences, stems
from memory.search import Hit
from memory.words import Line, plain
from prompts.template import template
from rules_core.errors import CuecardError
from rules_core.table import Card

LONGEST_QUESTION = 500

_CANDIDATES = 8
_RIVALS = 3
_MOST_EVIDENCE = 3
_MOST_SHOWN_TO_MODEL = 8
_ANSWER_TOKENS = 200

_I = re.compile(r"\b(i|me|my|mine|myself|we|us|our|ours)\b", re.IGNORECASE)
_YOU = re.compile(r"\b(you|your|yours|yourself)\b", re.IGNORECASE)
_HE_OR_SHE = re.compile(r"\b(he|him|his|she|her|hers)\b|^(it|its|they|their)\b", re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<=\w )[A-Z][^\W\d_]+")
_ASKING = (
    "what when where which who whom whose why how do does did has have had are was were be been can could will would "
    "know about tell kind sort many much there any"
)


@dataclass(frozen=True)
class Reply:
    """`answer` is None, with no evidence, if the story has not established it."""

    answer: str | None
    evidence: tuple[Hit, ...] = ()
    quoted: bool = False  # the answer is the story's own closest words, which may not settle the question


class Statement(NamedTuple):
    """The sentences of one line or fact that are about whoever the question names, or else those that are not."""

    hit: Hit
    quote: str  # the whole line or fact, after its speaker or card
    reading: str  # what is scored
    on_subject: bool


class Bar(NamedTuple):
    """What the best statement on the subject must reach, on one scorer's scale."""

    least: float
    margin: float  # how far a statement about somebody else may outscore it
    spread: float  # how far below it another may score and still be cited


# Chosen on the tuning files of evals/asking.py.
RERANKED = Bar(least=-3.0, margin=1.0, spread=3.0)
BY_KEYWORDS = Bar(least=0.4, margin=0.2, spread=0.2)


class _Worded(BaseModel):
    answer: str | None
    evidence: list[int]


def ask(context: Context, question: str, seat: str) -> Reply:
    """Answer from what a seat may know. Unless the chat model is capable, the answer is a quotation."""
    weighed = weigh(context, question, seat)
    if weighed and context.models.capable:
        try:
            return _worded(context, question, [statement for _, statement in weighed])
        except ModelError:
            pass  # A quotation is still an answer.
    return quoted(weighed, RERANKED if weighed and context.models.reranker else BY_KEYWORDS)


def weigh(context: Context, question: str, seat: str) -> list[tuple[float, Statement]]:
    """What the story says that may bear on a question, with how well it answers it, best first."""
    if len(question) > LONGEST_QUESTION:
        raise CuecardError(f"That question is {len(question):,} characters. Cut it to {LONGEST_QUESTION} or fewer.")
    question = " ".join(plain(question).split())
    if not re.search(r"\w", question):
        raise CuecardError("Ask a question about the story, such as: Who keeps the lighthouse?")
    cards = context.file.cards(seat)
    found = list(_found(context, context.search.recall(question, seat, _CANDIDATES), cards))
    if not found:
        return []
    subject = _subject(context, question, seat, found, cards)
    if subject:
        # Search favours whoever is named, which would hide that the question fits somebody else.
        rivals = context.search.recall(_naming(subject).sub("", question), seat, _RIVALS)
        seen = [(each.hit.line, each.said) for each in found]
        found += [each for each in _found(context, rivals, cards) if (each.hit.line, each.said) not in seen]
    statements = [statement for each in found for statement in _statements(each, subject)]
    readings = [statement.reading for statement in statements]
    if reranker := context.models.reranker:
        different = list(dict.fromkeys(readings))
        scored = dict(zip(different, reranker.score(question, different), strict=True))
        scores = [scored[reading] for reading in readings]
    else:
        wanted = _keywords(question) - _keywords(" ".join([_ASKING, *subject]))
        scores = [len(wanted & _keywords(reading)) / len(wanted) if wanted else 1.0 for reading in readings]
    return sorted(zip(scores, statements, strict=True), key=lambda pair: -pair[0])


def quoted(weighed: Sequence[tuple[float, Statement]], bar: Bar) -> Reply:
    """The best statement on the subject, unless it is weak or the question fits somebody else far better."""
    fitting = [(score, statement) for score, statement in weighed if statement.on_subject and score >= bar.least]
    if not fitting or weighed[0][0] - fitting[0][0] > bar.margin:
        return Reply(None)
    close = _distinct([statement for score, statement in fitting if fitting[0][0] - score <= bar.spread])
    return Reply(close[0].quote, tuple(statement.hit for statement in close[:_MOST_EVIDENCE]), quoted=True)


def _worded(context: Context, question: str, statements: list[Statement]) -> Reply:
    assert context.chat is not None
    shown = dict(enumerate(_distinct(statements)[:_MOST_SHOWN_TO_MODEL], 1))
    evidence = "\n".join(f"{number}. {' '.join(each.quote.split())}" for number, each in shown.items())
    messages = template("ask").messages(f"{evidence}\n\nQuestion: {plain(question)}")
    worded = context.chat.structured("ask", messages, _Worded, max_tokens=_ANSWER_TOKENS, temperature=0)
    answer = plain(worded.answer or "").strip()
    if not answer:
        return Reply(None)
    if not worded.evidence or not set(worded.evidence) <= set(shown):
        raise ModelError("The answer did not cite the evidence that was given.")
    return Reply(answer, tuple(shown[number].hit for number in dict.fromkeys(worded.evidence)))


def _keywords(text: str) -> set[str]:
    return {stem.rstrip("iy") for stem in stems(text)}  # so that "carry" is "carries"


def _distinct(statements: list[Statement]) -> list[Statement]:
    """The first from each line: a card's fact mostly repeats the line that established it."""
    first: dict[int | str, Statement] = {}
    for statement in statements:
        first.setdefault(statement.hit.line or statement.quote, statement)
    return list(first.values())


class _Found(NamedTuple):
    hit: Hit
    voice: str  # the speaker, or the card's name
    said: list[str]  # its sentences that still hold
    before: Line | None  # the line that it may be a reply to


def _found(context: Context, hits: list[Hit], cards: list[Card]) -> Iterator[_Found]:
    facts = [fact for card in cards for fact in card.facts if fact.line]
    for hit in hits:
        if hit.card:
            fact = hit.text.removeprefix(hit.card).removeprefix(": ")
            origin = context.file.line(hit.line) if hit.line else None
            # A fact picked up in play is a quotation, which begins with its speaker.
            voice = origin.speaker if origin and fact.startswith(f"{origin.speaker}: ") else hit.card
            yield _Found(hit, voice, [fact.removeprefix(f"{voice}: ")], None)
            continue
        for number in range(hit.first_line, hit.last_line + 1):
            line = context.file.line_at(hit.source, number)
            if line is None:
                continue
            outdated = [fact.text for fact in facts if fact.line == line.id and not fact.current]
            said = [each for each in sentences(line.text) if not any(each in fact for fact in outdated)]
            before = context.file.line_at(hit.source, number - 1) if number > 1 else None
            cited = hit.but(first_line=number, last_line=number, line=line.id, text=line.text)
            yield _Found(cited, line.speaker, said, None if before is None or before.secret else before)


def _subject(context: Context, question: str, seat: str, found: list[_Found], cards: list[Card]) -> list[str]:
    """The names of whoever the question is first about, the main one first. Empty if it names nobody."""
    characters = context.view(seat).characters
    known = [[card.name, *card.aliases] for card in cards if card.kind == "person" and not card.name.islower()]
    known += [[each.name] for each in characters] + [[each.voice] for each in found if not each.hit.card]
    named = [(match.start(), -len(match[0]), names) for names in known if (match := _naming(names).search(question))]
    if not named and (word := _CAPITALISED.search(question)):
        # It is short for a known name, or else the story has to have used it.
        longer = next((names for names in known if names[0].startswith(word[0])), [])
        named = [(word.start(), 0, [*longer, word[0]])]
    leads = [each.name for each in characters if each.seat == seat and each.rank == "lead"]
    if leads and (mine := re.search(r"\b(i|my)\b", question, re.IGNORECASE)):
        named.append((mine.start(), 0, leads))
    return min(named)[2] if named else []


def _naming(names: Sequence[str]) -> re.Pattern[str]:
    """Matches any of the names, or a capitalised word of one: "Odo" for "Odo Marsh"."""
    parts = [word for name in names for word in name.split() if word[0].isupper() and stems(word)]
    forms = "|".join(map(re.escape, filter(None, (*names, *parts)))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{forms})(?!\w)", re.IGNORECASE)


def _statements(found: _Found, subject: list[str]) -> Iterator[Statement]:
    hit, voice, said, before = found
    quote = ": ".join(filter(None, (voice, " ".join(said))))
    naming = _naming(subject)
    # Saying somebody's name to them says nothing about them.
    greeting = re.compile(rf"^(?:hey |hi |thanks )?{naming.pattern}[,!]|, {naming.pattern}(?=[!.]$)", re.IGNORECASE)
    own = not subject or voice in subject or hit.card in subject
    addressed = before is not None and before.speaker in subject
    parts: dict[bool, list[str]] = {True: [], False: []}
    lingering = False  # the last sentence named the subject, so "she" may be them
    for sentence in said:
        if sentence.endswith("?") and not hit.card:
            continue
        sentence = sentence if own or hit.card else greeting.sub("", sentence).strip()
        to_another = bool(_YOU.search(sentence)) and not _I.search(sentence)
        lingering = bool(naming.search(sentence) or (lingering and _HE_OR_SHE.search(sentence)))
        by_them = own and not (to_another and subject and not hit.card)
        parts[by_them or lingering or (addressed and to_another)].append(sentence)
    asked = [each for each in sentences(before.text) if each.endswith("?")][-1:] if before else []
    for on_subject, part in parts.items():
        if any(part):
            # What is about somebody else is scored as if it were about the subject, to see which fits better.
            name = voice if on_subject else subject[0]
            context = asked if on_subject == own else []
            yield Statement(hit, quote, f"{name}: {' '.join([*context, *part])}", on_subject)
