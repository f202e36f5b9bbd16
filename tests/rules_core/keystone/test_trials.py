from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules_core.errors import CuecardError
from rules_core.keystone.trials import Trial, chances, fiction_dice_for, odds, result_of

NAMES = ["exceptional", "optimal", "minimum", "unsatisfactory", "debilitating", "failure"]


def test_the_margin_over_the_threshold_names_the_result():
    assert [result_of(successes, 4) for successes in range(7, -1, -1)] == ["exceptional", *NAMES, "failure"]


def test_the_two_rewards_add_and_only_a_met_threshold_pays():
    for successes, threshold in product(range(9), range(1, 6)):
        expected = min(successes - 1, threshold + 1) if successes >= threshold else 0
        assert fiction_dice_for(result_of(successes, threshold), raised=threshold - 1) == expected


@pytest.mark.parametrize(("difficulty", "threshold"), [(8, 2), (5, 1), (10, 4)])
def test_odds_match_a_count_of_every_roll(difficulty, threshold):
    rolls = product(range(1, 11), repeat=4)
    counted = Counter(result_of(sum(face >= difficulty for face in roll), threshold) for roll in rolls)
    assert odds("4", difficulty, threshold) == {name: Fraction(counted[name], 10**4) for name in NAMES}


@pytest.mark.parametrize(("difficulty", "threshold"), [(8, 2), (5, 3), (10, 2)])
def test_the_variants_odds_match_a_count_of_every_roll(difficulty, threshold):
    trial = Trial(dice=3, difficulty=difficulty, threshold=threshold, swingy=True)
    rolls = product(range(1, 11), repeat=3)
    counted = Counter(result_of(trial.but(faces=roll).successes, threshold) for roll in rolls)
    assert chances(trial) == {name: Fraction(counted[name], 10**3) for name in NAMES}


@pytest.mark.parametrize(
    ("faces", "successes"),
    [((9, 8, 1), 1), ((9, 1, 1), 0), ((10, 5, 5), 2), ((10, 10, 5, 5), 4), ((10, 9, 8), 3), ((10, 1, 5), 1)],
)
def test_in_the_variant_each_one_spoils_a_success_and_each_ten_rescues_a_miss(faces, successes):
    assert Trial(dice=len(faces), swingy=True, faces=faces).successes == successes


def test_odds_take_dice_as_players_write_them():
    assert odds(" 4D10 ", None, None) == odds("4", 8, 1)
    assert odds("d10", None, None)["minimum"] == Fraction(3, 10)


@pytest.mark.parametrize(
    "asked",
    [("", 8, 1), ("0", 8, 1), ("-2", 8, 1), ("4d6", 8, 1), ("9" * 9999, 8, 1), ("4", 0, 1), ("4", 11, 1), ("4", 8, 0)],
    ids=lambda asked: str(asked)[:20],
)
def test_odds_refuse_what_the_game_never_rolls(asked):
    with pytest.raises(CuecardError, match="Give"):
        odds(*asked)
