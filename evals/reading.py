"""How typed moves are read: by the classifier, by the classifier with the model, and by the model's label alone."""

import argparse
import statistics
import time
import tomllib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from assistant import CuecardError, Models
from assistant.narrator.classifier import classify_move, model_odds, warm_up
from assistant.narrator.reading import ASIDES, ATTACKS, Kind, Person, Reading
from assistant.toml_files import find_treatment
from evals import RUNS
from prompts.treatment import CastMember

CASES = Path(__file__).parent / "cases"

_KIND_OF_LABEL: dict[str, Kind] = {"attack": "attack", "speech": "talk", "action": "other", "meta": "ask_rules"}


class Move(BaseModel):
    """Labelled with the `kinds` that would be right, or else only as an `attack` or an `aside`."""

    text: str
    kinds: list[Kind] = []
    attack: bool = False
    aside: bool = False
    spoken_to: str = ""


@dataclass(frozen=True)
class Case:
    move: Move
    actor: str
    people: list[Person]

    @property
    def attack(self) -> bool:
        return self.move.attack or any(kind in ATTACKS for kind in self.move.kinds)

    @property
    def aside(self) -> bool:
        return self.move.aside or any(kind in ASIDES for kind in self.move.kinds)


def load(path: Path) -> Iterator[Case]:
    for scene in tomllib.loads(path.read_text(encoding="utf-8"))["scene"]:
        plan = find_treatment(scene["treatment"], None)
        people = [_person(member) for name in plan.scenes[scene["scene"] - 1].cast if (member := plan.member(name))]
        for move in scene["moves"]:
            yield Case(Move.model_validate(move), plan.leads[scene["lead"] - 1].name, people)


def _person(member: CastMember) -> Person:
    about = ", ".join([*member.traits, *member.gear])
    return Person(member.name, member.name, member.pronoun, member.count > 1, about, True, member.peaceful)


def marks(case: Case, reading: Reading) -> dict[str, bool | None]:
    """Whether each fault happened, or None where it could not. A doubtful line is put to the player."""
    sure, attack, aside = not reading.doubtful, reading.kind in ATTACKS, reading.kind in ASIDES
    return {
        "attacks not meant": sure and attack and not case.attack,
        "attacks missed": sure and not attack if case.attack else None,
        "moves taken for asides": sure and aside and not case.aside,
        "asides missed": sure and not aside if case.aside else None,
        "player asked": reading.doubtful,
        "wrong kind": reading.kind not in case.move.kinds if case.move.kinds else None,
        "wrong listener": reading.target != case.move.spoken_to if case.move.spoken_to else None,
    }


def report(name: str, read: Callable[[Case], Reading], cases: Sequence[Case], faults: int | None = None) -> list[str]:
    """Print a reader's first few `faults`, or all of them. Returns a line for each move that had one."""
    rows, seconds, misread = [], [], []
    for case in cases:
        began = time.perf_counter()
        reading = read(case)
        seconds.append(time.perf_counter() - began)
        rows.append(dict(list(marks(case, reading).items())[:faults]))
        if found := [fault for fault, happened in rows[-1].items() if happened]:
            misread.append(f"{name}: {', '.join(found)}: {reading.kind}: {case.move.text}\n")
    print(f"{name}: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")
    for fault in rows[0]:
        if counted := [bool(row[fault]) for row in rows if row[fault] is not None]:
            print(f"  {fault}: {sum(counted)}/{len(counted)}", flush=True)
    return misread


def compare(cases: Sequence[Case], models: Models) -> list[str]:
    embedder, chat = models.embedder, models.chat
    warm_up(embedder, chat)
    misread = report("classifier", lambda c: classify_move(c.move.text, c.actor, c.people, embedder, None), cases)
    if chat is None:
        return misread

    def label_alone(case: Case) -> Reading:
        odds = model_odds(case.move.text, chat)
        return Reading(_KIND_OF_LABEL[max(odds, key=odds.__getitem__)])

    misread += report("with the model", lambda c: classify_move(c.move.text, c.actor, c.people, embedder, chat), cases)
    # Its four labels say only whether a line is an attack or an aside.
    return misread + report("the model's label alone", label_alone, cases, faults=4)


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals reading", description=__doc__)
    parser.add_argument("--cases", type=Path, default=CASES / "moves.toml", help="a file of labelled scenes")
    parser.add_argument("--model", default="builtin", help="with none, only the classifier is measured")
    options = parser.parse_args(argv)
    try:
        cases = list(load(options.cases))
        with Models(options.model) as models:
            misread = compare(cases, models)
    except (CuecardError, OSError, ValueError) as error:
        parser.error(str(error))
    RUNS.mkdir(exist_ok=True)
    (RUNS / "misread.txt").write_text("".join(misread), encoding="utf-8")
    print(f"The labels are model-labelled. Misread moves are in {RUNS / 'misread.txt'}.")
