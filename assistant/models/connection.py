"""The wire to one server, through LangChain's ChatOpenAI, with nothing on it but what that server should get."""

import logging
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any, cast
from urllib.parse import urlsplit

import httpx2
import langsmith
from langchain_core.messages import AIMessageChunk
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from assistant.models.differences import Kind
from assistant.models.keys import host_of, login_of
from assistant.models.server import Address
from prompts.template import Message

_CONNECT_SECONDS = 10
_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-type", "content-length", "user-agent"}
_ACCOUNT_HEADERS = {"openai-organization", "openai-project"}


class Connection:
    def __init__(self, model: str, address: Address, kind: Kind, timeout: float) -> None:
        # This outranks LANGSMITH_TRACING, which would upload the story.
        langsmith.configure(enabled=False)
        # With OPENAI_LOG set, these would print the URL and whatever the server echoes.
        for name in ("httpx2", "openai._base_client"):
            logging.getLogger(name).disabled = True
        self.address = address
        self._kind = kind
        self._timeout = timeout
        # Proxy variables must not send elsewhere a story that is meant for the user's own machines.
        self._http = httpx2.Client(
            trust_env=kind.proxied, event_hooks={"request": [self._sign], "response": [self._limit]}
        )
        self._client = ChatOpenAI(
            model=model,
            base_url=urlsplit(address.url)._replace(netloc=host_of(address), query="").geturl(),
            # Left empty, it would be filled from OPENAI_API_KEY. `_sign` adds the real one.
            api_key=SecretStr("unused"),
            http_client=self._http,
            # Never used, but LangChain would build one from the proxy variables, and fail on some.
            http_async_client=httpx2.AsyncClient(trust_env=False),
            openai_proxy=None,
            timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            max_retries=0,
            stream_usage=False,
            use_responses_api=False,
            require_finish_signal=False,
            output_version="v0",
        )

    def chunks(self, messages: Sequence[Message], fields: Mapping[str, Any]) -> Generator[AIMessageChunk, None, None]:
        """Every call streams: then Ctrl-C stops the server too, and llama.cpp does not echo a prefill."""
        # llama.cpp would read a typed <|im_end|> as the end of the message, and JSON cannot carry a stray byte.
        plain = [(role, text.replace("<|", "< |").encode(errors="replace").decode()) for role, text in messages]
        try:
            # As extra_body, no field is renamed, and a reply is left unparsed so that a bad one reaches the log.
            yield from self._client.stream(plain, extra_body=dict(fields))
        except ValueError as error:
            # This is how LangChain reports an empty 200.
            if "No generation chunks" not in str(error):
                raise

    def close(self) -> None:
        self._http.close()

    def _sign(self, request: httpx2.Request) -> None:
        """The libraries add headers from the environment, with accounts and keys that are not this server's."""
        allowed = _HEADERS | _ACCOUNT_HEADERS if self._kind.key_variable else _HEADERS
        for name in set(request.headers) - allowed:
            del request.headers[name]
        if login := login_of(self.address):
            request.headers["Authorization"] = f"Basic {login}"
        elif self.address.key:
            request.headers["Authorization"] = f"Bearer {self.address.key}"
        if query := urlsplit(self.address.url).query:
            request.url = request.url.copy_merge_params(query)

    def _limit(self, response: httpx2.Response) -> None:
        response.stream = _Limited(cast("httpx2.SyncByteStream", response.stream), self._timeout)


class _Limited(httpx2.SyncByteStream):
    """The client's own timeout is for each read, so a server that trickles keep-alives would never reach it."""

    def __init__(self, stream: httpx2.SyncByteStream, seconds: float) -> None:
        self._stream = stream
        self._seconds = seconds

    def __iter__(self) -> Iterator[bytes]:
        left, asked = self._seconds, time.monotonic()
        for data in self._stream:
            left -= time.monotonic() - asked
            if left < 0:
                raise httpx2.ReadTimeout("The reply took too long.")
            yield data
            asked = time.monotonic()

    def close(self) -> None:
        self._stream.close()
