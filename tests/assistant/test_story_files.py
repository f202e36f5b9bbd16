import pytest

from assistant.toml_files import find_treatment
from rules_core.errors import CuecardError

FERRY = """\
title = "Zoë's Ferry"
premise = "It docks empty."
game = "keystone"
rating = "PG"

[[cast]]
name = "Purser Vane"
rank = "villain"
traits = { kind = "Smiling." }
moves = [{ text = "He lies.", stakes = "wits" }]

[[scenes]]
place = "The deck"
goal = "Find them"
opening = "Engines run."
cast = ["Purser Vane"]
"""


def read(folder, text):
    (folder / "ferry.toml").write_text(text, encoding="utf-8")
    return find_treatment(str(folder / "ferry.toml"), None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FERRY, f"```toml\n{FERRY}```\n"),
        (" = ", "\u00a0= "),
        ('["Purser Vane"]', '["Purser\u00a0Vane"]'),
        ("ë", "e\u0308"),
        ("keystone", "Keystone Project"),
        ("keystone", "ｋｅｙｓｔｏｎｅ."),
        ("PG", "pg"),
        ("villain", "Villain"),
        ("wits", "WITS "),
    ],
    ids=range(9),
)
def test_a_treatment_reads_the_same_however_it_was_typed(tmp_path, old, new):
    treatment = read(tmp_path, FERRY.replace(old, new))
    [vane] = treatment.cast
    assert (treatment.title, treatment.game, treatment.rating) == ("Zoë's Ferry", "keystone", "PG")
    assert (vane.rank, vane.moves[0].stakes, vane.traits) == ("villain", "wits", {"kind": "Smiling."})
    assert treatment.scenes[0].cast == ("Purser Vane",)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (FERRY, "\n", "is empty"),
        ("Zoë's Ferry", "", "a title"),
        ("keystone", "chess", "at game: choose"),
        ('"PG"', "“PG”", "line 4.*straight quotes"),
    ],
    ids=range(4),
)
def test_an_unfit_treatment_is_refused_with_its_cause(tmp_path, old, new, cause):
    with pytest.raises(CuecardError, match=cause):
        read(tmp_path, FERRY.replace(old, new))
