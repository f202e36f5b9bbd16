"""The sound of some lines of a recorded session."""

from pathlib import Path
from typing import Any

import numpy as np

from assistant.recordings.adding import part_origin
from assistant.recordings.speech.audio import SAMPLE_RATE
from assistant.recordings.speech.parts import open_part
from assistant.recordings.speech.tracks import Track
from assistant.recordings.speech.wav import as_wav
from assistant.story_files import media_folder
from memory.sources import Source
from memory.story_file import StoryFile
from rules_core.errors import CuecardError

LONGEST_SECONDS = 90
_MARGIN_SECONDS = 0.4


def tracks_of(story: Path, part: dict[str, Any]) -> list[Track]:
    """Where a part's files are now. Those that the story keeps itself move with it."""
    tracks = []
    for track in part["tracks"]:
        kept = media_folder(story).joinpath(*track["path"].replace("\\", "/").split("/")[-2:])
        tracks.append(Track(kept if kept.exists() else Path(track["path"]), track["member"]))
    return tracks


def recordings_of(story: Path, sources: list[Source]) -> list[Path]:
    parts = [part for each in sources for part in each.origin.get("parts", ())]
    return list(dict.fromkeys(track.path for part in parts for track in tracks_of(story, part)))


def attach(file: StoryFile, source: Source, path: Path) -> None:
    """Point a session at the new place of one of its parts, which is known by the hash of its content."""
    recorded = [part for part in source.origin.get("parts", ()) if part["tracks"]]
    if not recorded:
        raise CuecardError("That session came from a transcript, so it has no sound to attach.")
    found = open_part(path)
    if found.digest not in (part["digest"] for part in recorded):
        names = dict.fromkeys(track.name for part in recorded for track in tracks_of(file.path, part))
        raise CuecardError(
            f"That is not the sound that {source.name} was made from. Give an unchanged copy of: {', '.join(names)}."
        )
    with file.editing("the attaching of a session's sound"):
        origin = next((each.origin for each in file.sources() if each.name == source.name), source.origin)
        parts = [
            part | part_origin(found, part["offset"]) if part["digest"] == found.digest else part
            for part in origin["parts"]
        ]
        file.extend_source(source.name, [], origin | {"parts": parts})


def moment(story: Path, source: Source, start: float, end: float) -> bytes:
    """A WAV file, with every speaker's track mixed in."""
    parts = [part for part in source.origin.get("parts", ()) if part["offset"] <= start]
    tracks = tracks_of(story, parts[-1]) if parts else []
    if not tracks:
        raise CuecardError("That session came from a transcript, so it has no sound to play.")
    if not (tracks := [track for track in tracks if track.path.exists()]):
        raise CuecardError(
            f"The recording is no longer at {parts[-1]['tracks'][0]['path']}. Attach it again to hear it."
        )
    since = max(start - parts[-1]["offset"] - _MARGIN_SECONDS, 0)
    seconds = min(max(end - start, 0) + 2 * _MARGIN_SECONDS, LONGEST_SECONDS)
    mixed, errors = np.zeros(int(seconds * SAMPLE_RATE), np.float32), []
    for track in tracks:
        try:
            with track.open() as recording:
                sound = recording.excerpt(since, len(mixed))
            mixed[: len(sound)] += sound
        except CuecardError as error:
            errors.append(error)
    if len(errors) == len(tracks):
        raise errors[0]
    return as_wav((mixed.clip(-1, 1) * 32767).astype("<i2").tobytes())
