from types import SimpleNamespace

import pytest

from assistant.director.beats import Beat
from assistant.director.oracle import Oracle
from assistant.director.outcomes import tell
from assistant.models.chat import ModelError
from rules_core.results import Effect, Result


@pytest.fixture
def told(start_story):
    """What is shown when a small model gives these replies in turn, each a word at a time."""
    story = start_story()
    desk, view = story._desk, story.view()
    lead, foe = view.characters

    def run(replies, *beats):
        queue = list(replies)

        def stream(*_, **__):
            if isinstance(reply := queue.pop(0), Exception):
                raise reply
            yield from (f" {word}" for word in reply.split())

        desk.models = SimpleNamespace(chat=SimpleNamespace(capable=False, stream=stream), embedder=None, capable=False)
        return [each.text for each in tell(desk, Oracle(desk), view, beats)]

    def beat(gist, opening="The punch", text="BEAT.", by_foe=False, effect=""):
        actor, target = (foe, lead) if by_foe else (lead, foe)
        effects = (Effect(kind=effect, who=target.id),) if effect else ()
        return Beat(
            text, Result(actor=actor.id, description="Go", targets=(target.id,), effects=effects), gist, opening
        )

    run.beat = beat
    return run


@pytest.mark.parametrize(
    ("gist", "replies", "expected"),
    [
        ("lands", ["thuds home, and a hat flies."], ["The punch thuds home, and a hat flies."]),
        ("lands", ["cracks into a jaw, and the moon falls."], ["The punch cracks into a jaw."]),
        ("lands", ["thuds home, and Ida laughs."], ["The punch thuds home."]),
        ("misses", ["goes wide, and the cudgel breaks."], ["The punch goes wide."]),
        ("misses", ["thuds home, but it misses.", "goes wide."], ["The punch goes wide."]),
        ("works", ["is a narrow, green thing, and it burns."], ["The punch is a narrow, green thing."]),
        ("lands", ["misses.", "kills him."], []),
    ],
)
def test_only_a_sound_lead_in_goes_before_the_beat(told, gist, replies, expected):
    assert told(replies, told.beat(gist)) == [*expected, "BEAT."]


def test_a_failed_model_leaves_the_beat(told):
    assert told([ModelError("It timed out.")], told.beat("lands")) == [
        "It timed out. The oracle tells this one.",
        "BEAT.",
    ]


def test_a_name_does_not_open_two_sentences_running(told):
    beat = told.beat("gesture", "The smugglers", "The smugglers say that it is salvage.")
    assert told(["shuffle about."], beat) == ["The smugglers shuffle about.", "They say that it is salvage."]


def test_the_fallen_act_before_they_fall_or_not_at_all(told):
    felling = told.beat("lands", "", "Down.", effect="out")
    assert told([], felling, told.beat("misses", "", "Wide.", by_foe=True)) == ["Down."]
    assert told([], felling, told.beat("lands", "", "Ouch.", by_foe=True, effect="harm")) == ["Ouch.", "Down."]
