"""How long a player waits, on this checkout and on a release. Each run starts its own server, with nothing cached."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from evals import play_runs
from evals.play_runs import Case, Line, Record, Step

# The keeper is peaceful, so talk alone never ends the scene.
TALK = (
    Line(text="I ask Osric how long he has kept the light."),
    Line(text="I look over the great lens for any sign of damage."),
    Line(text='"Who is the second plate for?" I ask him.'),
    Line(text="I open the gallery door and look down at the rocks."),
    Line(text='"I only want to help you, Osric. What are you afraid of?"'),
)
ATTACK = Line(text="I punch Osric in the jaw.", attack=True)
UNCACHED_MOVES = (3, 5)
# Each is five exchanges, so both hold the same five lines.
AROUND_5TH, AROUND_60TH = slice(2, 7), slice(57, 62)


def _play(
    lines: Iterable[Line], model: str, python: Path | None = None, *, settle: bool = True, uncached: Sequence[int] = ()
) -> Record:
    case = Case(id="speed", seed=1, treatment="low-water", scene=2, lead=1, moves=list(lines))
    with tempfile.TemporaryDirectory() as folder:
        play_runs.run([case], Path(folder), model, python, settle=settle, uncached=uncached)
        return play_runs.load_run(Path(folder))[case.id]


def to_sentence(step: Step) -> float | None:
    return next((each.seconds for each in step.of_type("sentence", "outcome", "answer")), None)


def to_reading(step: Step) -> float | None:
    return next((each.seconds for each in step.of_type("reading")), None)


def to_dice(step: Step) -> float | None:
    return next((each.seconds for each in step.happenings if each.dice and step.attacked), None)


def _median(steps: Iterable[Step], wait: Callable[[Step], float | None] = to_sentence) -> float | None:
    waits = [seconds for step in steps if (seconds := wait(step)) is not None]
    return median(waits) if waits else None


def _row(name: str, first: float | None, second: float | None, target: str = "") -> str:
    cells = ["none" if seconds is None else f"{seconds:.2f} s" for seconds in (first, second)]
    ratio = f"{first / second:.2f}" if first and second else ""
    return f"| {' | '.join((name, *cells, ratio, target))} |"


def report(model: str, python: Path, *, long: bool) -> str:
    released = _play([*TALK, ATTACK], model, python)
    settled = _play([*TALK, ATTACK], model, uncached=UNCACHED_MOVES)
    hurried = _play(TALK, model, settle=False)
    new, old, warm = settled.moves, released.moves, slice(1, len(TALK))
    resent = [step for step in new if step.seconds_uncached is not None]
    uncached = _median(resent, lambda step: step.seconds_uncached)
    rows = [
        _row("Reading: this version, the release", _median(new, to_reading), _median(old, to_reading), "1.5 s"),
        _row("Dice: this version, the release", _median(new, to_dice), _median(old, to_dice), "1.5 s"),
        _row("First sentence: this version, the release", _median(new[1:]), _median(old[1:]), "at most 3"),
        _row("First turn's first sentence: this version, the release", _median(new[:1]), _median(old[:1])),
        _row("First turn's first sentence: typed at once, after a wait", _median(hurried.moves[:1]), _median(new[:1])),
        _row("First sentence: uncached, cached", uncached, _median(resent), "at least 4"),
        _row(
            "First sentence: during background work, after it",
            _median(hurried.moves[warm]),
            _median(new[warm]),
            "at most 1.2",
        ),
    ]
    records = [settled, hurried]
    if long:
        records.append(scene := _play(islice(cycle(TALK), AROUND_60TH.stop), model))
        if scene.moves[-1].scene != scene.scene:
            rows.append("| The long scene ended before its 60th exchange | | | | |")
        else:
            late, early = _median(scene.moves[AROUND_60TH]), _median(scene.moves[AROUND_5TH])
            rows.append(_row("First sentence: 60th exchange, 5th", late, early, "about 1"))
    failed = sum(bool(call.error) for each in (released, *records) for step in each.moves for call in step.calls)
    return "\n".join(
        [
            "| Median wait | First | Second | Ratio | Target |",
            "| --- | --- | --- | --- | --- |",
            *rows,
            "",
            f"Peak memory: {max(each.peak_bytes for each in records) / 1e9:.2f} GB, "
            f"and {released.peak_bytes / 1e9:.2f} GB for the release. Model calls that failed: {failed}.",
        ]
    )
