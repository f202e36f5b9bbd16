"""Several small decisions of one seat, offered as one card of whole answers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice

import rules_core
from assistant.context import Context
from assistant.happenings import Happening
from assistant.play.director import Director
from assistant.play.orders import needs_a_person, ordered
from rules_core.decisions import Choice, Command, Decision, Odds, Option
from rules_core.dice import NoDice, WouldRoll
from rules_core.errors import CuecardError, Refusal
from rules_core.frozen import Frozen
from rules_core.table import DIRECTOR, Table
from rules_core.views import View

STEP_BY_STEP = "steps"
MOST_STEPS = 3


class Step(Frozen):
    decision: Decision
    option: Option
    command: Command


class Reaction(Frozen):
    """`card` asks for one of the `answers`, by key, or for STEP_BY_STEP: the pending decision as it stands."""

    card: Decision
    answers: dict[str, tuple[Step, ...]]

    def steps(self, answer: str) -> tuple[Step, ...]:
        if answer not in self.answers:
            raise CuecardError(f"Choose an answer from 1 to {len(self.answers)}, or answer the decision step by step.")
        return self.answers[answer]


def reaction(context: Context) -> Reaction | None:
    """The card for the first pending decision, if one would save a question."""
    state = context.file.state
    decision = next(iter(rules_core.pending(state)), None)
    if not state.seats[DIRECTOR].assistant or decision is None or state.seats[decision.seat].assistant:
        return None
    found = list(_answers(context, state, decision, MOST_STEPS))
    if not any(len(steps) > 1 or _further_choices(steps[0]) for steps in found):
        return None
    answers = {str(number): steps for number, steps in enumerate(found, 1)}
    view = rules_core.view(state, decision.seat)
    options = [_option(view, key, steps) for key, steps in answers.items()]
    options.append(Option(value=STEP_BY_STEP, label="Step by step", note="every choice, one at a time"))
    odds = tuple(
        Odds(text=text, only_with={"answer": (key,)})
        for key, (first, *_) in answers.items()
        if (text := decision.odds_of(first.command.values))
    )
    card = decision.but(fields=(Choice(name="answer", label="Answer", options=tuple(options)),), odds=odds)
    return Reaction(card=context.file.spell(card), answers=answers)


def play_on(
    context: Context, director: Director, steps: Sequence[Step], before_cut: Callable[[], Iterator[Happening]]
) -> Iterator[Happening]:
    """Play until a person has to decide, past the standing orders and the rest of a whole answer."""
    while True:
        yield from director.play_on()
        version, decision = context.file.version, next(iter(rules_core.pending(context.file.state)), None)
        # If the other side has changed the question, the rest of the answer is dropped and the player is asked.
        if steps and steps[0].decision == decision:
            command, steps = steps[0].command, steps[1:]
        elif decision and ordered(context, decision):
            command, steps = decision.answer(), ()
        else:
            return
        if decision and decision.purpose == "wrap":
            yield from before_cut()
            version = context.file.version
        yield from director.make(command, version, follows=True)


def _answers(context: Context, state: Table, decision: Decision, depth: int) -> Iterator[tuple[Step, ...]]:
    """The default first. Only the default is followed every way, which keeps the card short."""
    field = next(iter(decision.fields), None)
    if not depth or decision.purpose or not isinstance(field, Choice) or needs_a_person(decision):
        return
    default = field.default_for({})
    for option in sorted(field.options, key=lambda each: each.value != default):
        step = Step(decision=decision, option=option, command=decision.answer(**{field.name: option.value}))
        try:
            onward = _onward(context, state, step, depth - 1)
        except WouldRoll:
            onward = []
        except Refusal:
            continue  # it needs the player's own words, so it is given step by step
        for rest in islice(onward or [()], None if option.value == default else 1):
            yield step, *rest


def _onward(context: Context, state: Table, step: Step, depth: int) -> list[tuple[Step, ...]]:
    state, decision = _after(state, step.command)
    # The other side may be asked the same in turn. Its answer is hidden, so it is taken to change nothing.
    while decision and state.seats[decision.seat].assistant and decision.move == step.decision.move:
        state, decision = _after(state, decision.answer())
    if decision is None or decision.seat != step.decision.seat or ordered(context, decision):
        return []
    found = list(_answers(context, state, decision, depth))
    # Where the default is that nobody suffers, the other ways are left to those who go step by step.
    return found[:1] if found and found[0][0].option.tag == "none" else found


def _after(state: Table, command: Command) -> tuple[Table, Decision | None]:
    state = reduce(rules_core.evolve, rules_core.decide(state, command, NoDice()), state)
    return state, next(iter(rules_core.pending(state)), None)


def _further_choices(step: Step) -> list[Option]:
    """What a step takes by default, of the choices that a player would otherwise be asked."""
    values = step.decision.with_defaults(step.command.values)
    return [
        next(option for option in field.options if option.value == values[field.name])
        for field in step.decision.fields[1:]
        if isinstance(field, Choice) and not field.optional and field.fits(values) and len(field.fitting(values)) > 1
    ]


def _option(view: View, key: str, steps: Sequence[Step]) -> Option:
    picked = [option for step in steps for option in (step.option, *_further_choices(step))]
    price = sum((Counter(option.price) for option in picked), Counter[str]())
    label = ", then ".join(_label(view, step) for step in steps)
    note = next((step.option.note for step in reversed(steps) if step.option.note), "")
    return Option(value=key, label=label, note=note, price=dict(price))


def _label(view: View, step: Step) -> str:
    label = step.option.label
    if step.decision.results and step.option.tag != "none":
        label += f" for {view.character(step.decision.results[0].targets[0]).name}"
    details = ", ".join(option.label for option in _further_choices(step) if option.value != "none")
    return f"{label} ({details})" if details else label
