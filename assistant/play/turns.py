"""The one turn loop: read a line, let the rules apply it, play on, and note what came of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import rules_core
from assistant.cards.updates import CardUpdater
from assistant.context import Context
from assistant.happenings import Happening, from_entries
from assistant.narrator.plot import Plot
from assistant.narrator.reading import ASIDES, ATTACKS, Kind, Reading
from assistant.play import asides, corrections, outcomes, scenes
from assistant.play.background import Background
from assistant.play.director import Director
from assistant.play.moves import ReadMove, move_for, people_in, reading_line, stakes_of
from assistant.play.opposition import marks_after_reading
from assistant.play.reactions import Reaction, Step, play_on
from assistant.play.suggestions import Suggestion, suggest
from memory.story_file import STALE, StaleMove
from memory.striking import STILL_HELD
from memory.words import Line
from rules_core.audience import DIRECTOR
from rules_core.card_edits import StrikeCard
from rules_core.decisions import Choice, Command, Decision, Text
from rules_core.errors import CuecardError
from rules_core.pacing import FEAT

_BY_STAKES: dict[str, Kind] = {"melee": "attack", "ranged": "shoot", "wits": "persuade", "feat": "feat"}
_NOTED_ON_A_SMALL_MODEL: tuple[Kind, ...] = ("search", "steal")


class Turns:
    def __init__(self, context: Context) -> None:
        self._context, self._file = context, context.file
        self._cards = CardUpdater(context)
        self.background = Background(context)
        self.director = Director(context, self.background.make_way)
        self._noted: tuple[set[int], int] = set(), 0  # versions that only notes have moved the story on from, and to
        self._doubted: tuple[int, str, Reading] | None = None

    def current(self, version: int | None) -> int:
        """The version for a move that was decided at `version`. Cards noted since then do not make it stale."""
        if version is None:
            return self._file.version
        return self._noted[1] if version in self._noted[0] else version

    def begin(self, version: int | None) -> tuple[list[Happening], int]:
        """Before any move: save the notes that are ready. Returns what they show, and the version to move on."""
        self.director.stop.clear()
        if self.current(version) != self._file.version:
            raise StaleMove(STALE)
        return self.save_notes(), self._file.version

    def save_notes(self) -> list[Happening]:
        before = self._file.version
        shown = [each for lines, noticed in self.background.finished() for each in self._cards.record(lines, noticed)]
        if self._file.version != before:
            earlier = self._noted[0] if self._noted[1] == before else set()
            self._noted = earlier | {before}, self._file.version
        return shown

    def resume(self) -> Iterator[Happening]:
        return self.follow(self.begin(None)[0])

    def play(self, command: Command, version: int | None) -> Iterator[Happening]:
        """Save a person's move as they gave it, at once. Iterating the result plays on."""
        happenings = self._play(command, version)
        if command.move == StrikeCard.name:
            happenings.append(Happening(type="notice", text=STILL_HELD))
        return self.follow(happenings)

    def delegate(self, decision: Decision, version: int | None, *, follows: bool) -> Iterator[Happening]:
        noted, version = self.begin(version)
        return self.follow(chain(noted, self.director.make(decision.answer(), version, follows=follows)))

    def react(self, card: Reaction, answer: str, version: int | None) -> Iterator[Happening]:
        first, *rest = card.steps(answer)
        noted, version = self.begin(version)
        return self.follow(chain(noted, self.director.make(first.command, version, follows=False)), rest)

    def suggest(self, text: str, result: str | None) -> list[Suggestion]:
        self.director.stop.clear()
        return suggest(self._context, self.director.narrator(), text, result)

    def take(self, suggestion: Suggestion) -> Iterator[Happening]:
        if not suggestion.commands:
            raise CuecardError(
                "No outcome is waiting to be written, so there is nothing to apply that to. Just tell it."
            )
        noted, version = self.begin(suggestion.version)
        happenings = self._context.apply_all(suggestion.commands, version, follows=False)
        revealed = outcomes.reveal(self._context, suggestion.reveals, happenings)
        return self.follow([*noted, *outcomes.as_written(happenings), *revealed])

    def undo(self, version: int | None) -> list[Happening]:
        version = self.current(version)
        if label := self._file.undo_edit(version):
            return [Happening(type="edit", text=f"{label}.")]
        return from_entries(self._file.undo(version, self._context.seat))

    def settle(self) -> list[Happening]:
        self.background.wait()
        return self.save_notes()

    def _play(self, command: Command, version: int | None) -> list[Happening]:
        noted, version = self.begin(version)
        try:
            decision = self.director.decision(command)
        except CuecardError:
            return self._context.apply(command, version, follows=False)  # which refuses it in the core's own words
        command = _spelt_as_known(decision, command)
        if achieved := decision.field("achieved"):
            met = decision.with_defaults(command.values).get(achieved.name) not in ("no", "missed", (), [], None)
            command = command.but(marks={**command.marks, scenes.HEADWAY: scenes.ENOUGH_TO_WIN * met})
        if decision.purpose != "describe" or decision.seat == DIRECTOR or not decision.field("stakes"):
            return [*noted, *self._context.apply(command, version, follows=False)]
        self._check(command)
        move = ReadMove((), rules_core.decision_for(self._file.state, command), command)
        reading = self._read(decision, str(command.values.get("text", "")))
        return [*noted, *self._make(move, _as_chosen(reading, decision, command), version)]

    def describe(
        self, decision: Decision, text: str, version: int | None, *, attack: bool | None, confirm: bool
    ) -> Iterator[Happening]:
        noted, version = self.begin(version)
        yield from noted
        # Whatever the core would refuse is refused before a model spends time on it.
        self._check(decision.answer(text=text))
        doubted, self._doubted = self._doubted, None
        reading = doubted[2] if doubted and doubted[:2] == (version, text) else self._read(decision, text)
        if reading.kind in ASIDES:
            answer = asides.answer(self._context, self.director.narrator(), decision, text, reading.kind)
            yield Happening(type="answer", text=answer)
            self.background.start(())
            return
        people = people_in(self._context, self._context.view(decision.seat), decision.actor, decision.seat)
        if (
            attack is None
            and reading.doubtful
            and confirm
            and people
            and {reading.kind, reading.otherwise} & {*ATTACKS}
        ):
            self._doubted = version, text, reading
            whom = next((each.name for each in people if each.id == reading.target), people[0].name)
            yield Happening(type="doubt", text=f"Is that an attack on {whom}?")
            return
        if attack is not None and attack != (reading.kind in ATTACKS):
            other = reading.otherwise if attack == (reading.otherwise in ATTACKS) else "attack" if attack else "other"
            reading = replace(reading, kind=other, response=None)
        move = move_for(self._context, decision, text, reading, people)
        yield from self.follow(self._make(move, reading, version))

    def fix(self, changes: Mapping[str, Any]) -> Iterator[Happening]:
        self.begin(None)
        with self._file.database.write_transaction():
            move, reading = corrections.take_back(self._context)
            command = move.command.but(values={**move.command.values, **changes})
            reading = _as_chosen(reading, self._file.spell(move.decision), command)
            happenings = self._make(move._replace(command=command), reading, self._file.version)
        yield from self.follow(happenings)

    def again(self, note: str) -> Iterator[Happening]:
        yield from self.begin(None)[0]
        yield from self.follow(outcomes.again(self._context, self.director.narrator(), note))

    def close(self) -> None:
        self.background.close()
        with suppress(CuecardError):
            self.save_notes()

    def follow(self, happenings: Iterable[Happening], steps: Sequence[Step] = ()) -> Iterator[Happening]:
        """Show a move, play on, and only then write cards, so that nobody waits for them."""
        unwritten: list[Happening] = []
        lines: list[int] = []

        def write_cards() -> Iterator[Happening]:
            """Also before a standing order ends the scene, while its speakers are still in the cast."""
            while unwritten:
                self._cards.confirm_named(said := unwritten.pop(0))
                if not self._context.models.capable:
                    yield from self._cards.follow(said)

        for happening in chain(happenings, play_on(self._context, self.director, steps, write_cards)):
            yield happening
            if happening.line is not None:
                lines.append(happening.line)
                unwritten.append(happening)
                yield from self._cards.check(happening)
        yield from write_cards()
        self.background.start(self._worth_noting(lines))

    def _check(self, command: Command) -> None:
        with self._context.plain_refusals():
            rules_core.decide(self._file.state, command, self._file.dice)

    def _read(self, decision: Decision, text: str) -> Reading:
        view, traits = self._context.view(decision.seat), decision.field("approach")
        people = people_in(self._context, view, decision.actor, decision.seat)
        actor = view.character(decision.actor) if decision.actor else None
        return self.director.narrator().read(text, actor, people, traits.options if isinstance(traits, Choice) else ())

    def _make(self, move: ReadMove, reading: Reading, version: int) -> list[Happening]:
        """Apply a description, and save how it was read with it."""
        context, decision = self._context, self._file.spell(move.decision)
        marks = (
            {}
            if decision.seat == DIRECTOR
            else marks_after_reading(Plot(context), context.view(decision.seat), reading)
        )
        with self._file.database.write_transaction():
            happenings = context.apply_all([*move.before, move.command.but(marks=marks)], version, follows=False)
            at, said = next((at, each) for at, each in enumerate(happenings) if each.line)
            corrections.remember(context, said, version, move, reading)
        shown = reading_line(decision, move.command, feat=bool(marks.get(FEAT)) and context.seat != DIRECTOR)
        happenings.insert(at + 1, Happening(type="reading", text=shown))
        return happenings

    def _worth_noting(self, ids: Sequence[int]) -> list[Line]:
        lines = [line for id_ in ids if (line := self._file.line(id_)) and not line.secret]
        if self._context.models.capable:
            return lines
        found = lines and (self._file.reading(lines[0].id) or {}).get("kind") in _NOTED_ON_A_SMALL_MODEL
        return lines[1:2] if found and self._context.seat != DIRECTOR else []


def _as_chosen(reading: Reading, decision: Decision, command: Command) -> Reading:
    """A reading that agrees with the details that a person chose."""
    stakes, aimed = stakes_of(decision, command), decision.field("target")
    picked = command.values.get(aimed.name) if aimed else None
    target = picked if isinstance(picked, str) else next(iter(picked or ()), None)
    rolled: dict[str, tuple[Kind, ...]] = {"wits": ("threaten", "lie", "persuade", "bargain", "invite", "steal")}
    if stakes != "none":
        kind = reading.kind if reading.kind in rolled.get(stakes, ()) else _BY_STAKES[stakes]
    elif reading.kind in (*ATTACKS, *ASIDES, "feat", "steal"):
        kind = "other"
    else:
        kind = "talk" if reading.kind in rolled["wits"] else reading.kind
    return Reading(kind, target or reading.target)


def _spelt_as_known(decision: Decision, command: Command) -> Command:
    """Where naming a thing again means that thing, "boat hook" is the "Boat Hook" on the sheet."""
    values, spellings = dict(command.values), dict[str, str]()
    for field in decision.fields:
        if isinstance(field, Text) and field.known is not None:
            spellings |= {" ".join(name.casefold().split()): name for name in field.known}
            if isinstance(typed := values.get(field.name), str):
                values[field.name] = spellings.setdefault(" ".join(typed.casefold().split()), typed)
    return command.but(values=values)
