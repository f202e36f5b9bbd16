"""Exporting a story."""

import shutil
import tempfile
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from assistant.scribe.exports import SUFFIXES
from assistant.web import uploads
from assistant.web.house import TheSitting
from rules_core.errors import CuecardError

router = APIRouter(prefix="/api")


@router.get("/stories/{story}/export")
def export(
    sitting: TheSitting, format: str, players: bool | None = None, source: str | None = None, sound: bool = False
) -> FileResponse:
    if format not in SUFFIXES:
        raise CuecardError(f"There is no such format. Choose from: {', '.join(SUFFIXES)}.")
    folder = Path(tempfile.mkdtemp())
    parts = sitting.story.name, source, "sheets" * (format == "sheets")
    path = folder / uploads.safe_name(" - ".join(filter(None, parts)) + (".zip" if sound else SUFFIXES[format]))
    try:
        sitting.story.export(format, path, players=players, source=source, sound=sound)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return FileResponse(path, filename=path.name, background=BackgroundTask(shutil.rmtree, folder, ignore_errors=True))
