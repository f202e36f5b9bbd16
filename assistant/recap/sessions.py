"""Making and revising the recap of one session, or of play. With no `source`, the latest session is meant."""

from assistant.context import Context
from assistant.recap import saved_cast
from assistant.recap.digest import chat_messages
from assistant.recap.making import FirstVersion, make_recap, quick_recap, recap_as_saved
from assistant.recap.material import SECRET_SESSION, Material
from assistant.recap.revising import revise
from assistant.recap.shapes import Recap, Sentence, Thread
from assistant.recordings.cast import Cast, speakers_of
from memory import recaps
from memory.words import PLAY
from rules_core.audience import EVERYONE, can_see
from rules_core.errors import CuecardError, Remedy


def recap(
    context: Context, source: str | None = None, *, players: bool = True, on_first_version: FirstVersion | None = None
) -> Recap:
    material = _material(context, source, players)
    if not material.lines:
        secret = context.file.lines(material.source, last=1, seat=context.seat)
        if secret:
            raise CuecardError(SECRET_SESSION, remedy=Remedy.SHARE_OR_SEE_SECRETS)
        raise CuecardError("There is nothing to recap yet. Play, or add a session.")
    return make_recap(context, material, on_first_version)


def saved_recap(context: Context, source: str | None = None, *, players: bool = True) -> Recap | None:
    material = _material(context, source, players)
    return recap_as_saved(material) if material.lines else None


def recap_at_hand(context: Context, source: str | None = None, *, players: bool = True) -> Recap | None:
    """The saved one. A played story always has one, from its log."""
    material = _material(context, source, players)
    if not material.lines:
        return None
    return recap_as_saved(material) or (quick_recap(material) if material.source == PLAY else None)


def digest_messages(context: Context, source: str | None = None) -> list[str]:
    """Always the players' version, since it is for posting."""
    if made := recap_at_hand(context, source):
        return chat_messages(made)
    if not _material(context, source, True).lines:
        raise CuecardError(SECRET_SESSION, remedy=Remedy.SHARE_OR_SEE_SECRETS)
    raise CuecardError("The players' recap of that session has not been made since it changed. Make it again.")


def draft_recaps(context: Context, source: str | None = None, on_first_version: FirstVersion | None = None) -> None:
    if (public := _material(context, source, True)).lines:
        make_recap(context, public, on_first_version)
    recap(context, source, players=False, on_first_version=on_first_version)


def revise_recap(
    context: Context, sentence: Sentence, source: str | None = None, *, text: str | None = None, strike: bool = False
) -> None:
    source = sentence.source if isinstance(sentence, Thread) else source
    revise(_material(context, source, False), sentence, text, struck=strike)


def reset_recap(context: Context, source: str | None = None) -> None:
    with context.file.editing("the reset of the recap") as sql:
        recaps.write(sql, _recapped(context, source), "revisions", [])


def cast(context: Context, source: str | None = None, *, players: bool = False) -> Cast:
    return _material(context, source, players).cast


def propose_cast(context: Context, source: str | None = None, *, players: bool = False) -> Cast:
    """The cast, once the model has been asked about the speakers whom nobody has cast."""
    material = _material(context, source, players)
    if not context.models.chosen:
        return material.cast
    from assistant.recap.improving import with_proposed_cast  # numpy takes a while to import

    return with_proposed_cast(context, material).cast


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
