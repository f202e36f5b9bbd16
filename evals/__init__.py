"""Measures of quality and speed. Each module with a `main(argv)` is one, and keeps its raw output under RUNS."""

from pathlib import Path

RUNS = Path(__file__).parent / "runs"
