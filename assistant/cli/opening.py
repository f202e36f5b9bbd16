"""The host and the seat that a command works through."""

from collections.abc import Iterator
from contextlib import contextmanager

from assistant import Models
from assistant.cli.screen import Screen
from assistant.host.host import Host
from assistant.host.seats import OWNER, Seat


def start_host(screen: Screen, model: str | None = None, whisper: str | None = None) -> Host:
    return Host(Models(model, whisper, screen.progress))


@contextmanager
def opened(name: str, screen: Screen, model: str | None = None) -> Iterator[Seat]:
    """Whoever is at the terminal is the owner."""
    with start_host(screen, model) as host:
        yield host.seat(name, OWNER)
