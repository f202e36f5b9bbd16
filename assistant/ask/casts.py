"""Who plays whom in each recorded session, as far as one seat can tell."""

import re
from collections import defaultdict
from weakref import WeakKeyDictionary

from assistant.context import Context
from assistant.recap.material import Material
from assistant.recap.saved_cast import known_cast
from assistant.recordings.cast import Cast
from memory import passages
from memory.parts import Parts
from rules_core.audience import can_see

_GUESSED_SESSIONS = 6  # the latest. A guess takes a fifth of a second, and older sessions mostly have the same cast
_NUMBERED = re.compile(r"\d")  # "Speaker 2" is somebody else in each session

_GUESSES: WeakKeyDictionary[Context, dict[tuple[str, str], tuple[object, Cast]]] = WeakKeyDictionary()


def casts(context: Context, seat: str) -> dict[str, Parts]:
    """Speakers are in lower case. One whose part is not known in a session keeps the one that they have in others."""
    names = [each.name for each in context.file.sources() if each.kind == "session" and can_see(seat, each.audience)]
    own = {name: known_cast(context.file, name, seat) for name in names}
    guessed = {name: _guess(context, name, seat, own[name]) for name in names[-_GUESSED_SESSIONS:]}
    elsewhere: dict[str, list[str]] = defaultdict(list)
    for cast in guessed.values():
        for speaker, character in cast.plays:
            if character and not _NUMBERED.search(speaker):
                elsewhere[speaker.casefold()].append(character)
    usual = {speaker: min(parts, key=len) for speaker, parts in elsewhere.items() if _are_one(parts)}
    directors = {cast.director for cast in guessed.values() if not _NUMBERED.search(cast.director)}
    found = {}
    for name in names:
        cast = guessed.get(name, own[name])
        director = cast.director or (min(directors) if len(directors) == 1 else "")
        characters = {speaker: part for speaker, part in usual.items() if not own[name].knows(speaker)}
        characters |= {speaker.casefold(): part for speaker, _ in cast.plays if (part := cast.character(speaker))}
        characters = {who: part for who, part in characters.items() if who != director.casefold()}
        characters = {who: part for who, part in characters.items() if not who.startswith(part.casefold())}  # nicknames
        if not (characters or own[name].director or len(cast.plays) > 1):
            director = ""  # Two people may only be talking.
        found[name] = Parts(director.casefold(), characters)
    return found


def _are_one(names: list[str]) -> bool:
    """Beau is Beauregard."""
    return all(name.startswith(min(names, key=len)) for name in names)


def _guess(context: Context, source: str, seat: str, known: Cast) -> Cast:
    with context.file.database.read_transaction() as sql:
        saved = sql.execute("SELECT value FROM recaps WHERE source = ? AND kind LIKE '%cast'", (source,)).fetchall()
        stamp = known, saved, passages.stamp_of(sql, source)
    kept = _GUESSES.setdefault(context, {})
    if (source, seat) not in kept or kept[source, seat][0] != stamp:
        kept[source, seat] = stamp, Material(context.file, source, seat).cast
    return kept[source, seat][1]
