"""What a recap is made of."""

from typing import Literal

from rules_core.frozen import Frozen

Section = Literal["scene", "digest", "thread"]


class Sentence(Frozen):
    """`form` says whose words these are.

    "quote" is the table's, with its speaker named, and "logged" is from the story's own log. "written" is a capable
    model's. "edited" is a person's, or a draft that a person kept. Version 0.1 also saved "narration" and "told".
    """

    text: str
    lines: tuple[int, ...]
    form: Literal["narration", "quote", "told", "logged", "written", "edited"]
    start: float | None = None  # seconds into the recording
    part: int = 0  # tells apart the sentences that start in one line
    size: int = 1  # how many spoken sentences it quotes
    pinned: bool = False
    place: int | None = None  # the number of its first line, if that has been struck and is no longer in `lines`
    section: Section = "scene"
    rank: int = 0  # by importance. The first is 0
    in_digest: bool = False
    opens_thread: bool = False
    draft: str | None = None  # a small model's wording. It is not known to be true until a person keeps it
    draft_lines: tuple[int, ...] = ()  # all that the draft was written from

    @property
    def anchor(self) -> tuple[int, int, Section]:
        return self.place or next(iter(self.lines), 0), self.part, self.section


class Thread(Sentence):
    """A promise, debt or mystery that is not yet resolved. Its lines are in `source`, where it began."""

    source: str


class Scene(Frozen):
    title: str
    first_line: int
    last_line: int
    start: float | None = None
    present: tuple[str, ...] = ()
    introduced: tuple[str, ...] = ()
    summary: tuple[Sentence, ...] = ()
    titled_by_model: bool = False

    @property
    def is_written(self) -> bool:
        return any(each.form == "written" for each in self.summary)


class Closing(Frozen):
    """A session's `lines` resolved a thread, which is known by the id of its first line and its part."""

    line_id: int
    part: int
    lines: tuple[int, ...]


class Draft(Frozen):
    """A recap before people's revisions. `digest` and `threads` hold only sentences that are in no scene."""

    scenes: tuple[Scene, ...] = ()
    digest: tuple[Sentence, ...] = ()
    threads: tuple[Sentence, ...] = ()
    runners_up: tuple[Sentence, ...] = ()
    closes: tuple[Closing, ...] = ()
    unfinished: bool = False

    @property
    def sentences(self) -> list[Sentence]:
        """Those of its scenes."""
        return [each for scene in self.scenes for each in scene.summary]


class Chapter(Frozen):
    """One session in a few sentences."""

    source: str
    summary: tuple[Sentence, ...]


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
    digest: tuple[Sentence, ...] = ()
    threads: tuple[Thread, ...] = ()  # open at the end of this session
    resolved: tuple[Thread, ...] = ()  # in this session
    story_so_far: tuple[Chapter, ...] = ()  # up to the end of this session
    runners_up: tuple[Sentence, ...] = ()  # moments that are not in the digest, the likeliest first
    unfinished: bool = False  # a first version, which a model has yet to improve
    rolls: tuple[HeardRoll, ...] = ()  # for review only: they change nothing
    proposed_cards: tuple[str, ...] = ()
