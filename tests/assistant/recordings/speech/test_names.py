import pytest

from assistant.recordings.speech.names import Respeller

NAMES = [
    "Kaelith Vorrin",
    "Drumgar",
    "Marrowgate",
    "Captain Stone",
    "Ysolde",
    "Isolda",
    "Quillon",
    "Aurelion",
    "Thessaly",
]


@pytest.mark.parametrize(
    ("heard", "meant"),
    [
        ("Kaylith Voren nods.", "Kaelith Vorrin nods."),
        ("It's Kaylith's boat.", "It's Kaelith's boat."),
        ("We ask Drum Gar, then go to Marrow Gate.", "We ask Drumgar, then go to Marrowgate."),
        ("Ask Thessally.", "Ask Thessaly."),
        ("I follow a Kaylith in.", "I follow a Kaelith in."),
    ],
)
def test_a_misheard_name_is_respelt(heard, meant):
    assert Respeller(NAMES).respell(heard) == meant


@pytest.mark.parametrize(
    "text",
    [
        "They aren't in the Stoney mill.",
        "The narrow gate is stone.",
        "I put the quill on the drum.",
        "Isolda greets Ysolde.",
        "Ask Keith or Stan.",
    ],
)
def test_ordinary_words_and_other_names_stay(text):
    assert Respeller(NAMES).respell(text) == text
