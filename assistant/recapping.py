"""The part of the Story API that makes and revises recaps."""

from assistant.director.desk import Desk
from assistant.scribe.recap import casting
from assistant.scribe.recap.cast import Cast
from assistant.scribe.recap.making import NotDrafted, make_recap
from assistant.scribe.recap.revising import revise
from assistant.scribe.recap.shapes import Recap, Sentence
from memory import recaps
from memory.words import PLAY
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR


class Recapping:
    """`source` is a session's name, or "play". Without it, the last session that was added, or else "play"."""

    _desk: Desk

    def recap(self, source: str | None = None, *, players: bool = False) -> Recap:
        """With `players`, and always in a solo story, the Director's secrets are left out."""
        return make_recap(self._desk, self._recapped(source), players=players or self._desk.seat != DIRECTOR)

    def saved_recap(self, source: str | None = None, *, players: bool = False) -> Recap | None:
        """The recap as it was last made, by whichever model. None if there is none, or the session has changed."""
        players = players or self._desk.seat != DIRECTOR
        try:
            return make_recap(self._desk, self._recapped(source), players=players, wait=False)
        except NotDrafted:
            return None

    def revise_recap(
        self, sentence: Sentence, source: str | None = None, *, text: str | None = None, strike: bool = False
    ) -> None:
        """Pin a sentence, perhaps in new words, or strike it. Every later recap of that session keeps to this."""
        revise(self._desk.file, self._recapped(source), sentence, text, struck=strike)

    def reset_recap(self, source: str | None = None) -> None:
        """Forget every pin, edit and strike in a session's recap."""
        with self._desk.file.database.writing() as sql:
            recaps.write(sql, self._recapped(source), "revisions", [])

    def cast(self, source: str | None = None) -> Cast:
        """Who directs a recorded session and who plays whom, guessed where nobody has said."""
        return casting.cast_of(self._desk.file, self._recapped(source))

    def uncast(self, source: str | None = None) -> list[str]:
        """The speakers whose parts are only guessed."""
        return [] if (name := self._recapped(source)) == PLAY else casting.uncast(self._desk.file, name)

    def set_cast(self, cast: Cast, source: str | None = None) -> None:
        """Later sessions with the same speakers follow it."""
        casting.set_cast(self._desk.file, self._recapped(source), cast)

    def _recapped(self, source: str | None) -> str:
        names = [PLAY, *(each.name for each in self._desk.file.sources() if each.kind == "session")]
        found = [name for name in names if source is None or name.casefold() == source.casefold()]
        if not found:
            raise CuecardError(f"The story has no such session. Choose from: {', '.join(names)}.")
        return found[-1]
