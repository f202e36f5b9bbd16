"""Keeping every window in step: each is sent whatever has changed, whoever changed it."""

import asyncio
from contextlib import suppress
from sqlite3 import ProgrammingError
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from pydantic_core import to_json

from assistant import CuecardError
from assistant.host import model_choice
from assistant.host.host import Host
from assistant.host.problems import problem
from assistant.host.seats import OWNER, Seat
from assistant.host.snapshot import activity, snapshot, stamp
from assistant.web.remedies import WORDING
from assistant.web.requests import TheHost

router = APIRouter()

_POLL_SECONDS = 0.08


class _Window:
    def __init__(self, host: Host, story: str, seat: str, last: int) -> None:
        self._host, self._story, self._seat_id, self._last = host, story, seat, last
        self._seat: Seat | None = None
        self._seen: object = None
        self._sent: dict[str, Any] = {}

    def news(self) -> dict[str, Any]:
        """The parts that differ from what this window has."""
        parts: dict[str, Any] = {}
        if self._seat_id == OWNER:
            parts["models"] = model_choice.status(self._host, WORDING)
        try:
            parts |= self._of_the_story() if self._story else {}
        except CuecardError as error:
            parts["trouble"] = problem(error, WORDING)
        except ProgrammingError:
            return {}  # The story has just been closed, and the next poll says why.
        changed = {name: part for name, part in parts.items() if name not in self._sent or self._sent[name] != part}
        self._sent |= changed
        return changed

    def _of_the_story(self) -> dict[str, Any]:
        if self._seat and self._seat.renamed_to not in (None, self._story):
            return {"renamed": self._seat.renamed_to}
        seat = self._seat = self._host.seat(self._story, self._seat_id)
        parts: dict[str, Any] = {"now": activity(seat, WORDING), "trouble": None}
        if (latest := stamp(seat)) != self._seen:
            parts |= {"story": snapshot(seat, self._last), "stamp": " ".join(latest[:2])}
            self._seen = latest
        return parts


@router.websocket("/api/watch")
async def watch(
    socket: WebSocket,
    host: TheHost,
    story: str = "",
    seat: str = OWNER,
    last: Annotated[int, Query(ge=1, le=1_000_000)] = 400,
) -> None:
    """Whatever text a window sends is echoed with the next news, which tells it that it has caught up."""
    await socket.accept()
    window, echo = _Window(host, story, seat, last), None
    hearing = asyncio.ensure_future(socket.receive())
    with suppress(WebSocketDisconnect):
        while True:
            if news := await run_in_threadpool(window.news) | ({"echo": echo} if echo else {}):
                await socket.send_text(to_json(news).decode())
            await asyncio.wait([hearing], timeout=_POLL_SECONDS)
            heard = hearing.result() if hearing.done() else {}
            if heard.get("type") == "websocket.disconnect":
                break
            echo, hearing = heard.get("text"), asyncio.ensure_future(socket.receive()) if heard else hearing
    hearing.cancel()
