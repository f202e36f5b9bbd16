"""Ciaks: every Actor declares, the dice fall, and all of it resolves together in one outcome."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Choices, Decision, Number, Option, Text
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.keystone.state import Actor, Ciak, Declaration, Keystone
from rules_core.keystone.trials import RESULTS, SIDES, Trial, TrialResult, chances, fiction_dice_for, result_of
from rules_core.results import Grade, Result
from rules_core.table import DIRECTOR

# A Failure is three short of the Threshold, so even the smallest pool may be staked that high.
BOLDEST_THRESHOLD = 3

_STAKES = {
    "none": "No Trial",
    "melee": "A close attack",
    "ranged": "An attack from afar",
    "wits": "A contest of wits",
    "feat": "A risky feat",
}
STAKES = Choice(
    name="stakes",
    label="At stake",
    role="stakes",
    rule="trials",
    options=tuple(Option(value=tag, label=label, tag=tag) for tag, label in _STAKES.items()),
    default="none",
)


class CiakCalled(Event):
    number: int

    def apply(self, state: Keystone) -> Keystone:
        return state.but(ciak=Ciak(number=self.number))

    def tell(self, state: Keystone) -> str:
        return f"Ciak {self.number}."


class IntentDeclared(Event):
    declaration: Declaration

    def apply(self, state: Keystone) -> Keystone:
        return state.with_declaration(self.declaration)

    def tell(self, state: Keystone) -> str:
        declared, actor = self.declaration, state.actors[self.declaration.actor]
        if declared.trial is None:
            return ""
        using = "" if declared.aptitude is None else f" with {actor.sheet.aptitudes[declared.aptitude].name}"
        against = "".join(f" against {state.actors[who].name}" for who in declared.targets)
        return f"{actor.name} faces a Trial{using}{against}: {declared.trial.dice}d{SIDES}."


class ThresholdChosen(Event):
    actor: str
    threshold: int

    def apply(self, state: Keystone) -> Keystone:
        return state.with_trial(self.actor, threshold=self.threshold)

    def tell(self, state: Keystone) -> str:
        return f"{state.actors[self.actor].name} sets the Threshold at {self.threshold}."


class TrialRolled(Event):
    actor: str
    faces: tuple[int, ...]

    def apply(self, state: Keystone) -> Keystone:
        return state.with_trial(self.actor, faces=self.faces).but(rolls=state.rolls_after(self.actor))

    def tell(self, state: Keystone) -> str:
        trial = state.current_ciak.trials[self.actor].but(faces=self.faces)
        successes = f"{trial.successes} {'success' if trial.successes == 1 else 'successes'}"
        return (
            f"{state.actors[self.actor].name} rolls {', '.join(map(str, self.faces))}: "
            f"{successes} at {trial.difficulty}+, Threshold {trial.threshold}."
        )


class TrialSettled(Event):
    actor: str
    result: TrialResult
    fiction_dice: int = 0
    stress: int = 0

    def apply(self, state: Keystone) -> Keystone:
        actor = state.actors[self.actor]
        return state.with_actor(
            actor.but(fiction_dice=actor.fiction_dice + self.fiction_dice, stress=actor.stress + self.stress)
        )

    def tell(self, state: Keystone) -> str:
        parts = [self.result.title()]
        if self.fiction_dice:
            parts.append(f"+{self.fiction_dice} Fiction {'Die' if self.fiction_dice == 1 else 'Dice'}")
        if self.stress:
            parts.append(f"+{self.stress} Stress")
        return f"{state.actors[self.actor].name}: {', '.join(parts)}."


class CiakResolved(Event):
    results: tuple[Result, ...]

    def apply(self, state: Keystone) -> Keystone:
        return state.but(ciak=state.current_ciak.but(results=self.results))


def trial_for(actor: Actor, with_aptitude: bool) -> Trial:
    if actor.sheet.fixed_pool is None:
        return Trial(dice=2 if with_aptitude else 1)
    return Trial(dice=actor.sheet.fixed_pool, threshold=1)


class Declare(Move[Keystone]):
    rule = "ciaks"
    purpose = "describe"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.ciak is None or state.ciak.committed:
            return
        for actor in sorted(state.cast, key=lambda actor: actor.seat == DIRECTOR):
            if actor.id in state.ciak.declarations:
                continue
            aptitudes = [
                Option(value=f"a{number}", label=aptitude.name, note=aptitude.covers)
                for number, aptitude in enumerate(actor.sheet.aptitudes, 1)
            ]
            approaches = (*aptitudes, Option(value="none", label="No Aptitude"))
            others = tuple(Option(value=other.id, label=other.name) for other in state.cast if other.id != actor.id)
            yield self.ask(
                actor.seat,
                f"What does {actor.name} do?",
                Text(name="text", label="Description", form="prose", role="prose"),
                Choice(
                    name="aptitude",
                    label="Aptitude",
                    role="approach",
                    rule="aptitudes",
                    options=approaches,
                    default="none",
                ),
                Choices(name="target", label="Target", role="target", options=others, most=min(1, len(others))),
                STAKES,
                actor=actor.id,
            )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        aptitude = None if answer["aptitude"] == "none" else int(answer["aptitude"].removeprefix("a")) - 1
        actor = play.state.actors[answer.actor]
        declaration = Declaration(
            actor=actor.id,
            text=answer["text"],
            aptitude=aptitude,
            targets=answer["target"],
            stakes=answer["stakes"],
            trial=None if answer["stakes"] == "none" else trial_for(actor, with_aptitude=aptitude is not None),
        )
        play.emit(Said(kind="description", seat=answer.seat, actor=actor.id, text=answer["text"]))
        play.emit(IntentDeclared(declaration=declaration))


def _threshold_option(trial: Trial, threshold: int) -> Option:
    odds = chances(trial.dice, trial.difficulty, threshold)
    note = ", ".join(f"{result.title()} {float(chance * 100):g}%" for result, chance in odds.items() if chance)
    return Option(value=str(threshold), label=f"Threshold {threshold}", note=note)


class ChooseThreshold(Move[Keystone]):
    rule = "threshold"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for who, trial in state.ciak.trials.items() if state.ciak else ():
            if trial.threshold is None:
                actor, highest = state.actors[who], max(trial.dice, BOLDEST_THRESHOLD)
                options = tuple(_threshold_option(trial, threshold) for threshold in range(1, highest + 1))
                yield self.ask(
                    actor.seat,
                    f"How many successes does {actor.name} aim for on {trial.dice}d{SIDES}?",
                    Choice(name="threshold", label="Threshold", options=options, default="1"),
                    actor=who,
                )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(ThresholdChosen(actor=answer.actor, threshold=int(answer["threshold"])))


class RollTrial(Move[Keystone]):
    rule = "trials"

    def offer(self, state: Keystone) -> list[Decision]:
        rolls = []
        for who, trial in state.ciak.trials.items() if state.ciak else ():
            if not trial.faces:
                actor = state.actors[who]
                typed = range(1, trial.dice + 1) if state.types_dice(actor.seat) else ()
                faces = [Number(name=f"die{die}", label=f"Die {die}", low=1, high=SIDES) for die in typed]
                rolls.append(self.ask(actor.seat, f"Roll {trial.dice}d{SIDES} for {actor.name}", *faces, actor=who))
        # Only the first pending decision is ever made automatically, so the seeded rolls go ahead of the typed ones.
        return sorted(rolls, key=lambda roll: not roll.forced)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        dice = play.state.current_ciak.trials[answer.actor].dice
        faces = tuple(answer.values.values()) or play.roll(answer.actor, SIDES, dice)
        play.emit(TrialRolled(actor=answer.actor, faces=faces))


class ResolveCiak(Move[Keystone]):
    rule = "results"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.ciak and not state.ciak.results:
            yield self.ask(DIRECTOR, "Resolve the Ciak")

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        results = []
        for who, declared in play.state.current_ciak.declarations.items():
            grade: Grade = "unopposed"
            if declared.trial:
                settled = _settle(play.state.actors[who], declared.trial)
                play.emit(settled)
                grade = RESULTS[settled.result].grade
            results.append(
                Result(
                    actor=who, description=declared.text, targets=declared.targets, stakes=declared.stakes, grade=grade
                )
            )
        play.emit(CiakResolved(results=tuple(results)))


def _settle(actor: Actor, trial: Trial) -> TrialSettled:
    assert trial.threshold is not None
    result = result_of(trial.successes, trial.threshold)
    if not actor.sheet.stars:
        return TrialSettled(actor=actor.id, result=result)
    earned = fiction_dice_for(result, trial.threshold)
    return TrialSettled(actor=actor.id, result=result, fiction_dice=earned, stress=RESULTS[result].stress)


class NarrateCiak(Move[Keystone]):
    rule = "ciaks"
    purpose = "outcome"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        if state.ciak and state.ciak.results:
            text = Text(name="text", label="Outcome", form="prose", role="prose")
            yield self.ask(DIRECTOR, "Tell how the Ciak plays out", text, results=state.ciak.results)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(Said(kind="outcome", seat=answer.seat, text=answer["text"]))
        play.emit(CiakCalled(number=play.state.current_ciak.number + 1))
