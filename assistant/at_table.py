"""What a screen at the table needs of a story, beyond the public API."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import rules_core
from assistant.cards.box import Box
from assistant.cards.continuity import by_wording
from assistant.cards.links import Link, links_of
from assistant.happenings import Happening, from_entries
from assistant.play.outcomes import latest_outcome
from assistant.play.spotlight import Player, Share, spotlight
from assistant.story import Story
from memory.public_part import PublicPart
from memory.sources import Source
from memory.words import Line
from rules_core.audience import EVERYONE
from rules_core.card_edits import HideFact
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR, Card
from rules_core.views import View

if TYPE_CHECKING:
    from assistant.scribe.live import LiveSession

_SCENE_EVENTS = 600  # more than a scene has
_MAPPED_SESSIONS = 3
_MAPPED_LINES = 2000


class StoryAtTable(Story):
    """With `players`, a method gives only what the whole table may see."""

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def stamp(self) -> tuple[int, int]:
        """Changes with every write, by this program or another."""
        return self._file.database.stamp

    def still(self) -> AbstractContextManager[object]:
        """Nothing changes while this is held, so keep it short."""
        return self._file.database.reading()

    def together(self) -> AbstractContextManager[object]:
        """The changes made while this is held are all saved, or none."""
        return self._file.database.writing()

    def text_of(self, line: int) -> str | None:
        return found.text if (found := self._file.line(line)) else None

    def box(self, *, players: bool = False) -> Box:
        return Box(self._context, EVERYONE if players else self.seat)

    def public_part(self) -> PublicPart:
        return PublicPart.of(self._file)

    def players_view(self) -> View:
        """The Director's characters are shown only while they are in the scene."""
        view = self._context.view(EVERYONE)
        return view.but(characters=tuple(each for each in view.characters if each.present or each.seat != DIRECTOR))

    def recent(self, last: int, *, players: bool = False) -> tuple[list[Happening], set[int]]:
        """What the last few events showed, and the numbers of them all, whether or not they have words."""
        entries = self._file.script(last=last, seat=EVERYONE if players else self.seat)
        return from_entries(entries), {entry.seq for entry in entries}

    @property
    def waits_for_cuecard(self) -> bool:
        return rules_core.advise(self._file.state, self._file.dice) is not None

    @property
    def cuecard_wrote_last(self) -> bool:
        """Whether `again` has an outcome to tell anew."""
        entry = latest_outcome(self._context)
        return entry is not None and not (entry.line and (line := self._file.line(entry.line)) and line.edited)

    def current(self, version: int | None) -> int:
        """The version for a move that was decided at `version`. Cards noted since then do not make it stale."""
        return self._turns.current(version)

    def warm_up(self) -> None:
        """Have the model read the story in the background, ahead of the next move."""
        self._turns.background.start(())

    def wait_for_notes(self) -> None:
        self._turns.background.wait()

    def save_notes(self) -> list[Happening]:
        return self._turns.save_notes()

    def keeper_of(self, card: Card) -> str:
        """The person who may change a card."""
        return self._context.writer if self._file.state.seats[card.owner].assistant else card.owner

    def change_card(self, card: str, edits: Sequence[tuple[str, dict[str, Any]]]) -> None:
        """Several moves by the card's keeper, which one undo takes back. A person who directs hides its facts."""
        keeper = self.keeper_of(self._file.state.cards[card])
        seats = {HideFact.name: DIRECTOR} if self.seat == DIRECTOR else {}
        commands = [
            Command(seat=seats.get(move, keeper), move=move, values={**values, "card": card}) for move, values in edits
        ]
        self._file.apply_all(commands, self.version)

    def links(self) -> list[Link]:
        lines = [line for each in self.sessions()[-_MAPPED_SESSIONS:] for line in self.lines(each)]
        return links_of(self.box(), [line.text for line in (*lines, *self.lines(last=_MAPPED_LINES))])

    def warnings(self, lines: Sequence[Line]) -> list[str]:
        """What these lines say against the story, the latest first."""
        box = self.box()
        return list(dict.fromkeys(each.text for line in reversed(lines) for each in by_wording(box, line.text, "")))

    def spotlight(self, talk: Sequence[Line]) -> list[Share]:
        """Of the leads, or in a story that has none, of the people whose cards are pinned."""
        view = self.view()
        seats = {seat.id: seat.name for seat in view.seats}
        leads = [each for each in view.characters if each.rank == "lead" and each.status != "dead"]
        players = [Player(id=each.id, character=each.name, name=seats[each.seat]) for each in leads] or [
            Player(id=card.id, character=card.name) for card in self.cards() if card.pinned and card.kind == "person"
        ]
        return spotlight(players, self.script(_SCENE_EVENTS), talk)

    def source(self, name: str) -> Source:
        found = next((each for each in self.sources() if each.name == name), None)
        if found is None:
            raise CuecardError("The story has no such session. Choose one from the list.")
        return found

    def recordings(self, source: str | None = None) -> list[Path]:
        """The sound files of one session, or of them all."""
        from assistant.scribe.moments import recordings_of

        return recordings_of(self.path, self._file.sources() if source is None else [self.source(source)])

    def remove_session(self, name: str) -> None:
        self._remove_source(self.source(name).name)

    def moment(self, source: str, first: int, last: int) -> bytes:
        """A WAV file of a session's lines, from one number to another."""
        from assistant.scribe.moments import moment

        start, end = self.line(first, source).start, self.line(last, source).end
        return moment(self.path, self.source(source), start or 0, end or start or 0)

    def live_session(self, *, start: bool = False) -> "LiveSession | None":
        """The session that is being listened to, which may have begun before the program did."""
        from assistant.scribe.live import LiveSession

        return LiveSession.unfinished(self._context) or (LiveSession.start(self._context) if start else None)

    def propose_cards(self, session: str) -> None:
        self._glean(self.source(session))

    def index(self) -> None:
        """Do now what the next search would have to."""
        self._context.search.catch_up()
