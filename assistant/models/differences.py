"""How the servers that speak OpenAI's protocol differ. No other file branches on a server's name."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any


@dataclass(frozen=True)
class Kind:
    """The defaults are what any compatible server can be trusted with."""

    url: str = ""
    url_variable: str = ""
    key_variable: str = ""
    context: int = 4096
    timeout: float = 120
    # ChatOpenAI would rename this to max_completion_tokens, which Ollama ignores.
    limit_field: str = "max_tokens"
    temperature: bool = True
    logprobs: bool = False
    prefill: bool = False
    # Most servers turn a schema into a grammar, and the model never sees it.
    shows_schema: bool = False
    # Thinking is counted against the reply's limit.
    thinks: bool = False
    proxied: bool = False
    own: bool = False
    extras: Mapping[str, Any] = field(default_factory=dict)
    if_down: str = "check that it is running, and its URL"
    if_missing: str = "check the model's name and the server's URL"
    if_empty: str = "try again, or choose another model"


_NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}

OWN = Kind(timeout=300, logprobs=True, prefill=True, own=True, extras=_NO_THINKING, if_down="try again")
COMPATIBLE = Kind(context=8192)
OPENAI = Kind(
    "https://api.openai.com/v1",
    url_variable="OPENAI_BASE_URL",
    key_variable="OPENAI_API_KEY",
    context=16384,
    timeout=60,
    limit_field="max_completion_tokens",
    logprobs=True,
    shows_schema=True,
    proxied=True,
    if_down="check your internet connection",
    if_missing="check the model's name, and that your account may use it",
)
OPENAI_REASONING = replace(OPENAI, temperature=False, logprobs=False, thinks=True, extras={"reasoning_effort": "low"})
KINDS = {
    "openai": OPENAI,
    # Ollama silently drops what does not fit in its 4k.
    "ollama": Kind(
        "http://127.0.0.1:11434/v1",
        url_variable="OLLAMA_HOST",
        extras={"reasoning_effort": "none"},
        if_down="start it with `ollama serve`, or check its URL",
        if_missing="fetch the model with `ollama pull`, or check the URL",
    ),
    # LM Studio rejects json_object, which is never sent, and can answer an overflow with an empty 200.
    "lmstudio": Kind(
        "http://127.0.0.1:1234/v1",
        if_empty="the prompt may not fit, so load the model with a longer context, or lower `context` in config.toml",
    ),
    "llamacpp": Kind("http://127.0.0.1:8080/v1", logprobs=True, prefill=True, extras=_NO_THINKING),
    "vllm": Kind("http://127.0.0.1:8000/v1", logprobs=True, extras=_NO_THINKING),
}

_REASONING_NAME = re.compile(r"(ft:)?(o\d|gpt-([5-9]|[1-9]\d))(?!.*-chat)")


def kind_of(prefix: str, model: str, *, at_usual_address: bool) -> Kind:
    """`openai:` at any address but OpenAI's is some other maker's server."""
    kind = KINDS[prefix]
    if kind is not OPENAI:
        return kind
    if not at_usual_address:
        return COMPATIBLE
    return OPENAI_REASONING if _REASONING_NAME.match(model) else OPENAI
