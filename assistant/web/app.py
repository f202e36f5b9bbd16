"""The web table's application: its routes, its pages, and how an error reaches the player."""

import json
import mimetypes
import pkgutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.resources import files
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from assistant import CuecardError
from assistant.host import uploads
from assistant.host.model_choice import watched_host
from assistant.host.seats import NotAllowed
from assistant.host.types import StaleMove
from assistant.web import watching
from assistant.web.access import Access
from assistant.web.guard import Guard
from assistant.web.remedies import WORDING


def make_app(access: Access, model: str | None = None, whisper: str | None = None) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        uploads.clear_abandoned()
        app.state.host = host = watched_host(model, whisper)
        try:
            yield
        finally:
            access.close()
            host.close()

    # The pages that describe the routes would load scripts from a CDN.
    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.add_middleware(Guard, access)
    for kind in (CuecardError, HTTPException, RequestValidationError, ClientDisconnect, OSError):
        app.add_exception_handler(kind, _explain)
    app.include_router(watching.router)
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("routes_"):
            app.include_router(import_module(f"assistant.web.{module.name}").router)
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry can say otherwise.
    app.mount("/fonts", StaticFiles(directory=str(files("screenplain") / "export" / "courier_prime")))
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _explain(request: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
        case RequestValidationError():
            first = error.errors()[0]
            status, message = 400, f"Correct {first['loc'][-1]}: {first['msg']}."
        case OSError():
            status, message = (
                400,
                f"Cuecard cannot use {error.filename or 'the disk'}: {error.strerror}. Fix that, then try again.",
            )
        case CuecardError():
            status = 409 if isinstance(error, StaleMove) else 403 if isinstance(error, NotAllowed) else 400
            message = error.worded(WORDING)
        case _:
            status, message = 400, str(error)
    return Response(json.dumps({"error": message}), status, media_type="application/json")
