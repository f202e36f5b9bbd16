"""Serving the table on loopback."""

import logging
import os
import signal
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from assistant import CuecardError
from assistant.host.doctor import Result
from assistant.web.access import Access
from assistant.web.app import make_app

# Always the same if it can be, because a browser remembers by port that the microphone was allowed.
USUAL_PORT = 8642


def listen_on(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen_on(0)
        raise CuecardError(f"Port {port} is in use, or is not allowed. Give another with --port.") from error


def check_browser_and_port() -> Result:
    try:
        webbrowser.get()
        listen_on(USUAL_PORT).close()
    except webbrowser.Error:
        return "note", "No browser was found. Open the address that cuecard prints, or use cuecard play."
    except CuecardError:
        return "note", f"Port {USUAL_PORT} is in use, perhaps by a table that is open. Another port will be taken."
    return "ok", f"There is a browser, and port {USUAL_PORT} is free."


def make_server(access: Access, model: str | None, whisper: str | None) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(access, model, whisper),
        log_level="warning",
        proxy_headers=False,
        ws_max_size=1024,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)


def serve(port: int | None, model: str | None, whisper: str | None, opened: Callable[[Access], None]) -> None:
    """Until Ctrl-C, which may end the process. `opened` is called once the address takes connections."""
    listener = listen_on(port)
    access = Access(listener.getsockname()[1])
    server = make_server(access, model, whisper)
    # A move that a stop cuts short is no fault: it carries on when its story is next opened.
    logging.getLogger("uvicorn.error").addFilter(lambda record: not server.should_exit)
    if hasattr(signal, "SIGHUP"):  # The terminal's window was closed.
        signal.signal(signal.SIGHUP, lambda *_: setattr(server, "should_exit", True))
    with listener, closing(access), suppress(KeyboardInterrupt):
        opened(access)
        server.run([listener])
    if server.started and threading.active_count() > 1:
        # The stories are closed. A thread that is inside a model would hold up Python's own exit, or crash it.
        sys.stdout.flush()
        os._exit(0)
