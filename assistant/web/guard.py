"""Keeping other users, other sites and oversized requests away from the table."""

import re
from pathlib import Path

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from assistant.web.access import Access

LARGEST_UPLOAD_GB = 8
LARGEST_BODY_MB = 4

_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.I)
_HEADERS = {
    # With trusted types required, the browser itself refuses to read any string as markup.
    "Content-Security-Policy": "default-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers, api = Headers(scope=scope), scope["path"].startswith("/api/")
        own = _is_our_own(headers, api)
        cookie = self._access.admit(HTTPConnection(scope)) if own else None
        if cookie is None:
            refusal = _refusal(401 if own else 403, api)
            await (refusal(scope, receive, send) if scope["type"] == "http" else send({"type": "websocket.close"}))
            return
        most, too_large = _limit(scope["path"])
        stated, taken = headers.get("content-length", ""), 0
        if stated.isdigit() and int(stated) > most:
            await JSONResponse({"error": too_large}, 413)(scope, receive, send)
            return

        async def counted() -> Message:
            nonlocal taken
            message = await receive()
            if (taken := taken + len(message.get("body", b""))) > most:
                raise HTTPException(413, too_large)
            return message

        async def marked(message: Message) -> None:
            if message["type"] in ("http.response.start", "websocket.accept"):
                message.setdefault("headers", [])
                caching = "no-store" if api else "no-cache"
                MutableHeaders(scope=message).update({**_HEADERS, **cookie, "Cache-Control": caching})
            await send(message)

        await self._app(scope, counted, marked)


def _refusal(status: int, api: bool) -> Response:
    policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
    headers = {**_HEADERS, "Content-Security-Policy": policy, "Cache-Control": "no-store"}
    if api:
        return JSONResponse({"error": "Open the whole address that cuecard printed, with its token."}, status, headers)
    return HTMLResponse(Path(__file__).with_name("locked.html").read_bytes(), status, headers)


def _is_our_own(headers: Headers, api: bool) -> bool:
    """Another site's page gives itself away by its Origin, or by its Host if it has pointed its name at loopback."""
    host = headers.get("host", "")
    return (
        _HOST.fullmatch(host) is not None
        and headers.get("origin", f"http://{host}") == f"http://{host}"
        and not (api and headers.get("sec-fetch-site", "none") not in ("same-origin", "none"))
    )


def _limit(path: str) -> tuple[int, str]:
    if path.startswith("/api/uploads/"):
        advice = "Export its sound alone, as M4A or MP3, or use cuecard add."
        return LARGEST_UPLOAD_GB * 10**9, f"That file is over {LARGEST_UPLOAD_GB} GB. {advice}"
    return LARGEST_BODY_MB * 10**6, f"That is over {LARGEST_BODY_MB} MB. Send something shorter."
