"""The assistant in a seat: the core's solo rules choose each move, and a narrator supplies its words."""

import threading
from collections.abc import Callable, Iterator
from typing import Any

import rules_core
from assistant.context import Context
from assistant.happenings import Happening
from assistant.narrator.brief import Brief
from assistant.narrator.history import acts_of, scene_entries
from assistant.narrator.plot import Plot
from assistant.narrator.tables import TablesNarrator
from assistant.play import opposition, outcomes, scenes
from assistant.play.prep.later_scenes import plan_ahead
from rules_core.audience import EVERYONE
from rules_core.decisions import Command, Decision
from rules_core.frozen import LONGEST_NAME


class Director:
    def __init__(self, context: Context, before_model: Callable[[], None]) -> None:
        self._context = context
        self._file = context.file
        self._before_model = before_model
        self.stop = threading.Event()

    def narrator(self) -> TablesNarrator:
        """For the model that is ready now, which can change during play."""
        if (chat := self._context.chat) is None:
            return TablesNarrator(self._context)
        from assistant.narrator.llm import LlmNarrator

        self._before_model()
        return LlmNarrator(self._context, chat, self.stop)

    def play_on(self) -> Iterator[Happening]:
        while True:
            version = self._file.version
            command = rules_core.advise(self._file.state, self._file.dice)
            if command is None:
                return
            yield from self.make(command, version, follows=True)

    def make(self, command: Command, version: int, *, follows: bool) -> Iterator[Happening]:
        """Write whatever words a command lacks, and make it."""
        context, decision = self._context, self.decision(command)
        answers: dict[str, Any] = {}
        marks: dict[str, int] = {}
        brief: Brief | None = None
        match decision.purpose:
            case "scene":
                narrator = self.narrator()
                yield from plan_ahead(context, self.stop)
                scene = scenes.next_scene(context, narrator)
                for enrolment in scenes.enrolments(context, scene):
                    yield from context.apply(enrolment, version, follows=follows)
                    version, follows = self._file.version, True
                # A newcomer can bring a decision of their own, which the scene has to wait for.
                if all(each.move != command.move for each in rules_core.pending(self._file.state)):
                    return
                answers, marks = scenes.setting(context, scene)
            case "opening":
                brief, marks = scenes.opening(context, context.view(EVERYONE))
            case "describe":
                brief, answers = opposition.action(context, context.view(EVERYONE), decision, command)
            case "twist" | "invent":
                brief, answers["subject"], marks = scenes.twist(context, context.view(EVERYONE))
            case "establish":
                answers = scenes.established(context)
            case "outcome" if decision.results:
                acts = acts_of(context, decision.results, scene_entries(context))
                brief = self.narrator().plan(outcomes.outcome_brief(context, context.view(EVERYONE), acts))
                marks = {outcomes.WROTE: version}
            case "setup":
                plot = Plot(context)
                answers = {
                    role: plot.limits.keep(getattr(plot.treatment, role)) for role in ("genre", "style", "rating")
                }
        if brief:
            text = yield from self.narrator().tell(brief)
            answers |= {"prose": text, "fact": text[:LONGEST_NAME]}
            marks |= outcomes.marks_of(context, brief)
        words = {field.name: answers[field.role] for field in decision.fields if field.role in answers}
        command = command.but(values={**command.values, **words}, marks={**command.marks, **marks})
        # A line and the cards that it reveals are saved together, so that a stop between them loses no clue.
        with self._file.database.write_transaction():
            happenings = outcomes.as_written(context.apply(command, version, follows=follows))
            if brief:
                happenings += outcomes.reveal(context, brief.due, happenings)
                happenings += outcomes.record_agreement(context, brief)
        yield from happenings
        if brief and brief.job == "epilogue":
            yield Happening(type="notice", text=f"That ends {context.treatment.title}. Have the last word, or play on.")

    def decision(self, command: Command) -> Decision:
        with self._context.plain_refusals():
            return self._file.spell(rules_core.decision_for(self._file.state, command))
