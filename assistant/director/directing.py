"""The assistant in a seat: the core's solo rules choose each move, and this supplies its words."""

import re
from collections.abc import Iterator
from typing import Any

import rules_core
from assistant.director import scenes
from assistant.director.desk import Desk
from assistant.director.naming import name_effect, spelt_as_known, twist
from assistant.director.oracle import Oracle
from assistant.director.outcomes import WROTE, as_written, reveal, tell
from assistant.director.planning import plan, slots_for
from assistant.happenings import Happening
from prompts.lexicon import any_of
from prompts.oracle import table
from prompts.treatment import Lore, Move
from rules_core.decisions import Choice, Command, Decision
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR
from rules_core.views import Outline, View


class Director:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._file = desk.file

    def play_on(self) -> Iterator[Happening]:
        while True:
            version = self._file.version
            command = rules_core.advise(self._file.state, self._file.dice)
            if command is None:
                return
            yield from self.make(command, version, follows=True)

    def make(self, command: Command, version: int, *, follows: bool) -> Iterator[Happening]:
        """Write whatever words a command lacks, and make it."""
        desk = self._desk
        if self._decision(command).purpose == "scene":
            for enrolment in self._enrolments():
                yield from desk.apply(enrolment, version, follows=follows)
                version, follows = self._file.version, True
            # A newcomer can bring a decision of their own, which the scene has to wait for.
            if all(each.move != command.move for each in rules_core.pending(self._file.state)):
                return
        decision, oracle, view = self._decision(command), Oracle(desk), desk.view(desk.writer)
        revealed: list[Lore | None] = []
        by_role: dict[str, Any] = oracle.treatment.model_dump(include={"genre", "style", "rating"})
        match decision.purpose:
            case "scene":
                by_role = self._scene(oracle, desk.view(DIRECTOR))
            case "opening":
                text, clue = scenes.opening(desk, oracle, view)
                by_role, revealed = {"prose": text}, [clue]
            case "describe":
                by_role = self._description(decision, command, oracle, view)
            case "twist" | "invent":
                by_role = twist(oracle, view)
            case "outcome":
                beats = [plan(desk, oracle, view, result) for result in decision.results]
                by_role = {"prose": (yield from tell(desk, oracle, view, beats))}
                revealed, oracle.marks[WROTE] = [beat.reveals for beat in beats], version
        words = {field.name: by_role[field.role] for field in decision.fields if field.role in by_role}
        command = name_effect(oracle, view, decision, command.but(values={**command.values, **words}))
        happenings = desk.apply(command.but(marks={**command.marks, **oracle.marks}), version, follows=follows)
        yield from [*as_written(happenings), *reveal(desk, revealed, happenings)]
        if decision.purpose == "opening" and scenes.is_epilogue(oracle.treatment, view.scenes_played + 1):
            yield Happening(type="notice", text=f"That ends {oracle.treatment.title}. Have the last word, or play on.")

    def prepare(self, command: Command) -> Command:
        """A person's command, with repeated names spelt alike, a name for a nameless complication, and pacing marks."""
        try:
            decision = self._decision(command)
        except CuecardError:
            return command
        oracle = Oracle(self._desk)
        command = name_effect(oracle, self._desk.view(DIRECTOR), decision, spelt_as_known(decision, command))
        if decision.purpose == "describe":
            oracle.marks["feat"] = int(bool(re.search(rf"\b{any_of('feat')}\b", str(command.values.get("text")), re.I)))
        if achieved := decision.field("achieved"):
            met = decision.with_defaults(command.values).get(achieved.name) not in ("no", (), [], None)
            oracle.marks[scenes.HEADWAY] = scenes.ENOUGH_TO_WIN * met
        return command.but(marks={**command.marks, **oracle.marks})

    def _decision(self, command: Command) -> Decision:
        with self._desk.plain_refusals():
            return self._file.spell(rules_core.decision_for(self._file.state, command))

    def _enrolments(self) -> list[Command]:
        view = self._desk.view(DIRECTOR)
        living = {character.name for character in view.characters if character.status != "dead"}
        outlines = [
            Outline(**member.model_dump(include={"name", "rank", "count", "traits", "gear", "peaceful"}))
            for member in scenes.opposition(self._desk.treatment, view)
            if member.name not in living
        ]
        sheets = (rules_core.draft(self._file.state, outline) for outline in outlines)
        return [Command(seat=DIRECTOR, move="enrol", values={"sheet": sheet}) for sheet in sheets]

    def _scene(self, oracle: Oracle, view: View) -> dict[str, Any]:
        treatment, number = oracle.treatment, view.scenes_played + 1
        oracle.marks["weight"] = scenes.weight(treatment, number)
        scene, slots = scenes.scene_plan(treatment, number), scenes.scene_slots(self._desk, oracle, view, choose=True)
        names = {member.name for member in scenes.opposition(treatment, view)}
        living = [character for character in view.characters if character.status == "active"]
        cast = [character.id for character in living if character.seat != DIRECTOR or character.name in names]
        return {"place": scene.place, "goal": oracle.fill(scene.goal, slots), "ending": scene.ending, "cast": cast}

    def _description(self, decision: Decision, command: Command, oracle: Oracle, view: View) -> dict[str, Any]:
        assert decision.actor is not None
        target, stakes, approach = (decision.field(role) for role in ("target", "stakes", "approach"))
        slots = slots_for(oracle, view, (decision.actor, *(command.values.get(target.name, ()) if target else ())))
        member = slots.foe and scenes.member_of(oracle.treatment, slots.foe.name)
        open_to_it = {}
        if isinstance(stakes, Choice) and command.values.get(stakes.name):
            open_to_it = {option.tag: option.value for option in stakes.fitting(decision.with_defaults(command.values))}
        own = [move for move in (member.moves if member else ()) if move.stakes in open_to_it]
        # Somebody who has only ever used words goes on using them.
        wordy = bool(own) and all(move.stakes == "wits" for move in own)
        manner = "melee" if "melee" in open_to_it and not wordy else "wits"
        general = [Move(text=text, stakes=manner) for text in table(f"moves.{manner}")]
        move = oracle.draw(oracle.unused(own) or [*own, *general], slots)
        words = {"prose": oracle.fill(move.text, slots)}
        if move.stakes in open_to_it:
            words["stakes"] = open_to_it[move.stakes]
        if move.trait and isinstance(approach, Choice):
            fitting = [option.value for option in approach.options if option.label.startswith(move.trait)]
            words |= {"approach": fitting[0]} if fitting else {}
        return words
