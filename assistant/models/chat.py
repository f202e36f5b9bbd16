"""Asking a chat model for prose, a label or a structured reply, in the same way on every server."""

import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from assistant.models import budget, failures, shaping
from assistant.models.chat_files import model_file
from assistant.models.choice import Choice, choose
from assistant.models.failures import ModelError, Stopped
from assistant.models.keys import hide, host_of, keys_of
from assistant.models.replies import Reply
from assistant.models.server import Address, LocalServer
from assistant.progress import Progress
from prompts.template import Message

if TYPE_CHECKING:
    from assistant.models.connection import Connection

__all__ = ["Chat", "Exchange", "Message", "ModelError", "Stopped", "open_chat", "open_choice"]

T = TypeVar("T", bound=BaseModel)

# After a timeout or a lost connection, calls fail at once for this long, so that a turn waits only once.
REST_SECONDS = 30
_EXIT_SECONDS = 0.3
_TOP_TOKENS = 20
_LABEL_TOKENS = 16
_THINKING_TOKENS = 4096
# A reply is still good without these, so a server that rejects one is asked again without it.
_OPTIONAL = ("temperature", "seed", "logprobs", "top_logprobs", "stream_options")


@dataclass(frozen=True)
class Exchange:
    """One call to the model, however it ended. The counts are `estimated` if the server gave none."""

    purpose: str
    model: str
    messages: list[Message]
    reply: str
    prompt_tokens: int
    reply_tokens: int
    estimated: bool
    seconds: float
    error: str | None


@dataclass
class _Call:
    messages: Sequence[Message]
    reply: Reply = field(default_factory=Reply)


class Chat:
    """A chat model on an OpenAI-compatible server: a local one, or one at a fixed address."""

    def __init__(self, name: str, server: LocalServer | Address, choice: Choice | None = None) -> None:
        # A second's work, done while the server loads.
        import assistant.models.connection  # noqa: F401

        self.name = name
        self._this_thread = threading.local()
        self.is_local = isinstance(server, LocalServer)
        self._choice = choice or Choice(name)
        self.capable = self._choice.capable
        self.context = self._choice.context
        self._kind = self._choice.kind
        self.continues_text = self._kind.prefill
        self._server = server
        self._who = f"{name} at {host_of(server)}" if isinstance(server, Address) else name
        self._keys = keys_of(server) if isinstance(server, Address) else []
        self._thinks = self._kind.thinks
        self._limit_field = self._kind.limit_field
        self._left_out = set() if self._kind.temperature else {"temperature"}
        self._down: tuple[float, str] = (0, "")
        self._closed = False
        self._connections: dict[Address, Connection] = {}
        if isinstance(server, LocalServer):
            self._connection()

    @property
    def on_exchange(self) -> Callable[[Exchange], None]:
        """Each thread has its own, so that two stories that share a model never log each other's words."""
        return getattr(self._this_thread, "on_exchange", lambda exchange: None)

    @on_exchange.setter
    def on_exchange(self, log: Callable[[Exchange], None]) -> None:
        self._this_thread.on_exchange = log

    @contextmanager
    def stopped_by(self, stop: threading.Event) -> Iterator[None]:
        """In this block, this thread's calls raise `Stopped` at their next token once the event is set."""
        self._this_thread.stop = stop
        try:
            yield
        finally:
            self._this_thread.stop = None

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
        A small local model often runs on or falls silent, so only a connected one's doing so is an error.
        """
        fields: dict[str, Any] = {"temperature": temperature} | ({} if seed is None else {"seed": seed})
        # Elsewhere the reply is stopped here: a server would stop in the middle of the model's thinking.
        if stop and self._kind.own:
            fields["stop"] = list(stop)
        with self._exchange(purpose, messages) as call:
            yield from self._ask(call, max_tokens, fields, stop)
            if not self._kind.own:
                self._require_whole(call.reply)

    def label_odds(self, purpose: str, messages: Sequence[Message], labels: Sequence[str]) -> dict[str, float]:
        """How likely the reply is to be each label. The odds sum to 1, and without logprobs one label has them all."""
        fields: dict[str, Any] = {"temperature": 0}
        if self._kind.logprobs:
            fields |= {"logprobs": True, "top_logprobs": _TOP_TOKENS}
        with self._exchange(purpose, messages) as call:
            list(self._ask(call, 1 if self._kind.own else _LABEL_TOKENS, fields))
            if odds := call.reply.label_odds(labels):
                return odds
            if not call.reply.answer:
                self._require_whole(call.reply)
            raise ModelError(f"{self._who} answered with none of the labels that it was offered: try again.")

    def structured(
        self, purpose: str, messages: Sequence[Message], schema: type[T], *, max_tokens: int, temperature: float = 0.7
    ) -> T:
        """A validated reply. A small local model is not shown the schema, for speed: describe it in the prompt."""
        form, strict = shaping.strict_schema(schema)
        if not self._kind.shows_schema and (self.capable or not self._kind.own):
            messages = shaping.with_schema_shown(messages, form)
        asked_for = {"type": "json_schema", "json_schema": {"name": "reply", "schema": form, "strict": strict}}
        with self._exchange(purpose, messages) as call:
            list(self._ask(call, max_tokens, {"temperature": temperature, "response_format": asked_for}))
            try:
                return schema.model_validate_json(call.reply.json)
            except ValidationError:
                self._require_whole(call.reply)
                raise ModelError(
                    f"The reply from {self._who} was not in the form asked for: try again, or choose a stronger model."
                ) from None

    def close(self) -> None:
        """Stop the model's server, if this chat started it."""
        self._closed = True
        for connection in self._connections.values():
            connection.close()
        if isinstance(self._server, LocalServer):
            self._server.close()

    @contextmanager
    def _exchange(self, purpose: str, messages: Sequence[Message]) -> Iterator[_Call]:
        if self._closed:
            raise ModelError(f"{self.name} has been closed: open the story again.")
        self._check_stop()
        until, why = self._down
        if time.monotonic() < until:
            raise ModelError(why)
        call, failure, started = _Call(messages), None, time.monotonic()
        try:
            yield call
        except ModelError as error:
            failure = str(error)
            raise
        except KeyboardInterrupt:
            failure = "Interrupted."
            raise
        finally:
            reply = call.reply
            exchange = Exchange(
                purpose,
                self.name,
                [(role, hide(text, self._keys)) for role, text in call.messages],
                reply.logged,
                reply.prompt_tokens or budget.estimate_prompt(call.messages),
                reply.reply_tokens or budget.estimate(reply.raw),
                not reply.prompt_tokens,
                time.monotonic() - started,
                failure,
            )
            self.on_exchange(exchange)

    def _ask(self, call: _Call, max_tokens: int, fields: dict[str, Any], stop: Sequence[str] = ()) -> Iterator[str]:
        messages, echo = call.messages, ""
        prefilled = bool(messages) and messages[-1][0] == "assistant"
        if prefilled and not self._kind.prefill:
            messages, echo = shaping.with_prefill_asked_for(messages), messages[-1][1]
        # The command whose server we share may have just quit; the next try starts our own.
        may_restart = isinstance(self._server, LocalServer)
        while True:
            limit = max_tokens + (min(_THINKING_TOKENS, self._choice.context // 3) if self._thinks else 0)
            call.messages = budget.fit(messages, self._choice.context, limit)
            reply = call.reply = Reply(self._keys, stop, echo, continues=prefilled and not echo)
            sent = {**fields, **self._kind.extras, self._limit_field: limit, "stream_options": {"include_usage": True}}
            sent = {name: value for name, value in sent.items() if name not in self._left_out}
            try:
                with closing(self._connection().chunks(call.messages, sent)) as chunks:
                    for chunk in chunks:
                        self._check_stop()
                        if piece := reply.add(chunk):
                            yield piece
                        if reply.stopped and not reply.finish:
                            return
            except Stopped:
                raise
            except Exception as error:
                if not reply.raw and may_restart and failures.is_disconnection(error):
                    may_restart = False
                    time.sleep(_EXIT_SECONDS)
                elif reply.raw or not self._adapt_to(error, sent):
                    # The cause is left behind because it may quote a key.
                    raise self._failure(error) from None
                continue
            if reply.refused:
                raise ModelError(f"{self._who} declined to answer: reword the line, or choose another model.")
            if not reply.finish:
                self._require_whole(reply)
            # Nothing but thinking fitted in the limit, so from now on this model is given room to think.
            if reply.cut_off and not reply.answer.strip() and not self._thinks and not self._kind.own:
                self._thinks = True
                continue
            return

    def _check_stop(self) -> None:
        if (stop := getattr(self._this_thread, "stop", None)) and stop.is_set():
            raise Stopped("Stopped.")

    def _adapt_to(self, error: Exception, sent: dict[str, Any]) -> bool:
        """Whether the server objected to something that later requests can do without."""
        # A gateway to OpenAI's reasoning models passes on their demand for the newer name.
        demand = ["max_completion_tokens", "unsupported_parameter"]
        if "max_tokens" in sent and failures.rejected_fields(error, demand) == set(demand):
            self._limit_field = "max_completion_tokens"
            return True
        rejected = failures.rejected_fields(error, [name for name in (*_OPTIONAL, *self._kind.extras) if name in sent])
        if rejected & {"logprobs", "top_logprobs"}:
            rejected |= {"logprobs", "top_logprobs"}
        self._left_out |= rejected
        return bool(rejected)

    def _failure(self, error: Exception) -> ModelError:
        why = failures.explain(error, self._who, self._kind, self._choice.timeout, self._keys)
        if failures.is_timeout(error) or failures.is_disconnection(error):
            self._down = (time.monotonic() + REST_SECONDS, why)
        return ModelError(why)

    def _require_whole(self, reply: Reply) -> None:
        if not reply.answer.strip():
            if reply.cut_off and self._thinks:
                raise ModelError(f"{self._who} used its whole reply for thinking: choose a model that thinks less.")
            raise ModelError(f"{self._who} sent an empty reply: {self._kind.if_empty}.")
        if reply.cut_off or not (reply.finish or reply.stopped):
            raise ModelError(f"The reply from {self._who} was cut off: try again.")

    def _connection(self) -> "Connection":
        from assistant.models.connection import Connection

        address = self._server.address() if isinstance(self._server, LocalServer) else self._server
        if address not in self._connections:
            self._connections[address] = Connection(self.name, address, self._kind, self._choice.timeout)
        return self._connections[address]


def open_chat(spec: str | None, progress: Progress) -> Chat | None:
    """The model that `--model` names, fetched and started if need be; None for "none"."""
    choice = choose(spec)
    return open_choice(choice, progress) if choice else None


def open_choice(choice: Choice, progress: Progress) -> Chat:
    """A connected server is not contacted until the first call."""
    if choice.address:
        return Chat(choice.name, choice.address, choice)
    name, file = model_file(choice.name, progress)
    server = LocalServer(file, choice.context)
    try:
        return Chat(name, server, choice)
    except BaseException:
        server.close()
        raise
