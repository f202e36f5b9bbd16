import json

import pytest

from assistant import Happening
from evals import play_driver, play_score, play_sheets
from evals.play_runs import Record

SECRET = "The keeper put out the lamp."
LINES = [
    {"text": "I kill the engine."},
    {"text": "I punch him.", "attack": True},
    {"text": "Who paid you?", "spoken_to": "the keeper"},
    {"text": "How does Stamina work?", "aside": True},
]


def turn(line, reading, told, *more, calls=("narrate",)):
    happenings = [
        {"type": "description", "text": "typed", "line": line},
        {"type": "reading", "text": reading},
        *more,
        {"type": "sentence", "text": told},
        {"type": "outcome", "text": told, "line": line + 1, "by_assistant": True},
    ]
    return {"happenings": happenings, "calls": [{"purpose": purpose} for purpose in calls]}


def save(folder, steps, facts=()):
    folder.mkdir(exist_ok=True)
    moves = [line | step | {"scene": 1, "present": ["the keeper"]} for line, step in zip(LINES, steps, strict=True)]
    opening = {"happenings": [{"type": "opening", "text": "Fog.", "line": 1}]}
    for name in ("one", "two", "three", "four"):
        story = {"id": name, "scene": 1, "model": "m", "premise": "A light fails.", "secrets": [SECRET]}
        record = Record(**story, opening=opening, moves=moves, facts=facts, peak_bytes=1)
        (folder / f"{name}.json").write_text(record.model_dump_json())


@pytest.fixture
def folder(tmp_path):
    """Four scenes, labelled from the sheets' transcripts. The new run's prose starts with "New"."""
    rejected = {"type": "rejected", "text": "Dropped.", "data": {"fault": "acts"}}
    foe = {"type": "description", "text": "He swings.", "line": 20, "by_assistant": True}
    new = [
        turn(2, "No roll", "New quiet.", rejected, calls=("read", "narrate", "note", "warm")),
        turn(4, "Ranged attack · against him", "New hit.", {"type": "doubt", "text": "?"}, foe, calls="abcde"),
        turn(6, "No roll", "New reply."),
        {"happenings": [{"type": "answer", "text": "New rule."}]},
    ]
    old = [
        turn(2 * at, reading, "Old.") for at, reading in enumerate(["Attack", "Risky feat", "No roll", "No roll"], 1)
    ]
    facts = [{"text": "The keeper doused it.", "line": 3}, {"text": SECRET, "line": 7}]
    save(tmp_path / "new", new, facts)
    save(tmp_path / "old", old)
    play_sheets.write(tmp_path / "new", tmp_path / "old", tmp_path / "out", tmp_path / "sheets", seed=1)
    for path in (tmp_path / "out" / "transcripts").iterdir():
        ours, theirs = "AB" if "New" in json.dumps(json.loads(path.read_text())["A"]) else "BA"
        labels = {
            1: {ours: ["answers"], theirs: ["ruling"], "prefer": ours},
            2: {ours: ["answers", "acts"], theirs: ["answers"], "prefer": "tie"},
            3: {ours: ["answers", "replies"], theirs: ["absent"], "prefer": ours},
            4: {ours: ["answers"], theirs: ["secret"], "prefer": ours},
        }
        (tmp_path / "out" / "labels" / path.name).write_text(json.dumps(labels))
    return tmp_path / "out"


def table(folder):
    rows = [line.strip("| ").split(" | ") for line in play_score.report(folder).splitlines() if line.startswith("|")]
    return {name: cells for name, *cells in rows}


def test_labels_go_to_the_right_system_whichever_side_it_was_on(folder):
    assert set(play_sheets.load_key(folder).sides.values()) == {"A", "B"}
    rows = table(folder)
    assert rows["The outcome answers the move"] == ["100.0% ± 0.0 (12/12)", "33.3% ± 13.6 (4/12)"]
    assert rows["A person spoken to replies to the point"] == ["100.0% ± 0.0 (4/4)", "no cases"]
    assert rows["Preferred to the other's outcome"] == ["66.7% ± 13.6 (8/12)", "0.0% ± 0.0 (0/12)"]
    assert rows["Tells a secret that is not due, asides included"] == ["0.0% ± 0.0 (0/16)", "25.0% ± 10.8 (4/16)"]


def test_attacks_asides_and_calls_are_counted_from_the_transcripts(folder):
    rows = table(folder)
    assert rows["Attacks rolled that were not meant"] == ["0.0% ± 0.0 (0/12)", "33.3% ± 13.6 (4/12)"]
    assert rows["Real attacks missed"] == ["0.0% ± 0.0 (0/4)", "100.0% ± 0.0 (4/4)"]
    assert rows["Asked whether it was an attack"][0] == "25.0% ± 10.8 (4/16)"
    assert rows["Asides that cost no turn"] == ["100.0% ± 0.0 (4/4)", "0.0% ± 0.0 (0/4)"]
    assert rows["Calls waited for, with no foe acting"][0] == "1.50 ± 0.19 (at most 2, in 8 moves)"


def test_good_sentences_rejected_are_a_share_of_all_the_good_ones_written(folder):
    verdicts = {"acts": ["good", "good", "bad", "bad"], None: ["good", "good", "good", "bad"]}
    labels = {at: verdicts[each.fault].pop() for at, each in enumerate(play_sheets.load_key(folder).sentences, 1)}
    (folder / "labels" / "sentences.json").write_text(json.dumps(labels))
    # Three quarters of the 12 kept, and 2 of the rejected.
    assert table(folder)["Good sentences that the checks reject"][0].startswith("18.2% ± 12.4 (2 of about 11;")


def test_a_secret_is_due_only_where_its_own_words_went_on_a_card(folder):
    moves = (folder.parent / "sheets" / "one.md").read_text().split("## Move ")[1:]
    assert [move.count("Secrets due here: S1") for move in moves] == [0, 0, 1, 0]
    assert "Dropped." not in "".join(moves)


@pytest.mark.parametrize("labels", [{"1": {"A": [], "B": [], "prefer": "A"}}, {"1": {"A": ["good"]}}])
def test_incomplete_or_unknown_labels_are_refused(folder, labels):
    (folder / "labels" / "one.json").write_text(json.dumps(labels))
    with pytest.raises(ValueError, match=r"Fix .*one\.json"):
        play_score.report(folder)


def test_labelled_transcripts_are_not_replaced_by_others(folder):
    before = play_score.report(folder)
    with pytest.raises(ValueError, match="labels other transcripts"):
        play_sheets.write(folder.parent / "old", folder.parent / "new", folder, folder.parent / "sheets", seed=1)
    assert play_score.report(folder) == before


@pytest.mark.parametrize(("attack", "reading"), [(True, "Attack"), (False, "No roll")])
def test_a_doubt_is_answered_as_the_case_means_it(attack, reading):
    class Doubting:
        def describe(self, decision, text, confirm=False, attack=None):
            if confirm:
                yield Happening(type="doubt", text="An attack?")
            else:
                yield Happening(type="reading", text={True: "Attack", False: "No roll"}[attack])

    happenings = play_driver.type_line(Doubting(), None, {"text": "I hit the lights.", "attack": attack})
    assert [each.text for each in happenings] == ["An attack?", reading]
