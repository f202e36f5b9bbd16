"""The story's memory: recall beside plain Chroma, speed at scale, and facts from long ago."""

import argparse
from pathlib import Path

from assistant import Models
from evals import memory_recall, memory_scale, planted
from rules_core.errors import CuecardError

PARTS = ("recall", "scale", "planted")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals memory", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds crd3/ and locomo/")
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may be repeated")
    options = parser.parse_args(argv)
    parts = [part for part in PARTS if part in (options.only or PARTS)]
    for name in ("crd3", "locomo") if parts != ["planted"] else ():
        if len(list((options.data / name).glob("*.labels.json"))) <= memory_recall.TUNING_FILES:
            parser.error(f"{options.data / name} needs at least three labelled files. Give their parent as --data.")
    try:
        with Models("builtin") as models:  # fetches the embedder; the chat model is never started
            assert models.embedder is not None
            embedder = memory_recall.Remembering(models.embedder)
            reports = {
                "recall": lambda data: memory_recall.report(data, embedder),
                "scale": lambda data: memory_scale.report(data, embedder),
                "planted": planted.report,
            }
            for part in parts:
                print(f"\n## {part.capitalize()}\n", flush=True)
                with embedder.between_runs():
                    reports[part](options.data)
    except CuecardError as error:
        parser.error(str(error))
