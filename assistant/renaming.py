"""The part of the Story API that corrects names and speakers."""

from collections.abc import Callable, Collection, Mapping, Sequence

from pydantic import ValidationError

from assistant.name_search import Doubt, Holder, NameSearch
from assistant.record import Record
from assistant.scribe.recap.cast import Cast
from assistant.scribe.recap.casting import set_cast
from assistant.scribe.speakers import Speaker, name_speakers, session_lines, set_speaker, speakers_of
from assistant.scribe.voices import forget_voices, known_voices, rename_samples
from memory import corrections, passages, renaming
from memory.name_matching import NameChange
from memory.story_file import Line
from rules_core.decisions import Command
from rules_core.errors import CuecardError

Review = Callable[[Sequence[Doubt]], Collection[Doubt] | None]


class NameTaken(CuecardError):
    """The new name belongs to something else, and the two could be merged."""

    def __init__(self, old: str, holder: Holder) -> None:
        self.reason = f"There is already a {holder.kind} called {holder.name}."
        self.question = f"{self.reason} Is {old} the same?"
        super().__init__(f"{self.reason} Choose another name, or merge them: /merge_names {old} = {holder.name}")


class Renaming(Record):
    def rename(self, old: str, new: str, *, review: Review | None = None, merge: bool = False) -> int:
        """Change a name where it surely stands, and in sessions that are added later. Say in how many places.

        If some places are doubtful, `review` is given them. It returns those to change too, or None to change nothing.
        A name that is taken is refused, unless `merge` says that both are the same speaker, card or thing.
        Secret places change too, but none is counted, reviewed or a reason to refuse.
        """
        search = NameSearch(self._file, self.seat, old, new)
        self._card_merges(search, (), merge=merge)  # to refuse before anybody is asked
        doubts = search.doubts()
        if (chosen := review(doubts) if review and doubts else ()) is None:
            return 0
        accepted = {each.key for each in chosen}
        merges = self._card_merges(search, accepted, merge=merge)
        if not (count := search.count(accepted)):
            return 0
        with self._file.database.writing():
            if merges:
                self._file.apply_all(merges, self.version)
            label = "the change of name" + ". Undo again to separate the merged cards" * bool(merges)
            self._rewrite(search.change, accepted, label)
        return count

    def speakers(self, session: str | None = None) -> list[Speaker]:
        """Who spoke in a session, by default the latest, with a line of each."""
        return speakers_of(self._session(session))

    def name_speakers(self, names: Mapping[str, str], session: str | None = None, *, cast: Cast | None = None) -> int:
        """Relabel speakers throughout a session, and say on how many lines. Two with one name are merged.

        Their parts, cards, voices and kept recap sentences follow. A `cast`, by the new names, is set in the same edit.
        """
        with self._file.editing("the change of speakers"):
            lines = self._session(session)
            count = name_speakers(self._file, lines, names)
            if cast and lines:
                set_cast(self._file, lines[0].source, cast)
        return count

    def set_speaker(self, first: int, last: int, name: str, session: str | None = None) -> int:
        """Give a session's lines from one number to another to a speaker, and say how many changed."""
        with self._file.editing("the change of speakers"):
            return set_speaker(self._file, self._session(session), first, last, name)

    def voices(self) -> list[str]:
        """Whose voices will be recognised in the next recording."""
        return list(known_voices(self._file))

    def forget_voices(self, name: str | None = None) -> list[str]:
        """Erase one remembered voice, or all, and say whose. The lines keep their speakers. It cannot be undone."""
        return forget_voices(self._file, name)

    def _session(self, name: str | None) -> list[Line]:
        return [line for line in session_lines(self._file, name, self.sessions()) if line.visible_to(self.seat)]

    def _rewrite(self, change: NameChange, accepted: Collection[str], label: str) -> None:
        def changed(text: str) -> str:
            return change.apply(text, accepted)

        with self._file.editing(label) as sql:
            _, lines = renaming.rewrite(sql, changed)
            rename_samples(self._file, changed)
            corrections.remember(sql, change.old, change.new)
            self._file.follow_lines(sql, self._file.state, lines)
            passages.refresh_cards(sql, self._file.state)
            try:
                _ = self._context.treatment
            except ValidationError:
                raise CuecardError("That name is too long for the story's treatment. Choose a shorter one.") from None

    def _card_merges(self, search: NameSearch, accepted: Collection[str], *, merge: bool) -> list[Command]:
        """Refuse a name that is taken, or else give the moves that merge the cards which would share it."""
        clashes = search.clashes(accepted)
        for one, other in clashes:
            if one and one.kind == other.kind and one.kind in ("character", "seat"):
                raise CuecardError(f"There is already a {other.kind} called {other.name}. Choose another name.")
        with self._file.database.reading() as sql:
            said_before = corrections.read(sql).get(search.change.old) == search.change.new
        if clashes and not merge and not (said_before and clashes[0][0] is None):
            raise NameTaken(search.change.old, clashes[0][1])
        seats = self._file.state.seats
        pairs = {one.card.id: (one.card, other.card) for one, other in clashes if one and one.card and other.card}
        return [
            Command(
                seat=self._context.writer if seats[gone.owner].assistant else gone.owner,
                move="merge_cards",
                values={"card": gone.id, "into": kept.id},
            )
            for gone, kept in pairs.values()
        ]
