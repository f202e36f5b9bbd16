"""`python -m evals NAME [OPTIONS]` runs `main(argv)` of the module evals/NAME.py."""

import sys
from importlib import import_module
from pathlib import Path


def names() -> list[str]:
    # Read, not imported: an eval may load heavy libraries.
    sources = sorted(Path(__file__).parent.glob("[!_]*.py"))
    return [source.stem for source in sources if "\ndef main(" in source.read_text(encoding="utf-8")]


def main(argv: list[str]) -> int:
    if not argv or argv[0] not in names():
        print(f"Run python -m evals NAME [--help], where NAME is one of: {', '.join(names())}.", file=sys.stderr)
        return 0 if argv[:1] in (["-h"], ["--help"]) else 2
    return import_module(f"evals.{argv[0]}").main(argv[1:]) or 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
