"""Making and revising the recap of one session, or of play. With no `source`, the latest session is meant."""

from assistant.context import Context
from assistant.recap import saved_cast
from assistant.recap.making import make_recap, recap_as_saved
from assistant.recap.material import SECRET_SESSION, Material
from assistant.recap.revising import revise
from assistant.recap.shapes import Recap, Sentence
from assistant.recordings.cast import Cast, speakers_of
from memory import recaps
from memory.words import PLAY
from rules_core.audience import EVERYONE, can_see
from rules_core.errors import CuecardError, Remedy


def recap(context: Context, source: str | None = None, *, players: bool = True) -> Recap:
    material = _material(context, source, players)
    if not material.lines:
        secret = context.file.lines(material.source, last=1, seat=context.seat)
        if secret:
            raise CuecardError(SECRET_SESSION, remedy=Remedy.SHARE_OR_SEE_SECRETS)
        raise CuecardError("There is nothing to recap yet. Play, or add a session.")
    return make_recap(context, material)


def saved_recap(context: Context, source: str | None = None, *, players: bool = True) -> Recap | None:
    material = _material(context, source, players)
    return recap_as_saved(material) if material.lines else None


def draft_recaps(context: Context, source: str | None = None) -> None:
    if (public := _material(context, source, True)).lines:
        make_recap(context, public)
    recap(context, source, players=False)


def revise_recap(
    context: Context, sentence: Sentence, source: str | None = None, *, text: str | None = None, strike: bool = False
) -> None:
    revise(_material(context, source, False), sentence, text, struck=strike)


def reset_recap(context: Context, source: str | None = None) -> None:
    with context.file.editing("the reset of the recap") as sql:
        recaps.write(sql, _recapped(context, source), "revisions", [])


def cast(context: Context, source: str | None = None, *, players: bool = False) -> Cast:
    return _material(context, source, players).cast


def uncast(context: Context, source: str | None = None, *, players: bool = False) -> list[str]:
    material = _material(context, source, players)
    speakers = [] if material.source == PLAY else speakers_of(material.lines)
    return [speaker for speaker in speakers if not material.confirmed_cast.knows(speaker)]


def set_cast(context: Context, cast: Cast, source: str | None = None) -> None:
    saved_cast.set_cast(context.file, _recapped(context, source), cast)


def _material(context: Context, source: str | None, players: bool) -> Material:
    return Material(context.file, _recapped(context, source), EVERYONE if players else context.seat)


def _recapped(context: Context, source: str | None) -> str:
    sessions = [each for each in context.file.sources() if each.kind == "session"]
    names = [PLAY, *(each.name for each in sessions if can_see(context.seat, each.audience))]
    found = [name for name in names if source is None or name.casefold() == source.casefold()]
    if not found:
        raise CuecardError(f"The story has no such session. Choose from: {', '.join(names)}.")
    return found[-1]
