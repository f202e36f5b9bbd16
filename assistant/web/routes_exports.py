"""Exporting a story."""

import shutil
import tempfile
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from assistant.host import exports
from assistant.web.requests import TheSeat

router = APIRouter(prefix="/api")


@router.get("/stories/{story}/export")
def export(
    seat: TheSeat, format: str, players: bool | None = None, source: str | None = None, sound: bool = False
) -> FileResponse:
    folder = Path(tempfile.mkdtemp())
    try:
        path = exports.export_into(seat, folder, format, players, source, sound)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return FileResponse(path, filename=path.name, background=BackgroundTask(shutil.rmtree, folder, ignore_errors=True))
