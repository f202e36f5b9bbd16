"""What goes into an export. The Director's secrets are left out here, once, so that no format has to know of them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from assistant.director.desk import Desk
from assistant.happenings import from_entries
from assistant.scribe.recap.casting import cast_of, uncast
from assistant.scribe.recap.logged import Log
from assistant.scribe.recap.making import NotDrafted, make_recap
from assistant.scribe.recap.played import played_scenes
from assistant.scribe.recap.revising import revised, revisions
from assistant.scribe.recap.secrets import without_secrets
from assistant.scribe.recap.shapes import Recap
from memory.words import PLAY, Line, plain
from rules_core.audience import EVERYONE
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR, Card
from rules_core.views import View

_UNPLACED = "At the table"
_CREDITS = {
    "screenplay": "Played with ScreenPlay, by Todd Crapper",
    "keystone": "Powered by Keystone Project, by Mirko Biagiotti",
}


@dataclass(frozen=True)
class Turn:
    who: str  # nobody, for narration
    text: str


@dataclass(frozen=True)
class Scene:
    heading: str
    turns: list[Turn] = field(default_factory=list)


@dataclass(frozen=True)
class Part:
    """The story as it was played here, or one recorded session."""

    source: str
    lines: list[Line]
    scenes: list[Scene]

    @property
    def title(self) -> str:
        return "As played" if self.source == PLAY else self.source


class Contents:
    def __init__(self, desk: Desk, name: str, *, players: bool, source: str | None) -> None:
        self._desk, self._file, self._source = desk, desk.file, source
        self._seat = EVERYONE if players else desk.seat
        self._recaps: dict[str, Recap] = {}
        self.title = plain(desk.treatment.title) or name
        self.premise = plain(desk.treatment.premise)
        self.view: View = desk.view(self._seat)
        self.cards: list[Card] = self._file.cards(self._seat)
        self.credit = _CREDITS.get(self.view.game or "", "")

    @property
    def authors(self) -> list[str]:
        """The players who gave their names."""
        return [seat.name for seat in self.view.seats if seat.id != DIRECTOR and seat.name != "You"]

    @cached_property
    def parts(self) -> list[Part]:
        sessions = [each for each in self._file.sources() if each.kind == "session"]
        names = [PLAY, *(each.name for each in sessions if self._seat == DIRECTOR or not each.secret)]
        wanted = [name for name in names if self._source is None or name.casefold() == self._source.casefold()]
        if not wanted:
            raise CuecardError(f"The story has no such session to export. Choose from: {', '.join(names)}.")
        return [
            Part(name, lines, self._played(lines) if name == PLAY else self._recorded(name, lines))
            for name in wanted
            if (lines := self._lines(name))
        ]

    def recap(self, source: str) -> Recap:
        """The saved one, or else one that is made with no model and is not kept."""
        if source not in self._recaps:
            players = self._seat != DIRECTOR
            try:
                recap = make_recap(self._desk, source, players=players, wait=False)
            except NotDrafted:
                recap = self._quick_recap(source)
                recap = without_secrets(recap, self._file.cards(DIRECTOR)) if players else recap
            self._recaps[source] = recap
        return self._recaps[source]

    def owner(self, card: Card) -> str:
        return card.voice or self.seat_name(card.owner)

    def seat_name(self, seat: str) -> str:
        return next(each.name for each in self.view.seats if each.id == seat)

    def _lines(self, source: str) -> list[Line]:
        return self._file.lines(source, seat=self._seat)

    def _played(self, lines: Sequence[Line]) -> list[Scene]:
        by_id, scenes = {line.id: line for line in lines}, [Scene(_UNPLACED)]
        for each in from_entries(self._file.script(seat=self._seat)):
            if each.setting:
                scenes.append(Scene(each.setting))
            elif each.line in by_id:
                scenes[-1].turns.append(Turn(by_id[each.line].speaker if each.actor else "", each.text))
        return [scene for scene in scenes if scene.turns]

    def _recorded(self, source: str, lines: Sequence[Line]) -> list[Scene]:
        cast, guessed, recapped = cast_of(self._file, source), uncast(self._file, source), self.recap(source).scenes
        # A guess would put one player's words in another's character's mouth.
        parts = {each.casefold(): name for each, name in cast.plays if name and each not in guessed}
        starts = [scene.first_line for scene in recapped]
        scenes = [Scene(_UNPLACED), *(Scene(scene.title) for scene in recapped)]
        for line in lines:
            turn = Turn(parts.get(line.speaker.casefold(), line.speaker), line.text)
            scenes[bisect_right(starts, line.number)].turns.append(turn)
        return [scene for scene in scenes if scene.turns]

    def _quick_recap(self, source: str) -> Recap:
        file, lines = self._file, self._lines(source)
        if source == PLAY:
            entries = file.script(seat=self._seat)
            scenes = played_scenes(entries, lines, self.cards)
        else:
            from assistant.scribe.recap.recorded import recorded_scenes  # numpy takes a while to import

            before = (line.text for each in file.sources() for line in self._lines(each.name) if line.id < lines[0].id)
            scenes, _ = recorded_scenes(lines, cast_of(file, source), " ".join(before), None, lambda _: None)
            scenes = list(map(Log(self._lines(PLAY), lines).correct, scenes))
        scenes = revised(scenes, revisions(file, source), {line.id for line in lines})
        return Recap(source=source, kind="selected", scenes=tuple(scenes))
