"""The voices that a story remembers from one session to the next.

A voice that was heard keeps no name. It keeps the ids of some lines that it spoke, and is called whatever they are
labelled now. So it follows every correction, and is forgotten with its session.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from math import hypot

from memory import edits, words
from memory.name_matching import LONGEST_NEW_NAME
from memory.story_file import StoryFile
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen

_SETTING = "voices"
_LINES_KEPT = 15
_UNNAMED = re.compile("Speaker [0-9]+")
# A sample is sure to be that person, but a long session says more about how they sound at the table.
_SAMPLE_WEIGHT = 5


class _Hearing(Frozen):
    """One voice in one session, or in a sample."""

    voice: int  # the same wherever the voice was recognised
    print: tuple[float, ...]
    lines: tuple[int, ...] = ()
    name: str = ""  # only a sample has one


def known_voices(file: StoryFile) -> dict[str, list[float]]:
    """Each voice by its present name, averaged over the times that it was heard."""
    weighted: dict[str, list[list[float]]] = {}
    for name, hearing in _named(file):
        weight = len(hearing.lines) or _SAMPLE_WEIGHT
        weighted.setdefault(name, []).append([weight * value for value in hearing.print])
    sums = {name: [sum(column) for column in zip(*prints, strict=True)] for name, prints in weighted.items()}
    return {name: _unit(total) for name, total in sums.items()}


def remember_voices(file: StoryFile, source_name: str, prints: Mapping[str, Sequence[float]]) -> None:
    """Keep the prints of a session that has just been added, given by the speakers of its lines."""
    with file.database.write_transaction():
        lines = sorted(file.lines(source_name), key=lambda line: -len(line.text))
        named = _named(file)
        kept = [hearing for _, hearing in named]
        for name, voiceprint in prints.items():
            if spoken := tuple(line.id for line in lines if line.speaker == name)[:_LINES_KEPT]:
                kept = [hearing for hearing in kept if hearing.lines != spoken]
                kept.append(_Hearing(voice=_voice(name, named, kept), print=tuple(voiceprint), lines=spoken))
        _save(file, kept)


def enrol(file: StoryFile, name: str, print: Sequence[float]) -> None:
    """Keep the print of somebody's sample, in place of their last one."""
    name = speaker_name(name)
    with file.database.write_transaction():
        named = _named(file)
        name = next((known for known, _ in named if known.casefold() == name.casefold()), name)
        kept = [hearing for _, hearing in named if hearing.name != name]
        _save(file, [*kept, _Hearing(voice=_voice(name, named, kept), print=tuple(print), name=name)])


def forget_voices(file: StoryFile, name: str | None = None) -> list[str]:
    """Erase one voice, or all of them, and return their names. No line changes."""
    with file.database.erasing() as sql:
        named = _named(file)
        gone = {known: None for known, _ in named if name is None or known.casefold() == name.casefold()}
        if name is not None and not gone:
            known = ", ".join(dict(named)) or "none"
            raise CuecardError(f"No voice of that name is remembered. The story remembers: {known}.")
        _save(file, [hearing for known, hearing in named if known not in gone])
        if gone:
            edits.clear(sql)  # An earlier edit may hold a copy of the prints.
    return list(gone)


def sample_names(file: StoryFile) -> list[str]:
    return [hearing.name for hearing in _load(file) if hearing.name]


def rename_samples(file: StoryFile, change: Callable[[str], str]) -> None:
    """Samples have no lines to follow, so a rename is made on their names too."""
    with file.database.write_transaction():
        before = _load(file)
        if (after := [hearing.but(name=change(hearing.name)) for hearing in before]) != before:
            _save(file, after)


def speaker_name(typed: str) -> str:
    name = " ".join(words.plain(typed).split())
    if not any(map(str.isalpha, name)) or len(name) > LONGEST_NEW_NAME:
        raise CuecardError(f"Give the speaker a name with a letter in it, of {LONGEST_NEW_NAME} characters or fewer.")
    return name


def is_unnamed(speaker: str) -> bool:
    """Whether this is only the number that a new voice is given."""
    return _UNNAMED.fullmatch(speaker) is not None


def _named(file: StoryFile) -> list[tuple[str, _Hearing]]:
    with file.database.read_transaction():
        named = [(name, hearing) for hearing in _load(file) if (name := hearing.name or _labelled(file, hearing))]
    # Naming a voice in one session is enough, though the others still show its number.
    given = {hearing.voice: name for name, hearing in named if not is_unnamed(name)}
    return [(given.get(hearing.voice, name) if is_unnamed(name) else name, hearing) for name, hearing in named]


def _labelled(file: StoryFile, hearing: _Hearing) -> str:
    speakers = Counter(line.speaker for line in map(file.line, hearing.lines) if line)
    return max(speakers, key=speakers.__getitem__, default="")


def _voice(name: str, named: Sequence[tuple[str, _Hearing]], kept: Sequence[_Hearing]) -> int:
    fresh = 1 + max((hearing.voice for hearing in kept), default=0)
    return next((hearing.voice for known, hearing in reversed(named) if known == name), fresh)


def _unit(vector: Sequence[float]) -> list[float]:
    length = hypot(*vector) or 1.0
    return [value / length for value in vector]


def _load(file: StoryFile) -> list[_Hearing]:
    return [_Hearing(**hearing) for hearing in file.setting(_SETTING) or ()]


def _save(file: StoryFile, hearings: Sequence[_Hearing]) -> None:
    file.set_setting(_SETTING, [hearing.model_dump() for hearing in hearings])
