"""A reply as it arrives, and the part of it that is the answer: no thinking, no echoed prefill and no key."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from assistant.models.keys import hide

if TYPE_CHECKING:
    from langchain_core.messages import AIMessageChunk

_THINKING = {"<think>": "</think>", "<thinking>": "</thinking>", "[THINK]": "[/THINK]"}


@dataclass
class Reply:
    """`echo` is an opening that the model was asked to repeat, and `continues` marks a real prefill."""

    keys: Sequence[str] = field(default=(), repr=False)
    stop: Sequence[str] = ()
    echo: str = ""
    continues: bool = False
    raw: str = field(default="", repr=False)
    answer: str = ""
    finish: str | None = None
    stopped: bool = False
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    first_token_odds: list[tuple[str, float]] = field(default_factory=list)

    def add(self, chunk: "AIMessageChunk") -> str:
        """Take in a chunk, and return what it adds to the answer."""
        about = chunk.response_metadata
        if chunk.usage_metadata:
            self.prompt_tokens = chunk.usage_metadata["input_tokens"]
            self.reply_tokens = chunk.usage_metadata["output_tokens"]
        self.finish = about.get("normalized_finish_reason") or about.get("finish_reason") or self.finish
        tokens = (about.get("logprobs") or {}).get("content")
        if tokens and not self.raw:
            tops = tokens[0].get("top_logprobs") or ()
            self.first_token_odds = [(top["token"], math.exp(top["logprob"])) for top in tops]
        self.raw += chunk.text
        return self._advance()

    @property
    def logged(self) -> str:
        """All that came, thinking included. A reply that broke off may have done so in the middle of a key."""
        text = hide(self.raw, self.keys)
        return text if self.finish else _without_start_of(self.keys, text)

    @property
    def refused(self) -> bool:
        return self.finish in ("refusal", "content_filter")

    @property
    def cut_off(self) -> bool:
        return self.finish in ("length", "max_tokens") and not self.stopped

    @property
    def json(self) -> str:
        """The answer without a code fence, or thinking whose opening tag was in the server's own template."""
        text = self.answer.strip()
        if not text.startswith("{"):
            text = text.rpartition("</think>")[2].strip()
        return text.removeprefix("```json").strip("`")

    def label_odds(self, labels: Sequence[str]) -> dict[str, float] | None:
        """From the first token's odds if they are the answer's, and otherwise all on the label that was written."""
        odds = _share_among(labels, self.first_token_odds) if self.raw.strip() == self.answer.strip() else None
        if odds:
            return odds
        for label in sorted(labels, key=len, reverse=True):
            if re.match(rf"\W*(\w+:\W*)?{re.escape(label.strip())}(?!\w)", self.answer, re.IGNORECASE):
                return {each: float(each == label) for each in labels}
        return None

    def _advance(self) -> str:
        text = hide(self._after_preamble(), self.keys)
        ends = [at for mark in self.stop if (at := text.find(mark)) >= 0]
        if ends:
            text, self.stopped = text[: min(ends)], True
        elif not self.finish:
            # The next chunk may complete a key or a stop.
            text = _without_start_of((*self.keys, *self.stop), text)
        added = text[len(self.answer) :]
        self.answer += added
        return added

    def _after_preamble(self) -> str:
        if self.continues:
            return self.raw
        text = self.raw.lstrip()
        for opening, closing in _THINKING.items():
            if text.startswith(opening):
                text = text.partition(closing)[2].lstrip()
            elif opening.startswith(text) and not self.finish:
                return ""
        if echo := self.echo.strip():
            if text.startswith(echo):
                return text[len(echo) :].lstrip() if self.echo[-1].isspace() else text[len(echo) :]
            if echo.startswith(text) and not self.finish:
                return ""
        return text


def _without_start_of(marks: Sequence[str], text: str) -> str:
    begun = [size for mark in marks for size in range(1, len(mark)) if text.endswith(mark[:size])]
    return text[: len(text) - max(begun, default=0)]


def _share_among(labels: Sequence[str], token_odds: Sequence[tuple[str, float]]) -> dict[str, float] | None:
    """Give each token's odds to the label that it spells, or else split them among the labels that it begins."""
    odds = dict.fromkeys(labels, 0.0)
    for token, chance in token_odds:
        start = token.strip().casefold()
        begun = [label for label in odds if start and label.strip().casefold().startswith(start)]
        meant = [label for label in begun if label.strip().casefold() == start] or begun
        for label in meant:
            odds[label] += chance / len(meant)
    total = sum(odds.values())
    return {label: chance / total for label, chance in odds.items()} if total else None
