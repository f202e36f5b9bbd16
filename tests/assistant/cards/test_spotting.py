import pytest

from assistant.cards.attributes import attribute
from assistant.cards.mentions import Names
from assistant.cards.spotting import spot


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("I wave to Tomas Reed.", [("Tomas Reed", "person")]),
        ("We meet at the Drowned Bell.", [("Drowned Bell", "thing")]),
        ("I hide in Gullhaven.", [("Gullhaven", "place")]),
        ("Old Jory owes me.", [("Old Jory", "person")]),
        ("I ask Dr. Éloïse O'Hara.", [("Dr. Éloïse O'Hara", "person")]),
        ("I tip a one-eyed barkeep.", [("the one-eyed barkeep", "person")]),
        ("I grip my father's brass compass.", [("Ida's father's brass compass", "thing")]),
        ("I think of my brother.", [("Ida's brother", "person")]),
        ("I flee the Crown's Guard.", [("Crown's Guard", "person")]),
        ("Fog lies on the water.", []),
        ('I shout, "Stop right there!"', []),
        ("Then I hit the nearest guard.", []),
        ("Her flaw: Loses her temper.", []),
        ("She is held back by Cannot walk away from an insult.", []),
        ("I wait; Nothing moves.", []),
        ("I beg, Don't go.", []),
        ("Grabbing Tomas, I run.", [("Tomas", "person")]),
        ("Quietly Tomas leaves.", [("Tomas", "person")]),
        ("Sally Reed leaves.", [("Sally Reed", "person")]),
        ("I yell NO at the Captain.", []),
    ],
)
def test_names_and_singled_out_things_are_spotted_but_ordinary_words_are_not(sentence, expected):
    assert [(each.name, each.kind) for each in spot(sentence, "Ida")] == expected


def test_a_relative_who_is_named_is_one_person_with_an_alias():
    [brother] = spot("My brother Tomas drowned.", "Ida")
    assert (brother.name, brother.alias) == ("Tomas", "Ida's brother")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I greet THE OLD MAN", ["old"]),
        ("an old man's hat", ["old"]),
        ("Crale frowns at Zoe", ["crale", "zoe"]),
        ("a wren sings to the inspector", []),
        ("Marsh waits", []),
    ],
)
def test_a_card_is_found_by_any_form_of_its_name_that_is_its_alone(text, expected):
    names = {"old": ["the Old Man"], "crale": ["Inspector Crale"], "zoe": ["Zoë"], "wren": ["Wren"]}
    names |= {"ida": ["Ida Marsh"], "odo": ["Odo Marsh"]}
    assert [each.id for each in Names(names, names).find(text)] == expected


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Mara has pale gray eyes.", ("eyes", "grey")),
        ("Mara's hair is red.", ("hair", "red")),
        ("Mara is dead.", ("life", "dead")),
        ("Mara now lives in Gullhaven.", ("whereabouts", "gullhaven.")),
        ("Mara is dead tired.", None),
        ("Mara is in trouble.", None),
        ("Mara is red with anger.", None),
        ("Mara has green eyes?", None),
    ],
)
def test_only_plain_statements_give_an_attribute(sentence, expected):
    assert attribute(sentence, len("Mara")) == expected
