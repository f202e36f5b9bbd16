import pytest

from assistant.narrator.streaming import by_sentence
from assistant.text import sentences

REPLIES = [
    ("Capt. Vey nods. Dr. Orr does not.", ["Capt. Vey nods.", "Dr. Orr does not."]),
    ('"Go home. It is late," he says. The door shuts.', ['"Go home. It is late," he says.', "The door shuts."]),
    ("She sighs. “Not now. Not ever.” Rain falls.", ["She sighs.", "“Not now. Not ever.”", "Rain falls."]),
    ('"Who goes there?" Osric asks. A gull cries.', ['"Who goes there?" Osric asks.', "A gull cries."]),
    ("It costs 3.50 a night. *Nobody* pays.", ["It costs 3.50 a night.", "Nobody pays."]),
    ("The lid lifts.\n\nInside is a", ["The lid lifts."]),
    ('He turns. "I saw it. I saw the', ["He turns.", '"I saw it."']),
    ("", []),
]


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(("reply", "expected"), REPLIES)
def test_a_reply_gives_the_same_sentences_however_it_is_cut_up(reply, expected, size):
    assert list(by_sentence(reply[at : at + size] for at in range(0, len(reply), size))) == expected


def test_a_sentence_is_given_before_the_reply_ends():
    pieces = iter(["The fog lifts. ", "A boat ", "drifts ", "in."])
    assert next(by_sentence(pieces)) == "The fog lifts."
    assert list(pieces) == ["drifts ", "in."]


def test_first_words_are_part_of_the_first_sentence():
    assert list(by_sentence([' friend," she says.'], '"Agreed,')) == ['"Agreed, friend," she says.']


def test_splitting_keeps_abbreviations_and_quotations_whole():
    text = 'I sat. I ask mr. Orr and Capt. Vey. "Was it you? Tell me." He looks at Mrs. Orr'
    assert sentences(text) == [
        "I sat.",
        "I ask mr. Orr and Capt. Vey.",
        '"Was it you? Tell me."',
        "He looks at Mrs. Orr",
    ]
