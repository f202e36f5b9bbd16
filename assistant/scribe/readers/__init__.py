"""Turning a file into lines."""

from collections.abc import Callable
from pathlib import Path

from assistant.scribe.readers.dialogue import read_dialogue
from assistant.scribe.readers.lore import read_lore
from memory.sources import NewLine, SourceKind
from memory.words import plain
from rules_core.errors import CuecardError

LARGEST_FILE = 5_000_000
MOST_LINES = 50_000
LONGEST_LINE = 20_000

_READERS: dict[SourceKind, dict[str, Callable[[str], list[NewLine]]]] = {
    "session": dict.fromkeys((".txt", ".log", ""), read_dialogue),
    "notes": dict.fromkeys((".md", ".markdown", ".txt", ""), read_lore),
}


def is_transcript(path: Path) -> bool:
    """Whether the file's suffix is that of a session in text, rather than of a recording. The file is not opened."""
    return path.suffix.lower() in (".txt", ".text", ".log", "", ".vtt", ".webvtt", ".srt", ".json")


def read_file(path: Path, kind: SourceKind) -> list[NewLine]:
    """At least one line, or an error that names the file."""
    try:
        return _read(path, kind)
    except CuecardError as error:
        raise CuecardError(f"Cannot read {plain(str(path))[-200:]}. {error}") from error


def _read(path: Path, kind: SourceKind) -> list[NewLine]:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise CuecardError("It is not a file. For a folder, name the files in it.")
        reader = _READERS[kind].get(path.suffix.lower())
        if reader is None:
            raise CuecardError("Give a session as a .txt file of `Name: text` lines, or Markdown with --notes.")
        if size > LARGEST_FILE:
            raise CuecardError(f"It is over {LARGEST_FILE // 10**6} MB. Split it into smaller files.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CuecardError(f"{error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise CuecardError("It is not UTF-8 text. Save it again as UTF-8.") from error
    if "\0" in text:
        raise CuecardError("It is not UTF-8 text. Save it again as UTF-8.")
    lines = reader(text)
    if not lines:
        raise CuecardError("There is no text in it. Check that this is the right file.")
    if len(lines) > MOST_LINES:
        raise CuecardError(f"It has over {MOST_LINES:,} lines. Split it into smaller files.")
    for number, line in enumerate(lines, 1):
        if len(line.speaker) + len(line.text) > LONGEST_LINE:
            raise CuecardError(f"Its line {number} runs to over {LONGEST_LINE:,} characters. Break it up.")
    return lines
