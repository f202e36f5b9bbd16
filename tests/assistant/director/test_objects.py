import pytest

from assistant.director.objects import object_of, person_of, weapon_of
from rules_core.views import CharacterView, View

CAST = tuple(
    CharacterView(id=name, name=name, seat="director", rank="extra", title="Extra")
    for name in ("Ida Marsh", "the smugglers")
)
VIEW = View(game=None, seat="w1", seats=(), characters=CAST)
PROPS = ("the dumb waiter", "the salt shed")


@pytest.mark.parametrize(
    ("text", "thing"),
    [
        ("The smugglers drop a crate and rush Ida Marsh.", "the crate"),
        ('I read the sign marked "Keep out" twice.', "the sign"),
        ("I read the sign marked danger", "the sign"),
        ("I watch the door swing open", "the door"),
        ("I let the old lantern fall", "the old lantern"),
        ("I grab the rope hanging from the beam", "the rope"),
        ("I pick up the note left on the table", "the note"),
        ("The lamp gutters.", "the lamp"),
        ("The wooden crates topple", "the wooden crates"),
        ("I see the barrels wobble", "the barrels"),
        ("I run my hand along the wall", "the wall"),
        ("I help her climb the ladder", "the ladder"),
        ("I try the rusty locked door", "the rusty locked door"),
        ("I lean on the iron railing", "the iron railing"),
        ("I sit on the old slide", "the old slide"),
        ("I light the keeper's lamp", "the keeper's lamp"),
        ("I climb the guard tower", "the guard tower"),
        ("I leave the cart by the salt shed", "the salt shed"),
        ("I ride the dumb waiter", "the dumb waiter"),
        ("I show the salt shed keeper my badge", "the badge"),
    ],
)
def test_a_things_name_ends_at_its_noun(text, thing):
    assert object_of(text, VIEW, PROPS) == thing


@pytest.mark.parametrize(
    ("text", "person"),
    [
        ("I wave to the barmaid", "the barmaid"),
        ("I follow the harbourmaster", "the harbourmaster"),
        ("I walk past the children", "the children"),
        ("I nod at the old baker", "the old baker"),
        ("I watch the thieves argue", "the thieves"),
        ("The night guard yawns", "the night guard"),
        ("I greet the lamplighter", "the lamplighter"),
        ("I approach the stevedore who is whistling", "the stevedore"),
    ],
)
def test_somebody_who_is_not_in_the_cast_is_no_thing(text, person):
    assert (object_of(text, VIEW), person_of(text)) == ("", person)


def test_a_weapon_is_a_thing_that_is_wielded():
    assert weapon_of("I hit the porter with the boat hook lying there", VIEW) == "the boat hook"
    assert weapon_of("I kick the porter", VIEW) == ""
