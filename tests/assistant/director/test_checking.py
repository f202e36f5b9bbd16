import pytest

from assistant.director.beats import Beat
from assistant.director.checking import Check
from assistant.director.oracle import Oracle
from rules_core.results import Effect, Result


@pytest.fixture
def fault(start_story):
    story = start_story()
    lead, foe = story.view().characters

    def check(sentence, gist="lands"):
        effects = (Effect(kind="harm", who=foe.id),) * (gist == "lands")
        result = Result(actor=lead.id, description="I punch him", targets=(foe.id,), effects=effects)
        beat = Beat("It tells.", result, gist, "The punch")
        return Check(story._desk, Oracle(story._desk), story.view(), beat).fault(sentence)

    return check


@pytest.mark.parametrize(
    ("sentence", "gist", "expected"),
    [
        ("The punch splits the smuggler's lip.", "lands", None),
        ("The punch goes wide of the smuggler.", "misses", None),
        ('The smugglers say, "You will regret that."', "reply", None),
        ("The punch lands, and Ida grins.", "lands", "acts for a player"),
        ("The punch lands, and she steps back.", "lands", "acts for a player"),
        ("You feel the jolt.", "lands", "acts for a player"),
        ("The punch misses.", "lands", "contradicts the result"),
        ("The punch kills the smuggler.", "lands", "contradicts the result"),
        ("The punch draws blood.", "misses", "contradicts the result"),
        ("The punch does 4 damage.", "lands", "states numbers"),
        ("The crates bear the Marigold's brand.", "lands", "leaks a secret"),
    ],
)
def test_a_sentence_is_shown_only_without_fault(fault, sentence, gist, expected):
    assert fault(sentence, gist) == expected
