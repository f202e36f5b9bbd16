"""Trying moves out on a copy of the state, to learn what they cost and do. Nothing is rolled or recorded."""

from collections import Counter

import rules_core
from assistant.context import Context
from rules_core.audience import EVERYONE
from rules_core.decisions import Choice, Command
from rules_core.dice import NoDice
from rules_core.views import View


class Rehearsal:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.state = context.file.state
        self.commands: list[Command] = []
        self.cost: Counter[str] = Counter()
        self.mechanics: list[str] = []

    def view(self, seat: str = EVERYONE) -> View:
        return self._context.file.spell(rules_core.view(self.state, seat))

    def make(self, command: Command, *, secrets: bool = False) -> None:
        """Raises `Refusal` if the move is illegal, and `WouldRoll` if it comes to a roll. Neither changes anything.

        With `secrets`, `mechanics` also gets what only the Director may hear of it.
        """
        with self._context.plain_refusals():
            decision = rules_core.decision_for(self.state, command)
            events = rules_core.decide(self.state, command, NoDice())
        for event in events:
            if (secrets or not event.is_secret(self.state)) and (line := event.tell(self.state)):
                self.mechanics.append(self._context.file.spell(line))
            self.state = rules_core.evolve(self.state, event)
        picked = decision.with_defaults(command.values)
        self.cost.update(decision.price)
        for field in (field for field in decision.fields if isinstance(field, Choice)):
            self.cost.update(next(option.price for option in field.options if option.value == picked[field.name]))
        self.commands.append(command)
