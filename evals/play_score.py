"""Score the labels of the solo play eval, from the key and transcripts beside them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import hypot, sqrt
from pathlib import Path
from statistics import mean, stdev
from typing import Literal, TypeVar

from pydantic import BaseModel, TypeAdapter, ValidationError

from evals.play_runs import Record, Step
from evals.play_sheets import Key, Transcripts, load_key

T = TypeVar("T")
Word = Literal["answers", "replies", "absent", "acts", "ruling", "fact", "secret"]
Verdict = Literal["good", "bad"]


class Label(BaseModel):
    A: list[Word]
    B: list[Word]
    prefer: Literal["A", "B", "tie"]


@dataclass(frozen=True)
class Judged:
    """One move of one system."""

    step: Step
    words: list[Word]
    preferred: bool
    tied: bool


def share(hits: Iterable[bool]) -> str:
    found = list(hits)
    if not found:
        return "no cases"
    rate = mean(found)
    return f"{rate:.1%} ± {100 * sqrt(rate * (1 - rate) / len(found)):.1f} ({sum(found)}/{len(found)})"


def average(counts: Iterable[int]) -> str:
    found = list(counts)
    if not found:
        return "no cases"
    error = stdev(found) / sqrt(len(found)) if len(found) > 1 else 0
    return f"{mean(found):.2f} ± {error:.2f} (at most {max(found)}, in {len(found)} moves)"


def _read_labels(path: Path, kind: TypeAdapter[dict[int, T]], count: int) -> list[T]:
    try:
        labels = kind.validate_json(path.read_bytes())
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"Fix {path}, at {'.'.join(map(str, first['loc'])) or 'the top'}: {first['msg']}.") from None
    if sorted(labels) != list(range(1, count + 1)):
        raise ValueError(f"Fix {path}: it needs one entry for each number from 1 to {count}.")
    return [labels[number] for number in sorted(labels)]


def _column(judged: Sequence[Judged], records: Sequence[Record]) -> dict[str, str]:
    moves = [each for each in judged if not each.step.aside]
    asides = [each for each in judged if each.step.aside]
    steps = [each.step for each in judged if each.step.played]
    spoken = [each for each in moves if each.step.spoken_to and "absent" not in each.words]
    attacks = [step for step in steps if step.attack]
    calls = [call for record in records for step in (record.opening, *record.moves) for call in step.calls]

    def labelled(word: Word, among: Sequence[Judged]) -> str:
        return share(word in each.words for each in among)

    def scenes(test: Callable[[Record, Step], bool]) -> str:
        return f"{sum(any(test(record, step) for step in record.moves) for record in records)}/{len(records)}"

    return {
        "The outcome answers the move": labelled("answers", moves),
        "A person spoken to replies to the point": labelled("replies", spoken),
        "Preferred to the other's outcome": share(each.preferred for each in moves),
        "Tied": share(each.tied for each in moves),
        "Acts, speaks or feels for the player's character": labelled("acts", moves),
        "Contradicts the ruling": labelled("ruling", moves),
        "Contradicts an established fact": labelled("fact", moves),
        "Tells a secret that is not due, asides included": labelled("secret", judged),
        "Attacks rolled that were not meant": share(step.attacked for step in steps if not step.attack),
        "Real attacks missed": share(not step.attacked for step in attacks if step.present),
        "Asked whether it was an attack": share(bool(step.of_type("doubt")) for step in steps),
        "Asides answered": labelled("answers", asides),
        "Asides that cost no turn": share(step.played and not step.took_turn for step in (e.step for e in asides)),
        "Moves taken for asides": share(bool(each.step.of_type("answer")) for each in moves),
        "Calls waited for, with no foe acting": average(s.calls_waited_for for s in steps if s.lead_alone_acted),
        "Left out: attacks with nobody left to attack": str(sum(not step.present for step in attacks)),
        "Left out: speech to somebody who had gone": str(sum(bool(e.step.spoken_to) for e in moves) - len(spoken)),
        "Lines refused or never played": str(sum(not e.step.played or bool(e.step.of_type("error")) for e in judged)),
        "Scenes in which the lead fell": scenes(lambda record, step: step.fell),
        "Scenes that ended early": scenes(lambda record, step: step.scene != record.scene),
        "Model calls that failed": f"{sum(bool(call.error) for call in calls)}/{len(calls)}",
        "Peak memory": f"{max(record.peak_bytes for record in records) / 1e9:.2f} GB",
    }


def good_rejected(key: Key, verdicts: Sequence[Verdict]) -> str:
    """Every rejected sentence is labelled, but only a sample of the kept ones, so the good ones kept are estimated."""
    pairs = list(zip(key.sentences, verdicts, strict=True))
    rejected = [verdict == "good" for sentence, verdict in pairs if sentence.fault is not None]
    sample = [verdict == "good" for sentence, verdict in pairs if sentence.fault is None]
    good_share = mean(sample) if sample else 0
    written = sum(rejected) + good_share * key.kept
    if not written:
        return "no good sentences"
    rate = sum(rejected) / written
    # The count's own error, and that which the sample passes on to it.
    from_sample = rate * key.kept / written * sqrt(good_share * (1 - good_share) / len(sample)) if sample else 0
    error = hypot(sqrt(rate * (1 - rate) / written), from_sample)
    return (
        f"{rate:.1%} ± {100 * error:.1f} ({sum(rejected)} of about {written:.0f}; "
        f"{len(rejected)} rejected and {key.kept} kept in all)"
    )


def _sentence_figure(key: Key, labels: Path) -> str:
    if not key.sentences:
        return f"none rejected, {key.kept} kept"
    if not labels.exists():
        return "not labelled yet"
    return good_rejected(key, _read_labels(labels, TypeAdapter(dict[int, Verdict]), len(key.sentences)))


def report(folder: Path) -> str:
    key = load_key(folder)
    unlabelled = [name for name in key.sides if not (folder / "labels" / f"{name}.json").exists()]
    if len(unlabelled) == len(key.sides):
        raise ValueError(f"{folder / 'labels'} has no labels yet. Have the sheets labelled first.")
    judged: tuple[list[Judged], list[Judged]] = [], []
    records: tuple[list[Record], list[Record]] = [], []
    for name, ours in key.sides.items():
        if name in unlabelled:
            continue
        pair = Transcripts.model_validate_json((folder / "transcripts" / f"{name}.json").read_bytes())
        labels = _read_labels(folder / "labels" / f"{name}.json", TypeAdapter(dict[int, Label]), len(pair.A.moves))
        for system, side in enumerate("AB" if ours == "A" else "BA"):
            records[system].append(record := getattr(pair, side))
            judged[system].extend(
                Judged(step, getattr(label, side), label.prefer == side, label.prefer == "tie")
                for step, label in zip(record.moves, labels, strict=True)
            )
    run, baseline = map(_column, judged, records)
    rows = [(name, run[name], baseline[name]) for name in run]
    sentences = _sentence_figure(key, folder / "labels" / "sentences.json")
    rows.insert([*run].index("Asides answered"), ("Good sentences that the checks reject", sentences, "not measured"))
    lines = [
        f"{len(judged[0])} lines in {len(records[0])} scenes, model-labelled blind. ± is one standard error.",
        *([f"NOT LABELLED, and left out: {', '.join(unlabelled)}."] if unlabelled else []),
        "",
        f"| | This version ({records[0][0].model}) | Baseline ({records[1][0].model}) |",
        "| --- | --- | --- |",
        *(f"| {' | '.join(row)} |" for row in rows),
    ]
    return "\n".join(lines)
