"""Who spoke in a session, and putting it right."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from assistant.scribe.voices import is_unnamed, speaker_name
from memory.story_file import Line, StoryFile
from rules_core.errors import CuecardError

NOBODY = "(no speaker)"
_MOST_LISTED = 12


class Speaker(NamedTuple):
    name: str
    lines: int
    sample: Line  # their longest line, which is the surest to be theirs


def session_lines(file: StoryFile, session: str | None, names: Sequence[str]) -> list[Line]:
    """The lines of the session of this name among `names`, or else of the latest."""
    if not names:
        raise CuecardError("The story has no recorded session. Add one with: cuecard add STORY FILE")
    found = names[-1] if session is None else _spelt(session, names)
    if found not in names:
        raise CuecardError(f"There is no such session. The latest are: {', '.join(names[-_MOST_LISTED:])}.")
    return file.lines(found)


def speakers_of(lines: Sequence[Line]) -> list[Speaker]:
    """In order of first appearance."""
    spoken: dict[str, list[Line]] = {}
    for line in lines:
        spoken.setdefault(line.speaker or NOBODY, []).append(line)
    return [Speaker(name, len(own), max(own, key=lambda line: len(line.text))) for name, own in spoken.items()]


def name_speakers(file: StoryFile, lines: Sequence[Line], names: Mapping[str, str]) -> int:
    """All the changes are made at once, so two speakers can swap. Returns how many lines changed."""
    present = [speaker.name for speaker in speakers_of(lines)]
    changes = {}
    for typed, new in names.items():
        if (old := _spelt(typed, present)) not in present:
            listed = ", ".join(present[:_MOST_LISTED])
            raise CuecardError(f"Nobody in that session is called {typed[:60]!r}. Its speakers are: {listed}.")
        changes[old] = _spelt(speaker_name(new), (other for other in present if other != old))
    changed = {line.id: changes[speaker] for line in lines if (speaker := line.speaker or NOBODY) in changes}
    count = file.relabel_lines(changed)
    # Cards note whose idea they were. A number that nobody has any more can mean only this person.
    for old, new in changes.items():
        if is_unnamed(old) and not _speaks(file, old):
            file.rename(old, new)
    return count


def set_speaker(file: StoryFile, lines: Sequence[Line], first: int, last: int, name: str) -> int:
    """Give the lines with these numbers, and those between, to one speaker. Returns how many changed."""
    chosen = [line for line in lines if first <= line.number <= last]
    end = lines[-1].number if lines else 0
    if not chosen or first < 1 or last > end:
        raise CuecardError(f"Give a line of that session, or a range such as 12-15. Its last line is {end:,}.")
    name = _spelt(speaker_name(name), (line.speaker for line in lines))
    return file.relabel_lines({line.id: name for line in chosen})


def _spelt(typed: str, names: Iterable[str]) -> str:
    """The name that was meant, whatever its capitals; or else what was typed."""
    typed = " ".join(typed.split())
    alike = [name for name in names if name.casefold() == typed.casefold()]
    return alike[0] if alike and typed not in alike else typed


def _speaks(file: StoryFile, name: str) -> bool:
    return any(line.speaker == name for source in file.sources() for line in file.lines(source.name))
