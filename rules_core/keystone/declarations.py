"""What each Actor sets out to do in a Ciak, and the rulings on it before the dice fall.

In a Narrative Sequence one declaration is a Ciak by itself. In an Action Sequence everyone declares.
"""

from collections.abc import Iterator

from rules_core import vetoes
from rules_core.decisions import Choice, Choices, Decision, Field, Option, choose, choose_several, prose
from rules_core.events import Event, Said
from rules_core.game import Answer, Move, Play
from rules_core.keystone.actors import names
from rules_core.keystone.pools import AREAS, benefits
from rules_core.keystone.sequences import SequenceBegan
from rules_core.keystone.sheets import BENEFITS
from rules_core.keystone.state import Actor, Declaration, Keystone
from rules_core.table import DIRECTOR, Saying

ATTACKS = ("melee", "ranged")
FIRST_AID = "first_aid"
_STAKES = {
    "none": "No Trial",
    "melee": "A close attack",
    "ranged": "An attack from afar",
    "wits": "A contest of wits",
    "feat": "A risky feat",
}


def undeclared(state: Keystone) -> list[Actor]:
    """Who may declare now, in speaking order."""
    if not state.playing or state.current_ciak.committed:
        return []
    waiting = [actor for actor in state.standing if actor.id not in state.current_ciak.declarations]
    if state.here.sequence == "action":
        return sorted(waiting, key=lambda actor: not actor.players)
    if state.declarations:
        return []
    speakers = [actor for actor in waiting if actor.players] or waiting
    after = [actor.id for actor in speakers].index(state.here.last) + 1 if state.here.last in names(speakers) else 0
    return sorted(speakers[after:] + speakers[:after], key=lambda actor: actor.sheet.role != "protagonist")


class IntentDeclared(Event):
    declaration: Declaration

    def apply(self, state: Keystone) -> Keystone:
        who = self.declaration.actor
        return state.with_ciak(declarations={**state.current_ciak.declarations, who: self.declaration}).with_scene(
            last=who
        )


def _approach(actor: Actor) -> Iterator[Field]:
    aptitudes = {f"a{number}": each for number, each in enumerate(actor.sheet.aptitudes, 1)}
    options = [Option(value=key, label=each.name, note=each.covers) for key, each in aptitudes.items()]
    options.append(Option(value="none", label="No Aptitude", tag="none"))
    yield Choice(
        name="aptitude", label="Aptitude", role="approach", rule="aptitudes", options=tuple(options), default="none"
    )
    conditions = tuple(
        Option(value=f"{key}.{number}", label=one.name, note=BENEFITS[one.benefit], only_with={"aptitude": (key,)})
        for key, each in aptitudes.items()
        for number, one in enumerate(each.conditions, 1)
    )
    every = tuple(option.value for option in conditions)
    yield Choices(
        name="conditions",
        label="Conditions that fit",
        rule="conditions",
        options=conditions,
        default=every,
        optional=True,
    )
    items = [Option(value=f"i{number}", label=each.name) for number, each in enumerate(actor.sheet.items, 1)]
    options = [Option(value="none", label="No item", tag="none"), *items]
    yield Choice(name="item", label="Item", role="gear", rule="items", options=tuple(options))


def _place(value: str) -> int | None:
    return None if value == "none" else int(value[1:]) - 1


def _declare(play: Play[Keystone], answer: Answer, targets: tuple[str, ...], stakes: str) -> None:
    declaration = Declaration(
        actor=answer.actor,
        text=answer["text"],
        directed=answer.seat != play.state.actors[answer.actor].seat,
        aptitude=_place(answer["aptitude"]),
        conditions=tuple(int(value.partition(".")[2]) - 1 for value in answer["conditions"]),
        item=_place(answer["item"]),
        targets=targets,
        stakes=stakes,
    )
    play.emit(Said(kind="description", seat=answer.seat, actor=answer.actor, text=answer["text"]))
    if stakes in ATTACKS and targets and play.state.here.sequence == "narrative":
        play.emit(SequenceBegan(sequence="action"))
    play.emit(IntentDeclared(declaration=declaration))


class Declare(Move[Keystone]):
    rule = "ciaks"
    purpose = "describe"

    def __init__(self, *, directed: bool = False) -> None:
        """A `directed` one is the Director's optional move, for a player's Co-Protagonist."""
        self._directed = directed

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for actor in undeclared(state):
            if self._directed and not actor.shared:
                continue
            others = names([other for other in state.standing if other.id != actor.id])
            stakes = tuple(
                Option(value=tag, label=label, tag=tag, only_with={"target": tuple(others)} if tag in ATTACKS else {})
                for tag, label in _STAKES.items()
                if others or tag not in ATTACKS
            )
            yield self.ask(
                DIRECTOR if self._directed else actor.seat,
                # Anyone but a Protagonist may have a plural name.
                f"What {'does' if actor.sheet.role == 'protagonist' else 'will'} {actor.name} do?",
                prose("Description"),
                *_approach(actor),
                choose_several("target", "Target", others, role="target", most=min(1, len(others)), rule="areas"),
                Choice(name="stakes", label="At stake", role="stakes", rule="trials", options=stakes),
                actor=actor.id,
            )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        _declare(play, answer, answer["target"], answer["stakes"])


class FirstAid(Move[Keystone]):
    rule = "first_aid"
    purpose = "heal"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        being_treated = {each.targets[0] for each in state.declarations if each.stakes == FIRST_AID}
        hurt = [each for each in state.standing if each.crippling and each.treated_in != state.scene_number]
        for seat, actor in state.moved_by(undeclared(state) if hurt else []):
            patients = names([each for each in hurt if each.id != actor.id and each.id not in being_treated])
            if patients and (actor.sheet.aptitudes or actor.sheet.items):
                aptitude, conditions, item = _approach(actor)
                assert isinstance(aptitude, Choice) and isinstance(item, Choice)
                # It takes a fitting Aptitude or item, so the two are never both left out.
                known = tuple(option.value for option in aptitude.options[:-1])
                aptitude = aptitude.but(
                    default="", options=aptitude.options if actor.sheet.items else aptitude.options[:-1]
                )
                item = item.but(options=(item.options[0].but(only_with={"aptitude": known}), *item.options[1:]))
                fields = (
                    prose("Description"),
                    aptitude,
                    conditions,
                    item,
                    choose("who", "Patient", patients, role="target"),
                )
                yield self.ask(seat, "Give first aid", *fields, actor=actor.id)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        _declare(play, answer, (answer["who"],), FIRST_AID)


class Pass(Move[Keystone]):
    rule = "ciaks"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        waiting = undeclared(state) if state.playing and state.here.sequence == "action" else []
        for seat, actor in state.moved_by(waiting):
            yield self.ask(seat, "Hold back this Ciak", actor=actor.id)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(IntentDeclared(declaration=Declaration(actor=answer.actor)))


class AreaCovered(Event):
    actor: str
    also: tuple[str, ...]

    def apply(self, state: Keystone) -> Keystone:
        return state.with_declaration(
            self.actor, targets=(*state.declared(self.actor).targets, *self.also), spread=True
        )


class Spread(Move[Keystone]):
    rule = "areas"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        for declared in state.declarations:
            if declared.spread or not declared.targets or declared.stakes not in (*ATTACKS, "wits"):
                continue
            if reach := min(benefits(state, declared, "area"), len(AREAS) - 1):
                actor = state.actors[declared.actor]
                others = [each for each in state.standing if each.id not in (actor.id, *declared.targets)]
                foes = tuple(each.id for each in others if each.players != actor.players)
                also = choose_several("also", "Also caught", names(others), default=foes)
                yield self.ask(
                    state.seat_of(declared), f"The action covers the {AREAS[reach]} area", also, actor=actor.id
                )

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        play.emit(AreaCovered(actor=answer.actor, also=answer["also"]))


class DeclarationAmended(Event):
    actor: str
    stakes: str
    aptitude: int | None
    conditions: tuple[int, ...]
    item: int | None

    def apply(self, state: Keystone) -> Keystone:
        changes = {name: value for name, value in self if name != "actor"}
        state = state.with_declaration(self.actor, raised=None, **changes)
        return state.with_ciak(resolved=False)

    def tell(self, state: Keystone) -> str:
        verdict = "no Trial" if self.stakes == "none" else "a Trial, with only what is relevant"
        return f"The Director's ruling for {state.name(self.actor)}: {verdict}."


class RuleOnTrial(Move[Keystone]):
    """Until the dice fall, the Director says whether there is a Trial and what is relevant to it."""

    rule = "trials"

    def offer(self, state: Keystone) -> Iterator[Decision]:
        untouched = not any(each.trial or each.result or each.stress_spent for each in state.declarations)
        for declared in state.declarations if untouched and state.playing else ():
            if declared.text and not declared.bought:
                sheet, parts = state.actors[declared.actor].sheet, {}
                if declared.aptitude is not None:
                    aptitude = sheet.aptitudes[declared.aptitude]
                    parts = {"aptitude": aptitude.name}
                    parts |= {f"condition{index + 1}": aptitude.conditions[index].name for index in declared.conditions}
                if declared.item is not None:
                    parts["item"] = sheet.items[declared.item].name
                trial = choose("trial", "A Trial", {"yes": "Yes", "no": "No"})
                struck = choose_several("irrelevant", "Not relevant", parts)
                yield self.ask(DIRECTOR, "Rule on a declaration", trial, struck, actor=declared.actor)

    def make(self, play: Play[Keystone], answer: Answer) -> None:
        declared, struck = play.state.declared(answer.actor), answer["irrelevant"]
        stakes = declared.stakes if declared.tried else "feat"
        kept = tuple(index for index in declared.conditions if f"condition{index + 1}" not in struck)
        play.emit(
            DeclarationAmended(
                actor=answer.actor,
                stakes=stakes if answer["trial"] == "yes" else "none",
                aptitude=None if "aptitude" in struck else declared.aptitude,
                conditions=() if "aptitude" in struck else kept,
                item=None if "item" in struck else declared.item,
            )
        )


class DeclarationWithdrawn(Event):
    actor: str

    def apply(self, state: Keystone) -> Keystone:
        left = {who: each for who, each in state.current_ciak.declarations.items() if who != self.actor}
        return state.with_ciak(declarations=left)


class Veto(vetoes.Veto[Keystone]):
    def withdraw(self, play: Play[Keystone], saying: Saying) -> bool:
        for declared in play.state.declarations:
            unspent = not (play.state.current_ciak.committed or declared.bought or declared.group_dice)
            if saying.kind == "description" and declared.text == saying.text and unspent and not declared.stress_spent:
                play.emit(DeclarationWithdrawn(actor=declared.actor))
                return True
        return False
