"""Who spoke in a session, and putting it right."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from assistant.context import Context
from assistant.recap.kept_names import agreed, has_kept_sentences, rename_in_kept
from assistant.recap.saved_cast import cast_of, rename_cast, set_cast
from assistant.recordings.cast import Cast
from assistant.recordings.voices import is_unnamed, rename_samples, sample_names, speaker_name
from memory import introducers
from memory.name_matching import spelt_alike
from memory.story_file import Line, StoryFile
from rules_core.errors import CuecardError, Remedy

NOBODY = "(no speaker)"
_MOST_LISTED = 12


class Speaker(NamedTuple):
    name: str
    lines: int
    sample: Line  # their longest line, which is the surest to be theirs


def session_lines(context: Context, session: str | None) -> list[Line]:
    """The lines that the default seat may see of the session of this name, or else of the latest."""
    names = context.sessions()
    if not names:
        raise CuecardError("The story has no recorded session.", remedy=Remedy.ADD_SESSION)
    found = names[-1] if session is None else _spelt(session, names)
    if found not in names:
        raise CuecardError(f"There is no such session. The latest are: {', '.join(names[-_MOST_LISTED:])}.")
    return [line for line in context.file.lines(found) if line.visible_to(context.seat)]


def speakers_of(lines: Sequence[Line]) -> list[Speaker]:
    """In order of first appearance."""
    spoken: dict[str, list[Line]] = {}
    for line in lines:
        spoken.setdefault(line.speaker or NOBODY, []).append(line)
    return [Speaker(name, len(own), max(own, key=lambda line: len(line.text))) for name, own in spoken.items()]


def name_speakers(context: Context, session: str | None, names: Mapping[str, str], cast: Cast | None) -> int:
    with context.file.editing("the change of speakers"):
        lines = session_lines(context, session)
        count = _name_speakers(context.file, lines, names)
        if cast and lines:
            set_cast(context.file, lines[0].source, cast)
    return count


def set_speaker(context: Context, session: str | None, first: int, last: int, name: str) -> int:
    with context.file.editing("the change of speakers"):
        return _set_speaker(context.file, session_lines(context, session), first, last, name)


def _name_speakers(file: StoryFile, lines: Sequence[Line], names: Mapping[str, str]) -> int:
    """All the changes are made at once, so two speakers can swap. Returns how many lines changed."""
    present = [speaker.name for speaker in speakers_of(lines)]
    changes = {}
    for typed, new in names.items():
        if (old := _spelt(typed, present)) not in present:
            listed = ", ".join(present[:_MOST_LISTED])
            raise CuecardError(f"Nobody in that session is called {typed[:60]!r}. Its speakers are: {listed}.")
        changes[old] = _spelt(speaker_name(new), (other for other in present if other != old))
    changed = {line.id: changes[speaker] for line in lines if (speaker := line.speaker or NOBODY) in changes}
    return _relabel(file, lines, changed)


def _set_speaker(file: StoryFile, lines: Sequence[Line], first: int, last: int, name: str) -> int:
    """Give the lines with these numbers, and those between, to one speaker. Returns how many changed."""
    chosen = [line for line in lines if first <= line.number <= last]
    end = lines[-1].number if lines else 0
    if not chosen or first < 1 or last > end:
        raise CuecardError(f"Give a line of that session, or a range such as 12-15. Its last line is {end:,}.")
    name = _spelt(speaker_name(name), (line.speaker for line in lines))
    return _relabel(file, lines, {line.id: name for line in chosen})


def _relabel(file: StoryFile, lines: Sequence[Line], speakers: Mapping[int, str]) -> int:
    """Give lines of one session, by id, to other speakers, with everything that names who spoke them."""
    moves = {line.id: (line.speaker, speakers.get(line.id, line.speaker)) for line in lines}
    if all(old == new for old, new in moves.values()):
        return 0
    source, renamed = lines[0].source, agreed(list(dict.fromkeys(moves.values())))
    with file.editing("the change of speakers") as sql:
        before = cast_of(file, source) if has_kept_sentences(sql, source) else None
        count = file.relabel_lines(speakers)
        rename_cast(file, source, renamed)
        if before:
            after = cast_of(file, source)

            def renames_for(cited: list[int]) -> dict[str, str]:
                pairs = [moves[line] for line in cited if line in moves]
                parts = [(before.character(old), after.character(new) or new) for old, new in pairs if old != new]
                return renamed | agreed([*pairs, *parts])

            rename_in_kept(sql, source, renames_for)
        gone = {old: new for old, new in renamed.items() if old and not _speaks(file, old)}
        # Two people who each gave a sample were mistaken for each other, and keep their own.
        sampled = sample_names(file)
        follows = {old: new for old, new in gone.items() if new not in sampled or spelt_alike(old, new)}
        rename_samples(file, lambda name: follows.get(name, name))
        for old, new in gone.items():
            if is_unnamed(old):  # A number that nobody has any more can mean only this person.
                file.rename(old, new)
            else:
                introducers.rename(sql, file.state, old, new)
    return count


def _spelt(typed: str, names: Iterable[str]) -> str:
    """The name that was meant, whatever its capitals; or else what was typed."""
    typed = " ".join(typed.split())
    alike = [name for name in names if name.casefold() == typed.casefold()]
    return alike[0] if alike and typed not in alike else typed


def _speaks(file: StoryFile, name: str) -> bool:
    return any(line.speaker == name for source in file.sources() for line in file.lines(source.name))
