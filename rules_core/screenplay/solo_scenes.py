"""House rules for beginning a dialogue, an interrogation, a chase or a cutaway when the assistant directs."""

from collections.abc import Iterator
from typing import Literal

from rules_core.decisions import Choice, Command, Decision, Option, choose_several
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.pacing import ATTACK, FLEEING, LEAVING, RESPONSE, THREATENING, UNTOLD
from rules_core.screenplay.characters import names
from rules_core.screenplay.chases import ChaseBegan
from rules_core.screenplay.cutaways import SHORTEST_RUN, CutAway
from rules_core.screenplay.scenes import opponents, standing
from rules_core.screenplay.state import Chase, Cutaway, ScreenPlay
from rules_core.screenplay.steps import DETAILS_PER_BAND
from rules_core.table import DIRECTOR

_KINDS = {
    "action": ("Action", "every detail counts", "Back to the action."),
    "dialogue": ("Dialogue", "talk is free, and nobody starts a fight", "This is a dialogue scene: talk is free."),
    "interrogation": ("Interrogation", "wear them down until they talk", "This is now an interrogation."),
}


class SceneKindChanged(Event):
    notable = True
    kind: Literal["action", "dialogue", "interrogation"]

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.with_scene(kind=self.kind)

    def tell(self, state: ScreenPlay) -> str:
        return _KINDS[self.kind][2]


class ChangeScene(Move[ScreenPlay]):
    """A person who directs has a move for each of these, with every choice that the book gives."""

    rule = "kinds_of_scene"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        if not (state.solo and _between_descriptions(state) and standing(state, writers=True)):
            return
        foes, others = opponents(state), standing(state, writers=False)
        options = [
            Option(value=kind, label=label, note=note)
            for kind, (label, note, _) in _KINDS.items()
            if kind != state.here.kind and (foes or kind != "interrogation")
        ]
        if foes:
            options.append(Option(value="flee", label="A chase: you run", note="stay far ahead for a round to escape"))
            options.append(Option(value="pursue", label="A chase: they run", note="draw level to catch them"))
        options.append(Option(value="cutaway", label="A cutaway", note="follow one of you, while the rest wait"))
        fields = (
            Choice(name="to", label="Make it", options=tuple(options)),
            choose_several("with", "Who else is in the cutaway", names(others), only_with={"to": ("cutaway",)}),
        )
        for seat in (DIRECTOR, *dict.fromkeys(each.seat for each in standing(state, writers=True))):
            yield self.ask(seat, "Ask for a dialogue, an interrogation, a chase or a cutaway", *fields)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        state, wanted = play.state, answer["to"]
        if wanted in _KINDS:
            play.emit(SceneKindChanged(kind=wanted))
        elif wanted == "cutaway":
            writers = standing(state, writers=True)
            seat = answer.seat if answer.seat != DIRECTOR else _last_to_describe(state) or writers[0].seat
            cast = (*(each.id for each in writers if each.seat == seat), *answer["with"])
            play.emit(CutAway(cutaway=Cutaway(run=SHORTEST_RUN, left=SHORTEST_RUN, cast=cast, had=(seat,))))
        else:
            foes = [each.id for each in opponents(state)]
            friends = [each.id for each in state.in_play() if each.status == "active" and each.id not in foes]
            if state.here.kind != "action":
                play.emit(SceneKindChanged(kind="action"))
            chase = Chase(quarry=tuple(friends if wanted == "flee" else foes), faster="nobody", began=state.here.round)
            play.emit(ChaseBegan(chase=chase, gap=DETAILS_PER_BAND))


def called_for(state: ScreenPlay) -> Command | None:
    """The change of scene that the story calls for now. Each happens at most once a scene, but the return to action."""
    offer = next(ChangeScene().offer(state), None) if RESPONSE in state.marks else None
    if offer is None:
        return None
    scene, marks, foes = state.here, state.marks, opponents(state)
    subject = foes[0] if len(foes) == 1 and foes[0].count == 1 else None
    cornered = subject and (subject.peaceful or 2 * subject.stamina <= subject.most)
    if scene.kind == "dialogue" and marks[RESPONSE] == ATTACK and not marks.get(FLEEING):
        return offer.answer(to="action")
    reasons = {
        "flee": foes and marks.get(FLEEING),
        "interrogation": cornered and marks.get(THREATENING) and marks.get(UNTOLD) and scene.kind != "interrogation",
        "dialogue": foes and all(foe.peaceful for foe in foes) and not scene.described and scene.kind == "action",
        "cutaway": marks.get(_mark(state, "left")) and len({each.seat for each in standing(state, writers=True)}) > 1,
    }
    for wanted in (each for each, called in reasons.items() if called and not marks.get(_mark(state, each))):
        return offer.answer(to=wanted).but(marks={_mark(state, wanted): 1, LEAVING: 0, FLEEING: 0})
    return None


def marks_after_leaving(state: ScreenPlay) -> dict[str, int]:
    """For the cut that is proposed when a Writer leaves. If the others decline it, the group has split up."""
    return {LEAVING: 0, _mark(state, "left"): 1}


def _mark(state: ScreenPlay, name: str) -> str:
    return f"{name}/{state.scene_number}"


def _between_descriptions(state: ScreenPlay) -> bool:
    if not state.playing or state.here.chase or state.here.cutaway:
        return False
    return all(turn.stage == "describe" and turn.kind == "turn" and not turn.spent for turn in state.here.turns)


def _last_to_describe(state: ScreenPlay) -> str | None:
    on_stage = {each.seat for each in standing(state, writers=True)}
    said = (each.seat for each in reversed(state.recent) if each.kind == "description" and each.seat in on_stage)
    return next(said, None)
