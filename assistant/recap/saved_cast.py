"""The story's memory of who directs and who plays whom."""

from collections.abc import Mapping, Sequence

from assistant.recap.kept_names import agreed, has_kept_sentences, rename_in_kept
from assistant.recordings.cast import Cast, guess_cast, speakers_of
from memory import recaps
from memory.story_file import StoryFile
from memory.words import Line
from rules_core.audience import DIRECTOR, can_see
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_NAME, Frozen


class Proposal(Frozen):
    """A model's cast for a session with these `speakers`, and the lines that it went by."""

    model: str
    speakers: tuple[str, ...]
    line_ids: tuple[int, ...]
    cast: Cast


def cast_of(file: StoryFile, source: str) -> Cast:
    """Whoever has been cast before keeps their part, and the others' are guessed."""
    lines = file.lines(source)
    return guess_cast(lines, known_cast(file, source), proposed_cast(file, source, lines))


def proposed_cast(file: StoryFile, source: str, lines: Sequence[Line]) -> Cast | None:
    """What a model proposed, if it went only by these lines, and they have the same speakers."""
    with file.database.read_transaction() as sql:
        saved = recaps.read(sql, source, "proposed cast")
    proposal = Proposal.model_validate(saved) if saved else None
    fits = proposal and set(proposal.speakers) == set(speakers_of(lines))
    return proposal.cast if proposal and fits and {line.id for line in lines}.issuperset(proposal.line_ids) else None


def set_cast(file: StoryFile, source: str, cast: Cast) -> None:
    speakers = speakers_of(file.lines(source))
    for speaker in filter(None, (cast.director, *(each for each, _ in cast.plays))):
        if speaker.casefold() not in map(str.casefold, speakers):
            raise CuecardError(
                f"{speaker[:60]} does not speak in {source}. Choose from: {', '.join(speakers) or 'nobody'}."
            )
    if any(len(name) > LONGEST_NAME for _, name in cast.plays):
        raise CuecardError(f"A character's name is too long. Cut it to {LONGEST_NAME} characters or fewer.")
    with file.editing("the change of who plays whom") as sql:
        before = cast_of(file, source) if has_kept_sentences(sql, source) else None
        recaps.write(sql, source, "cast", cast.model_dump())
        if before:
            parts = {
                line.id: (before.character(line.speaker) or line.speaker, cast.character(line.speaker) or line.speaker)
                for line in file.lines(source)
            }
            rename_in_kept(sql, source, lambda cited: agreed([parts[line] for line in cited if line in parts]))


def rename_cast(file: StoryFile, source: str, renamed: Mapping[str, str]) -> None:
    """Speakers who have just been renamed keep their parts. In a merge, the part of the one who stays wins."""
    known, present = known_cast(file, source), speakers_of(file.lines(source))
    if not any(map(known.knows, filter(None, renamed))):
        return
    director, plays = "", []
    for speaker in present:
        formerly = [speaker] * (speaker not in renamed) + [
            old for old, new in renamed.items() if old and new == speaker
        ]
        if any(map(known.directs, formerly)):
            director = speaker
        elif any(map(known.knows, formerly)):
            plays.append((speaker, next(filter(None, map(known.character, formerly)), "")))
    with file.database.write_transaction() as sql:
        recaps.write(sql, source, "cast", Cast(director=director, plays=tuple(plays)).model_dump())


def known_cast(file: StoryFile, source: str, seat: str = DIRECTOR) -> Cast:
    """This session's own cast, over those of the others that a seat may see, the latest first."""
    with file.database.read_transaction() as sql:
        names = [source, *(each.name for each in reversed(file.sources()) if can_see(seat, each.audience))]
        casts = [Cast.model_validate(kept) for name in names if (kept := recaps.read(sql, name, "cast"))]
    director = casts[0].director if casts else ""
    # After a merge, a cast can list one speaker both with a character and without.
    plays = (each for cast in casts for each in sorted(cast.plays, key=lambda each: not each[1]))
    return Cast(director=director, plays=tuple(plays))
