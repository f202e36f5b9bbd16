"""Printing to the terminal, for people or as JSON. Every string is shown as text, never as markup."""

import json
import sys
import time
from collections.abc import Iterable
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.text import Text

from assistant import CuecardError, Happening
from assistant.cli.remedies import WORDING
from assistant.host.types import PROSE, Price, Step

WIDTH = 100
_STYLES = {
    "reading": "cyan", "recalled": "magenta", "touched": "magenta", "notice": "yellow", "continuity": "yellow",
    "oracle": "magenta", "previously": "italic", "opening": "italic", "description": "bold",
    "answer": "green", "doubt": "bold cyan",
}  # fmt: skip
_LABELS = {
    "reading": "Read as  ",
    "recalled": "Recalled  ",
    "touched": "Card  ",
    "continuity": "Continuity  ",
    "oracle": "Oracle  ",
}


def price_tag(price: Price) -> str:
    return ", ".join(f"{amount} {pool.removesuffix('s') if amount == 1 else pool}" for pool, amount in price.items())


class Screen:
    def __init__(self, as_json: bool = False) -> None:
        self.as_json = as_json
        self.out = Console(markup=False, highlight=False, emoji=False, soft_wrap=not sys.stdout.isatty())
        self.out.width = min(self.out.width, WIDTH)
        self._err = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
        self._bar: Progress | None = None
        self._label = ""
        self._tenth = -1
        self._first: tuple[float, float] | None = None
        self._streamed = False

    def json(self, data: Any) -> None:
        print(json.dumps(data), flush=True)

    def say(self, text: str, style: str = "") -> None:
        self.end_progress()
        if self.as_json:
            self.json({"type": "notice", "text": text})
        else:
            self.out.print(Text(text, style))

    def error(self, error: CuecardError) -> None:
        self.end_progress()
        self._err.print(Text(" ".join(error.worded(WORDING).split()), "red"))

    def show(self, happening: Happening, typed: str = "") -> None:
        """`typed` is prose that is already on the screen."""
        self.end_progress()
        if self.as_json:
            if happening.type != "sentence":
                self.json(happening.model_dump(exclude_defaults=True))
        elif happening.type == "sentence":
            self._streamed = True
            self.out.print(Text(happening.text))
        elif happening.type in PROSE:
            if not self._streamed and happening.text != typed.strip():
                self.out.print(Text(happening.text, _STYLES.get(happening.type, "")))
            self._streamed = False
        else:
            line = f"  {_LABELS.get(happening.type, '')}{happening.text}"
            self.out.print(Text(line, _STYLES.get(happening.type, "dim")))

    def show_all(self, happenings: Iterable[Happening]) -> None:
        for each in happenings:
            self.show(each)

    def progress(self, step: Step) -> None:
        """Progress goes to standard error: a bar on a terminal, and otherwise a line for every tenth."""
        if step.label != self._label:
            self.end_progress()
            self._label = step.label
        if not step.total:
            self._err.print(Text(step.label, "dim"))
        elif self._err.is_terminal:
            if self._bar is None:
                label = TextColumn("{task.description}", markup=False)
                columns = label, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
                # A transcription advances in bursts, so its pace is taken over minutes.
                self._bar = Progress(
                    *columns, console=self._err, transient=True, redirect_stdout=False, speed_estimate_period=600
                )
                self._bar.start()
                self._bar.add_task(step.label)
            self._bar.update(self._bar.task_ids[0], completed=step.done, total=step.total)
        elif (tenth := int(10 * step.done / step.total)) > self._tenth:
            self._tenth = tenth
            self._err.print(Text(f"{step.label}: {10 * tenth}%{self._time_left(step, step.total)}"))

    def _time_left(self, step: Step, total: float) -> str:
        """At the pace since this work's first line, which after a resume is not at 0%."""
        began, done = self._first = self._first or (time.monotonic(), step.done)
        left = (time.monotonic() - began) * (total - step.done) / (step.done - done) if step.done > done else 0
        return f", about {left / 60:.0f} min left" if left > 90 else f", about {left:.0f} s left" if left > 5 else ""

    def end_progress(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._label, self._tenth, self._first = None, "", -1, None
