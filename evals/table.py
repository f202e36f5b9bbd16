"""The web table on the real models: a spoken line, live listening, and play beside a transcription, with its memory."""

import argparse
from importlib import import_module
from pathlib import Path

PARTS = ("say", "listening", "load")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals table", description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"), help="holds librispeech/")
    parser.add_argument("--only", choices=PARTS, action="append", help="run this part; may be repeated")
    options = parser.parse_args(argv)
    if not (options.data / "librispeech" / "transcripts.tsv").exists():
        parser.error(f"{options.data} has no librispeech/transcripts.tsv. Give the data folder as --data.")
    for part in options.only or PARTS:
        print(f"\n## {part.capitalize()}\n", flush=True)
        import_module(f"evals.table_{part}").report(options.data)
