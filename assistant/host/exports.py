"""Exporting a story as a file to hand over."""

from pathlib import Path

from assistant.export import SUFFIXES, check_format
from assistant.host.seats import Seat
from assistant.host.uploads import safe_name

FORMATS = SUFFIXES  # each with its file's suffix


def export_into(seat: Seat, folder: Path, format: str, players: bool | None, source: str | None, sound: bool) -> Path:
    """Write a file that is named after the story."""
    parts = seat.story.name, source, "sheets" * (format == "sheets")
    check_format(format)
    path = folder / safe_name(" - ".join(filter(None, parts)) + (".zip" if sound else FORMATS[format]))
    return seat.story.export(format, path, players=players, source=source, sound=sound)
