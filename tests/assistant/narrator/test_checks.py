import pytest

from evals.turns import to_description


def told(story, text, **options):
    list(to_description(story))
    happenings = [*story.describe(story.pending()[0], text, **options), *to_description(story)]
    return [(each.text, each.data.get("fault")) for each in happenings if each.type in ("sentence", "rejected")]


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("You see a lamp move on the water.", None),
        ("You whistle, and a dog answers.", None),
        ('"You run home now, and I won\'t follow," one says.', None),
        ("The tune carries to the boat, where your name is known.", None),
        ("You draw your knife.", "acts for a player"),
        ("A rope creaks, and Ida steps back.", "acts for a player"),
        ("Your heart pounds.", "acts for a player"),
        ("What do you do next?", "speaks of the game"),
        ("Ruling: it works.", "speaks of the game"),
        ("The crates bear the Marigold's brand, and have never been wet.", "tells a secret"),
        ("Three smugglers pass crates up from an unlit boat.", "repeats itself"),
    ],
)
def test_a_sentence_is_kept_or_dropped_for_a_reason(narrated, sentence, fault):
    story, model = narrated()
    model.will("write", "Three smugglers pass crates up from an unlit boat.")
    told(story, "I wait")
    model.will("write", f"A bell rings far off. {sentence}")
    assert told(story, "I whistle")[1] == (sentence, fault)


def test_a_clause_that_only_retells_the_move_is_cut(narrated):
    story, model = narrated()
    model.will("write", "As you whistle, a dog barks.")
    assert told(story, "I whistle")[0] == ("A dog barks.", None)


def test_a_small_model_starts_from_the_ruling_and_is_held_to_it(narrated):
    story, model = narrated(small=True)
    model.will("write", ", and he folds. The next blow misses.")
    assert told(story, "I punch the nearest smuggler in the face", attack=True)[:2] == [
        ("Your attack hits the smugglers, and he folds.", None),
        ("The next blow misses.", "contradicts the ruling"),
    ]


def test_a_small_models_titles_and_oaths_get_no_cards(narrated):
    story, model = narrated(small=True)
    model.will("write", "A docker swears by the Earl of Nowhere, and calls for Tom Pascoe.")
    before = {card.name for card in story.cards()}
    assert told(story, "I whistle")[0][1] is None
    assert {card.name for card in story.cards()} - before == {"Tom Pascoe"}


def test_a_small_model_answers_a_search_before_a_clue_that_it_did_not_name(narrated):
    story, model = narrated(small=True)
    model.will("write", "The name has been painted out.")
    first, second = (text for text, _ in told(story, "I search the boat for its name")[:2])
    assert first == "The name has been painted out." and second.startswith("Something else turns up. The tide table")
    assert "three nights" not in str(model.asked["write"][0])
