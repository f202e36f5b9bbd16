"""Turns spent on help: aid, advantages, preparing and healing."""

from collections.abc import Iterator

from rules_core.decisions import Choice, Decision, Number, Option, Role, Text, choose, choose_several, prose
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.results import Effect
from rules_core.screenplay import steps
from rules_core.screenplay.characters import names
from rules_core.screenplay.descriptions import (
    Described,
    DetailsSpent,
    PropReadied,
    can_be_readied,
    deniable,
    details_left,
    full_description,
    say,
    with_detail,
    with_whole_turn,
)
from rules_core.screenplay.outcomes import PreparationLost
from rules_core.screenplay.pools import StaminaChanged, one_stamina
from rules_core.screenplay.sheets import same_name
from rules_core.screenplay.state import Character, ScreenPlay, Upkeep
from rules_core.screenplay.upkeep import UpkeepBegan

HEALS_SELF = 3
HEALS_ANOTHER = 4


def others_by_side(state: ScreenPlay, character: Character) -> list[Character]:
    """Everyone else in play, with the character's own side first."""
    others = (each for each in state.in_play() if each.id != character.id)
    return sorted(others, key=lambda each: each.writers != character.writers)


class Relieved(Event):
    notable = True
    who: str
    how: str = ""

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_effect(Effect(kind="relief", who=self.who, name=self.how))


class Aided(Event):
    who: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_stance(self.who, aided=state.stance(self.who).aided + 1)

    def tell(self, state: ScreenPlay) -> str:
        return f"Aid for {state.name(self.who)}: +1 step on their next roll."


class Prepared(Event):
    who: str
    purpose: str = ""
    against: str = ""

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        count = state.stance(self.who).prepared + 1
        return state.with_stance(self.who, prepared=count, prepared_for=self.purpose, prepared_against=self.against)

    def tell(self, state: ScreenPlay) -> str:
        return (
            f"Preparation by {state.name(self.who)}: +{state.stance(self.who).prepared + 1} on the steps of the roll."
        )


class Aid(Move[ScreenPlay]):
    rule = "aid"
    purpose = "aid"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if (character := with_whole_turn(state)) and (others := names(others_by_side(state, character))):
            fields = prose("Description"), choose("who", "Who", others, role="target")
            yield self.ask(character.seat, "Spend the turn giving someone +1 step", *fields, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        with full_description(play, answer):
            play.emit(Aided(who=answer["who"]))
            play.emit(Relieved(who=answer["who"], how="helped"))


class Prepare(Move[ScreenPlay]):
    rule = "preparing"
    purpose = "prepare"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if character := with_whole_turn(state):
            others = (each for each in state.in_play() if each.id != character.id)
            usable = steps.usable_resources(character).items()
            props = {key: each.name for key, each in usable if can_be_readied(state, character.id, key)}
            yield self.ask(
                character.seat,
                "Spend the turn preparing a roll, for +1 step",
                prose("What they prepare for, and how"),
                Text(name="purpose", label="The roll that it is for, in a few words", default=""),
                _one_or_none("who", "Against", "Nobody in particular", names(others), "target"),
                _one_or_none("resource", "The prop that they get ready", "No prop", props, "gear"),
                actor=character.id,
            )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        """A second description adds to the first, unless it names another purpose or target."""
        who, stance = answer.actor, play.state.stance(answer.actor)
        purpose, against = answer["purpose"], "" if answer["who"] == "none" else answer["who"]
        changed = (purpose and stance.prepared_for and not same_name(purpose, stance.prepared_for)) or (
            against and stance.prepared_against and against != stance.prepared_against
        )
        with deniable(play):
            say(play, answer)
            play.emit(Described(text=answer["text"]))
            if stance.prepared and changed:
                play.emit(PreparationLost(who=who))
            elif stance.prepared:
                purpose, against = purpose or stance.prepared_for, against or stance.prepared_against
            if answer["resource"] != "none":
                play.emit(PropReadied(who=who, resource=answer["resource"]))
            play.emit(Prepared(who=who, purpose=purpose or answer["text"], against=against))


def _one_or_none(name: str, label: str, none: str, labels: dict[str, str], role: Role) -> Choice:
    options = (Option(value=value, label=text) for value, text in labels.items())
    return Choice(
        name=name,
        label=label,
        role=role,
        optional=True,
        options=(Option(value="none", label=none, tag="none"), *options),
    )


class Heal(Move[ScreenPlay]):
    rule = "healing"
    purpose = "heal"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if character := with_whole_turn(state):
            patients = (character, *others_by_side(state, character))
            if hurt := names(each for each in patients if each.stamina < each.most):
                fields = prose("Description"), choose("who", "Who", hurt, role="target")
                yield self.ask(character.seat, "Spend the turn healing", *fields, actor=character.id)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        amount = HEALS_SELF if answer["who"] == answer.actor else HEALS_ANOTHER
        with full_description(play, answer):
            play.emit(StaminaChanged(who=answer["who"], by=amount, why="healing"))
            play.emit(Relieved(who=answer["who"], how="patched up"))


class Advantage(Move[ScreenPlay]):
    rule = "advantages"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        character = with_detail(state)
        if character and character.can_spend and (others := names(others_by_side(state, character))):
            yield self.ask(
                character.seat,
                "Give others an advantage until your next turn",
                Text(name="name", label="What gives it"),
                choose_several("who", "For", others, default=(next(iter(others)),), least=1),
                choose("kind", "Bonus", {"step": "+1 step", "damage": "+1 damage"}),
                Number(
                    name="details",
                    label="Details",
                    low=1,
                    high=details_left(state, state.turn),
                    default=1,
                    optional=True,
                ),
                actor=character.id,
                price={**one_stamina(state), "details": 1},
            )

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        upkeep = Upkeep(kind=answer["kind"], name=answer["name"], details=answer["details"], on=answer["who"])
        play.emit(DetailsSpent(count=upkeep.details))
        play.emit(UpkeepBegan(who=answer.actor, upkeep=upkeep))
        play.emit(StaminaChanged(who=answer.actor, by=-1, why="an advantage"))
