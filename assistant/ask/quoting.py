"""Answering without a capable model: the best passages, and a few of their own words when those are sure."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from assistant.ask.evidence import distinct, overlaps, speaks_of_self
from assistant.ask.passages import DIRECTOR_LABEL, Passage
from assistant.ask.reply import Reply
from assistant.text import stems
from memory import keywords

if TYPE_CHECKING:
    from assistant.models.reader import Reader

MOST_PASSAGES = 5

# Chosen on the tuning questions of evals/asking.py. Scores and margins are logits.
_READ = 12  # passages
_READER_WEIGHT = 1.0
_LEAST_WORTH = -1.5
_LEAST_OVERLAP = 0.6  # in place of that, without the reranker
_SURE_SCORE = -4.0
_SURE_MARGIN = 3.5

# The reader can only pick words, so it cannot say yes or no.
_ASKS_FOR_WORDS = re.compile(r"\b(?:who|whom|whose|what|which|where|when|why|how)\b", re.IGNORECASE)


class _Read(NamedTuple):
    passage: Passage
    focus: int  # which of its sentences comes closest
    words: str = ""  # those that the reader picked
    margin: float = 0

    @property
    def worth(self) -> float:
        return self.passage.hit.score + _READER_WEIGHT * self.margin

    @property
    def sentence(self) -> str:
        return self.passage.sentences[self.focus].text if self.passage.sentences else ""

    @property
    def trimmed(self) -> Passage:
        """The closest sentence, with one to each side."""
        said = self.passage.sentences[max(self.focus - 1, 0) : self.focus + 2]
        return Passage.of(said).scored(self.passage.hit.score) if said else self.passage


def quote(question: str, ranked: Sequence[Passage], reader: "Reader | None", *, reranked: bool) -> Reply:
    """`reranked` says whether the passages' scores are the reranker's."""
    read = [_read(question, each, reader if reranked else None) for each in distinct(ranked, _READ)]
    read = sorted(read, key=lambda each: -each.worth)[:MOST_PASSAGES]
    evidence, marked = [each.passage.hit for each in read], tuple(each.sentence for each in read)
    best = next(iter(read), None)
    least = _LEAST_WORTH if reranked else _LEAST_OVERLAP
    if best is None or best.worth < least or _is_about_another(question, best, ranked):
        return Reply(None, tuple(evidence), marked=marked)
    if _is_sure(question, best):
        return Reply(best.words[0].upper() + best.words[1:], (best.trimmed.hit, *evidence[1:]), marked=marked)
    return Reply(best.trimmed.hit.text, tuple(evidence), quoted=True, marked=marked)


def _read(question: str, passage: Passage, reader: "Reader | None") -> _Read:
    shares = overlaps(question, [f"{each.speaker} {each.text}" for each in passage.sentences])
    closest = max(range(len(shares)), key=shares.__getitem__, default=0)
    if reader is None:
        return _Read(passage, closest)
    text = passage.hit.text
    span = reader.span(question, text)
    words, ends = text[span.start : span.end].strip(' "“”,.'), 0
    for at, each in enumerate(passage.sentences):
        ends = text.index(each.text, ends) + len(each.text)
        if span.start < ends:
            # Words that run from one speaker to the next are no answer.
            return _Read(passage, at, words * (span.end <= ends), span.margin)
    return _Read(passage, closest, words, span.margin)


def _is_sure(question: str, best: _Read) -> bool:
    says_something = stems(best.words) - stems(f"{question} {DIRECTOR_LABEL}") or re.search(r"\d", best.words)
    capitalised = [word for word in keywords.terms(question.partition(" ")[2]) if word[0].isupper()]
    return (
        best.passage.hit.score >= _SURE_SCORE
        and best.margin >= _SURE_MARGIN
        and bool(says_something and _ASKS_FOR_WORDS.search(question))
        and all(_names(best.passage.hit.text, name) for name in capitalised)
        and not best.sentence.endswith("?")
    )


def _is_about_another(question: str, best: _Read, ranked: Sequence[Passage]) -> bool:
    """Whether the question names a speaker, and the closest sentence is what somebody else says of themselves."""
    if not best.passage.sentences:
        return False
    said = best.passage.sentences[best.focus]
    speakers = {each.speaker for passage in ranked for each in passage.sentences}
    named = [name for name in speakers if name and keywords.share_named(name, question)]
    return bool(named) and said.speaker not in (*named, DIRECTOR_LABEL, "") and speaks_of_self(said.text)


def _names(text: str, name: str) -> bool:
    """Going by its first letters, so that Beau is Beauregard."""
    return bool(re.search(rf"\b{re.escape(name[:4])}", text, re.IGNORECASE))
