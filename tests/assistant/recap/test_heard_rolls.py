import pytest

from assistant.recap.heard import heard_rolls
from assistant.recap.spoken_totals import spoken_total
from assistant.recordings.cast import Cast
from memory.words import Line

TOTALS = {
    "Twenty-three.": 23, "twenty three": 23, "Thirty-one!": 31, "One.": 1, "That's a one.": 1, "19?": 19,
    "17 with my +3.": 17, "Seventeen, with my plus three.": 17, "15 with advantage.": 15, "12 total.": 12,
    "14 plus 5.": 19, "14+5": 19, "Nine, minus one.": 8, "Ten plus two plus 4": 16, "A natural 18 plus three.": 21,
    "12 plus eight, so that's 20.": 20, "14 plus 5 is 19.": 19, "14 + 5 = 19": 19, "Natural 18. 21.": 21,
    "Natural 20 for 25!": 25, "Four. Oh, wait. 12.": 12, "A dirty 20. (laughter)": 20, "I got an 18 for stealth.": 18,
    "Hang on, let me find the blue one.": None, "One second.": None, "Natural 20!": None, "I need a 15.": None,
    "My bonus is 5.": None, "I have a plus three.": None, "Plus three.": None, "14 plus my dexterity.": None,
    "14, plus guidance.": None, "12 on the die.": None, "12 or 15.": None, "Is that a d20?": None, "It's 1,000.": None,
    "I have 12 hit points.": None, "It's 9:30.": None, "11. No, hang on, there's also the 2 to add": None, "": None,
}  # fmt: skip


@pytest.mark.parametrize(("said", "total"), TOTALS.items())
def test_a_spoken_total_is_right_or_absent(said, total):
    assert spoken_total(said) == total


@pytest.mark.parametrize(
    ("rows", "heard"),
    [
        (["Ann: Let me find the blue one.", "Ann: 11."], [("Ida", 11, 3)]),
        (["Ann: Three", "GM: You slip.", "Ann: Plus eight."], [("Ida", 11, 4)]),
        (["Ann: 12.", "Ben: Nine.", "GM: 12, fine."], [("Ida", 12, 2), ("Ben", 9, 3)]),
        (["Ann: Seven.", "GM: 17. You climb."], []),
        (["Ann: Natural 12!", "Ben: That's 17."], []),
        (["Ann: 12.", "GM: How many torches are left?", "Ann: Two."], [("Ida", 12, 2)]),
        (["GM: Ida, make a stealth check.", "Ben: I'd get a 20. 20.", "Ann: Six."], [("Ida", 6, 4)]),
        (["GM: Make a stealth check. And you make an insight check.", "Ann: Six."], []),
    ],
)
def test_a_roll_is_heard_only_if_its_total_and_roller_are_clear(rows, heard):
    said = (row.split(": ", 1) for row in ["GM: Make an athletics check.", *rows])
    lines = [Line(id=at, source="night", number=at, speaker=who, text=text) for at, (who, text) in enumerate(said, 1)]
    rolls = heard_rolls(lines, Cast(director="GM", plays=(("Ann", "Ida"), ("Ben", ""))))
    assert [(each.who, each.total, each.lines[-1]) for each in rolls] == heard
