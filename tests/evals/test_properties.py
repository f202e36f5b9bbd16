from collections import Counter

import pytest

from evals import properties
from memory import facts, story_state


def test_the_four_rules_hold_when_operations_are_mixed():
    counts = Counter()
    for seed in range(4):
        properties.run(seed, 36, counts, pdf=False)
    assert counts["rule 1"] and counts["rule 3"] and counts["rule 4"]


@pytest.mark.parametrize(
    ("module", "name", "fault", "rule"),
    [
        (facts, "audience_of", lambda sql, held: held.audience, "rule 1"),
        (story_state, "erase_from_backups", lambda *_: None, "rule 3"),
    ],
)
def test_a_planted_fault_is_found(monkeypatch, module, name, fault, rule):
    monkeypatch.setattr(module, name, fault)
    with pytest.raises(properties.Broken, match=rule):
        for seed in range(2, 20):
            properties.run(seed, 36, Counter(), pdf=False)
