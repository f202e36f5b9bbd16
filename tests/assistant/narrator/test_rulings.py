from typing import get_args

import pytest

from assistant.narrator.brief import Act
from assistant.narrator.rulings import for_a_player, request_for
from rules_core.results import Effect, EffectKind, Result
from rules_core.table import Seat
from rules_core.views import CharacterView, View

LEAD = CharacterView(id="c1", name="Ida Marsh", seat="w1", rank="lead", title="lead", present=True)
FOE = CharacterView(id="c2", name="the smugglers", seat="director", rank="extra", title="extra", count=2, present=True)
SEATS = (Seat(id="director", name="Director", assistant=True), Seat(id="w1", name="You"))
VIEW = View(game="screenplay", seat="", seats=SEATS, characters=(LEAD, FOE))


def blow(actor, target, *effects, grade="success"):
    result = Result(
        actor=actor.id, description="A blow", targets=(target.id,), stakes="melee", grade=grade, effects=effects
    )
    return [Act(result, "attack", target.id)]


@pytest.mark.parametrize(
    ("actor", "target", "speaker", "victim"),
    [(LEAD, FOE, "Player:", "the smugglers"), (FOE, LEAD, "Attempt by the smugglers:", "you")],
)
def test_every_kind_of_effect_is_told_in_its_own_words_under_the_right_speaker(actor, target, speaker, victim):
    bare = request_for(VIEW, blow(actor, target)).removesuffix(" Nobody is hurt.")
    told = [
        request_for(VIEW, blow(actor, target, Effect(kind=kind, who=target.id, name="Soot")))
        for kind in get_args(EffectKind)
    ]
    assert len(set(told)) == len(told)
    for kind, text in zip(get_args(EffectKind), told, strict=True):
        assert text.startswith(f"{speaker} A blow\nRuling: The attack on {victim} HITS. ")
        assert ("Soot" if kind == "fact" else victim) in text.removeprefix(bare)


def test_the_fallen_of_a_group_are_counted(start_story):
    story = start_story()
    happenings = []
    while not any("1 down, 2 standing" in each.text for each in happenings):
        decision = story.pending()[0]
        happenings += (
            story.describe(decision, "I punch them") if decision.purpose == "describe" else story.delegate(decision)
        )
    assert any("one down for good, with two still standing" in each.text for each in happenings)


def test_a_miss_says_that_nobody_is_hurt():
    assert for_a_player(VIEW, blow(FOE, LEAD, grade="failure")) == "The attack on Ida Marsh misses. Nobody is hurt."
