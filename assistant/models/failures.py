"""What went wrong in a call to a model, as one line that says what to do."""

import re
from collections.abc import Sequence

from assistant.models.differences import Kind
from assistant.models.keys import HIDDEN, hide
from rules_core.errors import CuecardError

_OVERFLOW = re.compile(r"context[ _](length|size|window)|maximum context|too many tokens", re.IGNORECASE)
# Some servers quote a key with its middle starred out.
_PART_OF_A_KEY = re.compile(r"\bsk-\S+|\S*\*{3,}\S*|(?<=Bearer )\S+")


class ModelError(CuecardError):
    """A call to the model failed. The message says what happened."""


class Stopped(ModelError):
    """A call was given up on purpose."""


def is_timeout(error: Exception) -> bool:
    import httpx2
    import openai

    return isinstance(error, openai.APITimeoutError | httpx2.TimeoutException)


def is_disconnection(error: Exception) -> bool:
    import httpx2
    import openai

    return isinstance(error, openai.APIConnectionError | httpx2.TransportError) and not is_timeout(error)


def rejected_fields(error: Exception, fields: Sequence[str]) -> set[str]:
    """Those of `fields` that the server named in refusing a request."""
    if getattr(error, "status_code", None) not in (400, 422):
        return set()
    return {field for field in fields if re.search(rf"\b{field}\b", str(getattr(error, "body", "")))}


def explain(error: Exception, who: str, kind: Kind, timeout: float, keys: Sequence[str], job: str = "chat") -> str:
    if isinstance(error, CuecardError):
        return str(error)
    if is_timeout(error):
        remedy = "choose a smaller model" if kind.own else "raise `timeout` in config.toml"
        return f"{who} did not answer in time ({timeout:g} s): try again later, or {remedy}."
    if is_disconnection(error):
        return f"There is no connection to {who}: {kind.if_down}."
    status, said = getattr(error, "status_code", None), _servers_words(error, keys)
    if status in (401, 403):
        variable = kind.key_variable or "CUECARD_API_KEY"
        return f"{who} refused access (HTTP {status}): check {variable}, or `key` in config.toml."
    if status == 404:
        return f"{who} was not found (HTTP 404): {kind.if_missing}."
    if status in (402, 429):
        return f"{who} is over its rate limit or quota (HTTP {status}): wait a minute, or check your account's credit."
    if _OVERFLOW.search(said):
        return f"The prompt is too long for {who}: set `context` in config.toml to what the server allows, or less."
    if status and status >= 500:
        return f"{who} failed (HTTP {status}, {said!r}): try again, or look in the server's log."
    if status:
        return f"{who} rejected the request (HTTP {status}, {said!r}): check the URL, and that this is a {job} model."
    return f"{who} sent a reply that could not be used ({said!r}): try again, or check the server's URL and log."


def _servers_words(error: Exception, keys: Sequence[str]) -> str:
    body = getattr(error, "body", None)
    words = str(body.get("message", body) if isinstance(body, dict) else body or error)
    # Hide before cutting, or the cut could leave most of a key.
    return _PART_OF_A_KEY.sub(HIDDEN, " ".join(hide(words, keys)[:1000].split()))[:160]
