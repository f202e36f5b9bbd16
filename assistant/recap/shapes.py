"""What a recap is made of."""

from typing import Literal

from rules_core.frozen import Frozen


class Sentence(Frozen):
    """`form` says whose words these are.

    "narration" is the Director's, trimmed, and "quote" is attributed to its speaker. "told" is put into the third
    person, "logged" is from the story's own log, "written" is a capable model's, and "edited" is a person's.
    """

    text: str
    lines: tuple[int, ...]
    form: Literal["narration", "quote", "told", "logged", "written", "edited"]
    start: float | None = None  # seconds into the recording
    part: int = 0  # tells apart the sentences that start in one line
    pinned: bool = False
    place: int | None = None  # the number of its first line, if that has been struck and is no longer in `lines`

    @property
    def anchor(self) -> tuple[int, int]:
        return self.place or next(iter(self.lines), 0), self.part


class Scene(Frozen):
    title: str
    first_line: int
    last_line: int
    start: float | None = None
    present: tuple[str, ...] = ()
    introduced: tuple[str, ...] = ()
    summary: tuple[Sentence, ...] = ()

    @property
    def is_written(self) -> bool:
        return any(each.form == "written" for each in self.summary)


class HeardRoll(Frozen):
    who: str
    check: str
    total: int
    lines: tuple[int, ...]


class Recap(Frozen):
    """`kind` is "written" if a capable model wrote every scene, "selected" if it wrote none, and otherwise "mixed"."""

    source: str
    kind: Literal["selected", "written", "mixed"]
    scenes: tuple[Scene, ...]
    rolls: tuple[HeardRoll, ...] = ()  # for review only: they change nothing
    proposed_cards: tuple[str, ...] = ()
