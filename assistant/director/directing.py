"""The assistant in a seat: the core's solo rules choose each move, and this supplies its words."""

from collections.abc import Generator, Iterator
from typing import Any

import rules_core
from assistant.director.desk import Desk
from assistant.director.oracle import Oracle
from assistant.director.planning import effect_rows, plan, scene_plan, sides
from assistant.director.writing import write
from assistant.happenings import Happening
from prompts.oracle import table
from prompts.treatment import CastMember, Lore, Move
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
        decision, oracle, view = self._decision(command), Oracle(desk), desk.view(desk.writer)
        revealed: list[Lore] = []
        by_role: dict[str, Any] = desk.treatment.model_dump(include={"genre", "style", "rating"})
        match decision.purpose:
            case "scene":
                by_role = self._scene(decision, view)
            case "opening":
                by_role = {"prose": scene_plan(desk, view.scenes_played + 1).opening}
            case "describe":
                by_role = self._description(decision, command, oracle, view)
            case "twist" | "invent":
                row = oracle.draw(table("twists"))
                text = oracle.fill(row["beat"], *sides(view, ()))
                by_role = {"prose": text, "subject": row["name"], "fact": text}
            case "outcome":
                by_role = {"prose": (yield from self._outcome(decision, oracle, view, revealed))}
        words = {field.name: by_role[field.role] for field in decision.fields if field.role in by_role}
        command = command.but(values={**command.values, **words}, marks={**command.marks, **oracle.marks})
        happenings = desk.apply(self.name_effect(command), version, follows=follows)
        line = next((each.line for each in happenings if each.line), 0)
        for lore in revealed:
            card = Command(seat=DIRECTOR, move="add_card", values={**lore.model_dump(), "line": line})
            happenings += desk.apply(card, self._file.version, follows=True)
        yield from happenings

    def name_effect(self, command: Command) -> Command:
        """Give a nameless complication a name from the oracle, which also knows how to tell it."""
        try:
            decision = self._decision(command)
        except CuecardError:
            return command
        effect, name = decision.field("effect"), decision.field("effect_name")
        if not (isinstance(effect, Choice) and name and decision.results) or command.values.get(name.name):
            return command
        picked = decision.with_defaults(command.values)[effect.name]
        kind = next((option.tag for option in effect.options if option.value == picked), "none")
        if kind == "none":
            return command
        oracle, result = Oracle(self._desk), decision.results[0]
        row = oracle.draw(effect_rows(self._desk.view(DIRECTOR).character(result.targets[0]), kind, result.stakes))
        return command.but(values={**command.values, name.name: row["name"]}, marks={**command.marks, **oracle.marks})

    def _decision(self, command: Command) -> Decision:
        return self._file.spell(rules_core.decision_for(self._file.state, command))

    def _opposition(self, view: View) -> list[CastMember]:
        """Who the coming scene calls for, with stand-ins for the dead."""
        dead = {character.name for character in view.characters if character.status == "dead"}
        names = scene_plan(self._desk, view.scenes_played + 1).cast
        members = [member for name in names if name not in dead and (member := self._desk.treatment.member(name))]
        return members or [CastMember.model_validate(table("extras.more")[0])]

    def _enrolments(self) -> list[Command]:
        view = self._desk.view(DIRECTOR)
        living = {character.name for character in view.characters if character.status != "dead"}
        outlines = [
            Outline(**member.model_dump(include={"name", "rank", "count", "traits", "gear", "peaceful"}))
            for member in self._opposition(view)
            if member.name not in living
        ]
        sheets = (rules_core.draft(self._file.state, outline) for outline in outlines)
        return [Command(seat=DIRECTOR, move="enrol", values={"sheet": sheet}) for sheet in sheets]

    def _scene(self, decision: Decision, view: View) -> dict[str, Any]:
        scene = scene_plan(self._desk, view.scenes_played + 1)
        names = {member.name for member in self._opposition(view)}
        living = [character for character in view.characters if character.status == "active"]
        cast = [character.id for character in living if character.seat != DIRECTOR or character.name in names]
        return {"place": scene.place, "goal": scene.goal, "ending": scene.ending, "cast": cast}

    def _description(self, decision: Decision, command: Command, oracle: Oracle, view: View) -> dict[str, Any]:
        assert decision.actor is not None
        target, stakes, approach = (decision.field(role) for role in ("target", "stakes", "approach"))
        foe, lead = sides(view, (decision.actor, *(command.values.get(target.name, ()) if target else ())))
        member = foe and self._desk.treatment.member(foe.name)
        open_to_it = {}
        if isinstance(stakes, Choice) and command.values.get(stakes.name):
            open_to_it = {option.tag: option.value for option in stakes.fitting(decision.with_defaults(command.values))}
        moves = [move for move in (member.moves if member else ()) if move.stakes in open_to_it]
        manner = "melee" if "melee" in open_to_it else "wits"
        move = oracle.draw(moves or [Move(text=text, stakes=manner) for text in table(f"moves.{manner}")])
        words = {"prose": oracle.fill(move.text, foe, lead)}
        if move.stakes in open_to_it:
            words["stakes"] = open_to_it[move.stakes]
        if move.trait and isinstance(approach, Choice):
            fitting = [option.value for option in approach.options if option.label.startswith(move.trait)]
            words |= {"approach": fitting[0]} if fitting else {}
        return words

    def _outcome(
        self, decision: Decision, oracle: Oracle, view: View, revealed: list[Lore]
    ) -> Generator[Happening, None, str]:
        told = []
        for result in decision.results:
            by_player = view.character(result.actor).seat != DIRECTOR
            hits = self._desk.search.facts(result.description, self._desk.writer) if by_player else []
            # A line is never recalled into its own outcome.
            hits = [hit for hit in hits if hit.text.rpartition(": ")[2] not in result.description]
            for hit in hits:
                yield Happening(type="recalled", text=f"{hit.card} ({hit.owner}): {hit.text}")
            beat = plan(self._desk, oracle, view, result)
            revealed += [beat.reveals] if beat.reveals else []
            for happening in write(self._desk, beat, view, [hit.text for hit in hits]):
                told += [happening.text] if happening.type == "sentence" else []
                yield happening
        return " ".join(told)
