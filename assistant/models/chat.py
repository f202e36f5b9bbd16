"""Calling a chat model through LangChain's ChatOpenAI."""

import math
import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, cast

from pydantic import BaseModel, SecretStr, ValidationError

from assistant.models.fetch import ensure_model
from assistant.models.server import Address, LocalServer
from assistant.progress import Progress
from rules_core.errors import CuecardError

if TYPE_CHECKING:
    from langchain_core.messages import AIMessageChunk
    from langchain_openai import ChatOpenAI

Message = tuple[Literal["system", "user", "assistant"], str]
T = TypeVar("T", bound=BaseModel)

# For each spec: its folder, its name on the hub, and its precision.
_BUILT_IN = {
    "builtin": ("smollm2-1.7b", "SmolLM2-1.7B-Instruct", "Q4_0"),
    "tiny": ("smollm2-135m", "SmolLM2-135M-Instruct", "Q8_0"),
}
_HUB_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
_TIMEOUT_SECONDS = 300
_EXIT_SECONDS = 0.3
_TOP_TOKENS = 20


class ModelError(CuecardError):
    """A call to the model failed. The message says what happened."""


@dataclass(frozen=True)
class Exchange:
    """One call to the model, however it ended."""

    purpose: str
    model: str
    messages: list[Message]
    reply: str
    prompt_tokens: int | None
    reply_tokens: int | None
    seconds: float
    error: str | None


@dataclass
class _Reply:
    text: str = ""
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    first_token_odds: list[tuple[str, float]] = field(default_factory=list)

    def add(self, chunk: "AIMessageChunk") -> None:
        self.text += chunk.text
        if chunk.usage_metadata:
            self.prompt_tokens = chunk.usage_metadata["input_tokens"]
            self.reply_tokens = chunk.usage_metadata["output_tokens"]
        tokens = (chunk.response_metadata.get("logprobs") or {}).get("content")
        if tokens and not self.first_token_odds:
            self.first_token_odds = [(top["token"], math.exp(top["logprob"])) for top in tokens[0]["top_logprobs"]]


class Chat:
    """A chat model on an OpenAI-compatible server: a local one, or one at a fixed address."""

    def __init__(self, name: str, server: LocalServer | Address, *, capable: bool = False) -> None:
        import httpx2
        import langchain_openai  # noqa: F401  (a second's work, done while the server loads)
        import langsmith

        # This outranks LANGSMITH_TRACING, which would upload the story.
        langsmith.configure(enabled=False)
        self.name = name
        self.capable = capable
        self.on_exchange: Callable[[Exchange], None] = lambda exchange: None
        self._server = server
        # Proxy variables must not send elsewhere a story that is meant for this machine.
        self._http = httpx2.Client(trust_env=False)
        self._clients: dict[Address, ChatOpenAI] = {}
        self._client_for(self._address())

    def stream(
        self,
        purpose: str,
        messages: Sequence[Message],
        *,
        max_tokens: int,
        temperature: float = 0.7,
        seed: int | None = None,
        stop: Sequence[str] = (),
    ) -> Generator[str, None, None]:
        """The reply, piece by piece; closing this stops the model.

        If the last message is the assistant's, the model continues it and only the continuation is yielded.
        """
        options: dict[str, Any] = {"max_tokens": max_tokens, "temperature": temperature, "stop": list(stop) or None}
        if seed is not None:
            options["seed"] = seed
        with self._exchange(purpose, messages) as reply:
            yield from self._ask(messages, reply, options)

    def label_odds(self, purpose: str, messages: Sequence[Message], labels: Sequence[str]) -> dict[str, float]:
        """How likely the reply is to be each label, judged by its first token. The odds sum to 1."""
        options = {"max_tokens": 1, "temperature": 0, "logprobs": True, "top_logprobs": _TOP_TOKENS}
        with self._exchange(purpose, messages) as reply:
            list(self._ask(messages, reply, options))
            return _share_among(labels, reply.first_token_odds)

    def structured(
        self, purpose: str, messages: Sequence[Message], schema: type[T], *, max_tokens: int, temperature: float = 0.7
    ) -> T:
        """A validated reply. The schema constrains the model but is not shown to it: describe it in the prompt."""
        form = {"type": "json_schema", "json_schema": {"name": schema.__name__, "schema": schema.model_json_schema()}}
        # As extra_body, the SDK leaves the reply unparsed, so that a bad one still reaches the log.
        options = {"max_tokens": max_tokens, "temperature": temperature, "extra_body": {"response_format": form}}
        with self._exchange(purpose, messages) as reply:
            list(self._ask(messages, reply, options))
            try:
                return schema.model_validate_json(reply.text)
            except ValidationError as error:
                raise ModelError(f"{self.name}'s reply was cut off or not in the form asked for: try again.") from error

    def close(self) -> None:
        """Stop the model's server, if this chat started it."""
        self._http.close()
        if isinstance(self._server, LocalServer):
            self._server.close()

    @contextmanager
    def _exchange(self, purpose: str, messages: Sequence[Message]) -> Iterator[_Reply]:
        reply, failure, started = _Reply(), None, time.monotonic()
        try:
            yield reply
        except ModelError as error:
            failure = str(error)
            raise
        except KeyboardInterrupt:
            failure = "Interrupted."
            raise
        finally:
            seconds = time.monotonic() - started
            tokens = reply.prompt_tokens, reply.reply_tokens
            self.on_exchange(Exchange(purpose, self.name, list(messages), reply.text, *tokens, seconds, failure))

    def _ask(self, messages: Sequence[Message], reply: _Reply, options: dict[str, Any]) -> Generator[str, None, None]:
        # Every call streams: then Ctrl-C stops the server too, and llama.cpp does not echo a prefill.
        if self._http.is_closed:
            raise ModelError(f"{self.name} has been closed: open the story again.")
        # llama.cpp would read a typed <|im_end|> as the end of the message.
        plain = [(role, text.replace("<|", "< |")) for role, text in messages]
        for last_try in (False, True):
            try:
                chunks = self._client_for(self._address()).stream(plain, **options)
                with closing(cast("Generator[AIMessageChunk, None, None]", chunks)):
                    for chunk in chunks:
                        reply.add(chunk)
                        if chunk.text:
                            yield str(chunk.text)
                return
            except Exception as error:
                # The command whose server we share may have just quit; the next try starts our own.
                if last_try or reply.text or not _is_disconnection(error):
                    raise ModelError(_explain(self.name, error)) from error
                time.sleep(_EXIT_SECONDS)

    def _address(self) -> Address:
        return self._server.address() if isinstance(self._server, LocalServer) else self._server

    def _client_for(self, address: Address) -> "ChatOpenAI":
        import httpx2
        from langchain_openai import ChatOpenAI

        if address not in self._clients:
            self._clients[address] = ChatOpenAI(
                model=self.name,
                base_url=address.url,
                api_key=SecretStr(address.key),
                http_client=self._http,
                # Never used, but LangChain would build one from the proxy variables, and fail on some.
                http_async_client=httpx2.AsyncClient(trust_env=False),
                openai_proxy=None,
                timeout=_TIMEOUT_SECONDS,
                max_retries=0,
                stream_usage=True,
                use_responses_api=False,
                require_finish_signal=True,
                output_version="v0",
            )
        return self._clients[address]


def open_chat(spec: str | None, progress: Progress) -> Chat | None:
    """The model that `--model` names, fetched and started if need be; None for "none"."""
    if spec == "none":
        return None
    spec = spec or "builtin"
    if spec in _BUILT_IN:
        name, file = _BUILT_IN[spec][1], _built_in_file(*_BUILT_IN[spec], progress)
    elif spec.lower().endswith(".gguf"):
        file = Path(spec).expanduser()
        name = file.stem
    else:
        raise CuecardError(f"There is no model called {spec[:80]!r}: use builtin, none, or the path of a .gguf file.")
    if not os.path.isfile(file):  # noqa: PTH113  (Path.is_file raises on an overlong name)
        remedy = f"delete {file.parent} to fetch it again" if spec in _BUILT_IN else "check the path"
        raise CuecardError(f"There is no model file at {str(file)[:200]!r}: {remedy}.")
    server = LocalServer(file)
    try:
        return Chat(name, server)
    except BaseException:
        server.close()
        raise


def _built_in_file(folder: str, name: str, precision: str, progress: Progress) -> Path:
    def build(downloaded: Path, output: Path) -> None:
        from assistant.models.gguf_file import write_gguf

        write_gguf(downloaded, output / "model.gguf", name, precision, progress)

    return ensure_model(folder, f"HuggingFaceTB/{name}", _HUB_FILES, build, progress) / "model.gguf"


def _share_among(labels: Sequence[str], token_odds: Sequence[tuple[str, float]]) -> dict[str, float]:
    """Give each token's odds to the label that it spells, or else split them among the labels that it begins."""
    odds = dict.fromkeys(labels, 0.0)
    for token, chance in token_odds:
        start = token.strip().casefold()
        begun = [label for label in odds if start and label.strip().casefold().startswith(start)]
        meant = [label for label in begun if label.strip().casefold() == start] or begun
        for label in meant:
            odds[label] += chance / len(meant)
    total = sum(odds.values())
    if not total:
        raise ModelError("The model answered with none of the labels that it was offered: try again.")
    return {label: chance / total for label, chance in odds.items()}


def _is_disconnection(error: Exception) -> bool:
    import httpx2
    import openai

    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return False
    return isinstance(error, openai.APIConnectionError | httpx2.TransportError)


def _explain(name: str, error: Exception) -> str:
    if isinstance(error, CuecardError):
        return str(error)
    if _is_disconnection(error):
        return f"Lost the connection to {name}: try again."
    body = getattr(error, "body", None)
    detail = body.get("message", error) if isinstance(body, dict) else error
    return f"{name} could not answer: {' '.join(str(detail).split())[:200]}"
