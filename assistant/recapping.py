"""The part of the Story API that makes and revises recaps."""

from assistant.context import Context
from assistant.scribe.recap import casting
from assistant.scribe.recap.cast import Cast, speakers_of
from assistant.scribe.recap.making import make_recap, saved_recap
from assistant.scribe.recap.material import SECRET_SESSION, Material
from assistant.scribe.recap.revising import revise
from assistant.scribe.recap.shapes import Recap, Sentence
from memory import recaps
from memory.words import PLAY
from rules_core.audience import EVERYONE, can_see
from rules_core.errors import CuecardError


class Recapping:
    """`source` is a session's name, or "play". Without it, the last session that was added, or else "play"."""

    _context: Context

    def recap(self, source: str | None = None, *, players: bool = True) -> Recap:
        """Made only from what the players may see, unless `players` is False and a person directs."""
        material = self._material(source, players)
        if not material.lines:
            secret = self._context.file.lines(material.source, last=1, seat=self._context.seat)
            raise CuecardError(SECRET_SESSION if secret else "There is nothing to recap yet. Play, or add a session.")
        return make_recap(self._context, material)

    def saved_recap(self, source: str | None = None, *, players: bool = True) -> Recap | None:
        """The recap as it was last made, by whichever model. None if there is none, or the session has changed."""
        material = self._material(source, players)
        return saved_recap(material) if material.lines else None

    def draft_recaps(self, source: str | None = None) -> None:
        """Make and save the players' recap, if they may see the session, and the Director's."""
        if (public := self._material(source, True)).lines:
            make_recap(self._context, public)
        self.recap(source, players=False)

    def revise_recap(
        self, sentence: Sentence, source: str | None = None, *, text: str | None = None, strike: bool = False
    ) -> None:
        """Pin a sentence, perhaps in new words, or strike it. Every later recap of that session keeps to this."""
        revise(self._material(source, False), sentence, text, struck=strike)

    def reset_recap(self, source: str | None = None) -> None:
        """Forget every pin, edit and strike in a session's recap."""
        with self._context.file.editing("the reset of the recap") as sql:
            recaps.write(sql, self._recapped(source), "revisions", [])

    def cast(self, source: str | None = None, *, players: bool = False) -> Cast:
        """Who directs a recorded session and who plays whom, guessed where nobody has said."""
        return self._material(source, players).cast

    def uncast(self, source: str | None = None, *, players: bool = False) -> list[str]:
        """The speakers whose parts are only guessed."""
        material = self._material(source, players)
        speakers = [] if material.source == PLAY else speakers_of(material.lines)
        return [speaker for speaker in speakers if not material.confirmed_cast.knows(speaker)]

    def set_cast(self, cast: Cast, source: str | None = None) -> None:
        """Later sessions with the same speakers follow it."""
        casting.set_cast(self._context.file, self._recapped(source), cast)

    def _material(self, source: str | None, players: bool) -> Material:
        return Material(self._context.file, self._recapped(source), EVERYONE if players else self._context.seat)

    def _recapped(self, source: str | None) -> str:
        sessions = [each for each in self._context.file.sources() if each.kind == "session"]
        names = [PLAY, *(each.name for each in sessions if can_see(self._context.seat, each.audience))]
        found = [name for name in names if source is None or name.casefold() == source.casefold()]
        if not found:
            raise CuecardError(f"The story has no such session. Choose from: {', '.join(names)}.")
        return found[-1]
