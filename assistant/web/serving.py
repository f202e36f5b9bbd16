"""Serving the table on loopback."""

import socket
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from assistant.web.app import make_app
from rules_core.errors import CuecardError

# Always the same if it can be, because a browser remembers by port that the microphone was allowed.
USUAL_PORT = 8642


def listen_on(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen_on(0)
        raise CuecardError(f"Port {port} is in use, or is not allowed. Give another with --port.") from error


def make_server(model: str | None, whisper: str | None) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(model, whisper),
        log_level="warning",
        proxy_headers=False,
        ws_max_size=1024,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def serve(port: int | None, model: str | None, whisper: str | None, opened: Callable[[str], None]) -> None:
    """Until Ctrl-C. `opened` is given the address, which already takes connections."""
    with listen_on(port) as listener, suppress(KeyboardInterrupt):
        server = make_server(model, whisper)
        opened(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        server.run([listener])
