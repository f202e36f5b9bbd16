"""What routes take from a request: the host, the caller's seat, and common kinds of body."""

from typing import Annotated

from fastapi import Body, Depends
from starlette.requests import HTTPConnection

from assistant.host.host import Host
from assistant.host.seats import OWNER, Seat

Version = Annotated[int, Body(embed=True)]
Words = Annotated[str, Body(embed=True)]
Sound = Annotated[bytes, Body(media_type="application/octet-stream")]


def _host(connection: HTTPConnection) -> Host:
    host: Host = connection.app.state.host
    return host


TheHost = Annotated[Host, Depends(_host)]


def _seat(story: str, host: TheHost, seat: str = OWNER) -> Seat:
    """Every caller has the owner's token, so a window may name any seat."""
    return host.seat(story, seat)


TheSeat = Annotated[Seat, Depends(_seat)]
