"""Fitting a prompt into the context here, since some servers drop the excess without a word."""

import re
from collections.abc import Sequence

from assistant.models.failures import ModelError
from prompts.template import Message

_PIECE = re.compile(r"[A-Za-z]{1,6}|\S|\n| {2,8}")
_TOKENS_A_MESSAGE = 5
# The server's tokenizer is unknown, so the estimate is not trusted with the whole context.
_USABLE = 0.85
_LEAST_REQUEST = 64
_CUT = "… "


def estimate(text: str) -> int:
    """About how many tokens this is. Letters outside ASCII often take a token for each extra byte."""
    return sum(map(_cost, _PIECE.findall(text)))


def estimate_prompt(messages: Sequence[Message]) -> int:
    return sum(estimate(text) + _TOKENS_A_MESSAGE for _, text in messages)


def fit(messages: Sequence[Message], context: int, reply_tokens: int) -> list[Message]:
    """Drop examples, first to last, and then the start of the request. The system message and the end always stay."""
    room = int(context * _USABLE) - reply_tokens
    kept = list(messages)
    first = next((at for at, (role, _) in enumerate(kept) if role != "system"), len(kept))
    last = max((at for at, (role, _) in enumerate(kept) if role == "user"), default=-1)
    excess = estimate_prompt(kept) - room
    # An example goes whole: its answer never stays without its question.
    while first < last and (excess > 0 or (len(kept) < len(messages) and kept[first][0] != "user")):
        excess -= estimate_prompt([kept.pop(first)])
        last -= 1
    if excess <= 0:
        return kept
    request = kept[last][1] if last >= 0 else ""
    allowed = estimate(request) - excess - estimate(_CUT)
    if allowed < _LEAST_REQUEST:
        raise ModelError(f"The prompt does not fit in a context of {context} tokens: raise `context` in config.toml.")
    kept[last] = ("user", _CUT + _ending(request, allowed))
    return kept


def _cost(piece: str) -> int:
    return 1 if piece.isascii() else max(1, len(piece.encode(errors="replace")) - 1)


def _ending(text: str, tokens: int) -> str:
    start = len(text)
    for piece in reversed(list(_PIECE.finditer(text))):
        tokens -= _cost(piece[0])
        if tokens < 0:
            break
        start = piece.start()
    # Half a fact can say the opposite of the whole, so begin at a line if one begins soon.
    _, newline, whole_lines = text[start:].partition("\n")
    return whole_lines if newline and 2 * len(whole_lines) > len(text) - start else text[start:]
