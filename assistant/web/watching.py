"""Keeping every window in step: each is sent whatever has changed, whoever changed it."""

import asyncio
import json
from contextlib import suppress
from sqlite3 import ProgrammingError
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from fastapi.encoders import jsonable_encoder

from assistant.web.advice import for_the_page
from assistant.web.house import House, TheHouse
from assistant.web.pictures import picture
from assistant.web.sitting import Sitting
from rules_core.errors import CuecardError

router = APIRouter()

_LOOK_SECONDS = 0.08


class _Window:
    def __init__(self, house: House, story: str, players: bool, last: int) -> None:
        self._house, self._story, self._players, self._last = house, story, players, last
        self.sitting: Sitting | None = None
        self._seen: object = None
        self._sent: dict[str, Any] = {}

    def news(self) -> dict[str, Any]:
        """The parts that differ from what this window has."""
        parts: dict[str, Any] = {}
        if not self._players:
            status = self._house.models.status
            parts["models"] = {**status, "error": for_the_page(status["error"])}
        try:
            parts |= self._of_the_story() if self._story else {}
        except CuecardError as error:
            parts["trouble"] = str(error)
        except ProgrammingError:
            return {}  # The story has just been closed, and the next look says why.
        changed = {name: part for name, part in parts.items() if self._sent.get(name) != part}
        self._sent |= changed
        return changed

    def _of_the_story(self) -> dict[str, Any]:
        if self.sitting and self.sitting.gone not in (None, "", self._story):
            return {"renamed": self.sitting.gone}
        sitting = self.sitting = self._house.sitting(self._story)
        sitting.warm_up()
        # Read before the picture, so that a window is never told that a move is over before it is shown the result.
        now: dict[str, Any] = {"busy": sitting.busy, "streaming": sitting.streaming}
        now["recording"] = bool(sitting.ear and sitting.ear.on)
        if not self._players:
            now["listening"] = sitting.ear and sitting.ear.shown()
            now["jobs"] = [job.shown() for job in self._house.jobs.of(sitting.story)]
        parts: dict[str, Any] = {"now": now, "trouble": ""}
        if (stamp := (sitting, sitting.revision, sitting.story.stamp)) != self._seen:
            parts["story"] = picture(sitting, players=self._players, last=self._last)
            parts["stamp"] = f"{id(sitting)} {stamp[2]}"
            self._seen = stamp
        return parts


@router.websocket("/api/watch")
async def watch(
    socket: WebSocket,
    house: TheHouse,
    story: str = "",
    players: bool = False,
    last: Annotated[int, Query(ge=1, le=1_000_000)] = 400,
) -> None:
    """Whatever text a window sends is echoed with the next news, which tells it that it has caught up."""
    await socket.accept()
    window, echo = _Window(house, story, players, last), None
    hearing = asyncio.ensure_future(socket.receive())
    with suppress(WebSocketDisconnect):
        while True:
            if news := await run_in_threadpool(window.news) | ({"echo": echo} if echo else {}):
                await socket.send_text(json.dumps(jsonable_encoder(news)))
            await asyncio.wait([hearing], timeout=_LOOK_SECONDS)
            heard = hearing.result() if hearing.done() else {}
            if heard.get("type") == "websocket.disconnect":
                break
            echo, hearing = heard.get("text"), asyncio.ensure_future(socket.receive()) if heard else hearing
    hearing.cancel()
