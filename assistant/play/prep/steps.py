"""Having a model write a plan one short line at a time. Each call only adds to the last, so its prompt is cached."""

import re
from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from assistant.limits import Limits
from assistant.models.failures import ModelError
from prompts import story_steps
from prompts.lexicon import words
from prompts.template import Message

if TYPE_CHECKING:
    from assistant.models.chat import Chat

_TEMPERATURES = (0.7, 0.9, 1.1)  # one for each try
_SPARE_WORDS = 12
_TOKENS_A_WORD = 3
_CONNECTED_TOKENS = 300  # a connected model repeats the start of the line, and being cut off is an error
_ABBREVIATIONS = "".join(
    rf"(?<!\b{each})" for each in ("[A-Z]", "Dr", "Mr", "Ms", "St", "Mrs", "Prof", "Capt", "Sgt", "Lt")
)
_SENTENCE_END = re.compile(rf"{_ABBREVIATIONS}[.!?](?=\D)|\n|;")
# A comma between two adjectives ends nothing.
_CLAUSE_END = re.compile(
    r", (?:\w+ing|\w+ed|which|who|where|with|and|but|known|an?|the|as|so|for|to|in|on|often)\W"
    r"| (?:while|despite|but) | [-–—] |—| \("
)
_NAME_END = re.compile(r"[,(:]| [-–—] | (?:is|was|who|and|a|an) ")
_NICKNAME = re.compile(r' ["“][^"”]*["”](?= )')
_MARKUP = str.maketrans("", "", "*_{}[]#`")


class Steps:
    def __init__(self, chat: "Chat", request: str, limits: Limits) -> None:
        self._chat, self._limits = chat, limits
        unwanted = f"\nNever mention: {', '.join(limits.topics)}" * bool(limits.topics)
        self._messages: list[Message] = [("system", story_steps.system()), ("user", request + unwanted)]
        self._lines: list[str] = []

    def add(self, start: str, end: str) -> None:
        """A line that is settled already."""
        self._lines.append(joined(start, end))

    def write(self, start: str, most: int, *, unlike: Sequence[str] = ()) -> str:
        """The end of a line, which stops at the first clause after about `most` words."""
        return self._try(start, most, unlike, is_name=False)

    def name(self, start: str, *, unlike: Sequence[str] = ()) -> str:
        return self._try(start, 4, unlike, is_name=True)

    def _try(self, start: str, most: int, unlike: Sequence[str], *, is_name: bool) -> str:
        for temperature in _TEMPERATURES[bool(unlike and not is_name) :]:
            end = self._end_of(start, most, temperature, is_name=is_name)
            is_new = not any(end.casefold() in each.casefold() for each in unlike)
            # "The stern, tall keeper" gives no name, but "the dragon" will do when nothing else comes.
            unnamed = is_name and end.rpartition(" ")[2].islower() and temperature != _TEMPERATURES[-1]
            if any(map(str.isalpha, end)) and is_new and not unnamed and self._limits.allow(end):
                self.add(start, end)
                return end
        raise ModelError("The model wrote nothing that could be used: try again, or write that part yourself.")

    def _end_of(self, start: str, most: int, temperature: float, *, is_name: bool) -> str:
        messages: list[Message] = [*self._messages, ("assistant", "\n".join([*self._lines, start]))]
        if not self._chat.continues_text:
            plan = "\n".join([self._messages[1][1], *self._lines, "", "Write only the next line of the plan."])
            messages = [self._messages[0], ("user", plan), ("assistant", start)]
        limit = (most + _SPARE_WORDS) * _TOKENS_A_WORD if self._chat.is_local else _CONNECTED_TOKENS
        text = ""
        with closing(self._chat.stream("prep", messages, max_tokens=limit, temperature=temperature)) as pieces:
            for piece in pieces:
                text = (text + piece.translate(_MARKUP)).lstrip()
                if (end := _end(text, most, is_name=is_name)) is not None:
                    text = text[:end]
                    break
        return _tidied(_NICKNAME.sub("", text) if is_name else text)


def joined(start: str, end: str) -> str:
    return start + end if end.startswith(("'s", "’s")) else f"{start} {end}"


def _end(text: str, most: int, *, is_name: bool) -> int | None:
    ends = [found.start() for found in _SENTENCE_END.finditer(text, 2)]
    clauses = [found.start() for found in (_NAME_END if is_name else _CLAUSE_END).finditer(text)]
    ends += [at for at in clauses if is_name or len(text[:at].split()) >= most]
    if not ends and len(parts := text.split()) > most + _SPARE_WORDS:
        parts.pop()
        while len(parts) > 1 and parts[-1] in words("small"):
            parts.pop()
        return max(clauses, default=len(" ".join(parts)))
    return min(ends, default=None)


def _tidied(text: str) -> str:
    text = " ".join(text.split()).strip(" ,:.-")
    if text.count('"') % 2 or (text[:1] == text[-1:] == '"'):
        text = text.replace('"', "")
    return text.partition("(")[0].strip() if text.count("(") > text.count(")") else text
