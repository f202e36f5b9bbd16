"""Stories that are being reviewed before they begin. A shell that cannot wait for a call asks how each is going."""

import shutil
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

from assistant.editing import sequels
from assistant.host import uploads
from assistant.host.host import Host
from assistant.host.seats import OWNER, Seat
from assistant.play import setup
from assistant.play.prep.drafts import Draft, Part
from assistant.progress import Step
from prompts.treatment import Rating
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen

__all__ = ["Draft", "Part"]

_MOST_HELD = 8


class DraftStatus(Frozen):
    parts: list[Part]
    summary: str
    step: Step | None
    notices: list[str]


@dataclass
class _Held:
    draft: Draft
    uploads: Path | None
    step: Step | None = None
    notices: list[str] = field(default_factory=list)
    discarded: threading.Event = field(default_factory=threading.Event)
    working: threading.Lock = field(default_factory=threading.Lock)

    def report(self, step: Step) -> None:
        if self.discarded.is_set():
            raise CuecardError("That draft was closed.")
        if step.total is None and step.label.endswith("."):
            self.notices.append(step.label)
        else:
            self.step = step


_HELD: WeakKeyDictionary[Host, OrderedDict[str, _Held]] = WeakKeyDictionary()


def new(
    host: Host,
    treatment: str | None,
    premise: str | None,
    rating: Rating | None,
    excluded: Sequence[str] = (),
    lead: str | None = None,
) -> Draft | None:
    """Not yet written. None for a treatment that is whole already."""
    return setup.new_draft(host.models, treatment, premise, rating, excluded, lead)


def new_sequel(seat: Seat, premise: str | None) -> Draft:
    return sequels.new_draft(seat.context, premise)


def create_sequel(host: Host, seat: Seat, name: str, draft: Draft) -> Seat:
    draft.treatment()  # The wait for a model must not hold up the earlier story.
    with seat.open.lock():
        seat.story.sequel(name, draft, host.models).close()
    return host.seat(name, OWNER)


def from_uploads(host: Host, key: str, batch: str) -> DraftStatus:
    """Notes that a shell has been sent."""
    draft = new(host, str(uploads.whole_batch(batch)), None, None)
    if draft is None:
        shutil.rmtree(uploads.batch_folder(batch), ignore_errors=True)
        raise CuecardError("Notes are Markdown, text or Word files. Choose those, or a folder of them.")
    return hold(host, key, draft, uploads.batch_folder(batch))


def hold(host: Host, key: str, draft: Draft, folder: Path | None = None) -> DraftStatus:
    """Keep a draft under a key of the caller's, and write it. Its `folder` of uploads is erased along with it."""
    discard(host, key)
    held = _HELD.setdefault(host, OrderedDict())
    held[key] = _Held(draft, folder)
    draft.progress = held[key].report
    while len(held) > _MOST_HELD:
        discard(host, next(iter(held)))
    try:
        return change(host, key, lambda each: each.write())
    except CuecardError:
        discard(host, key)
        raise


def status(host: Host, key: str) -> DraftStatus:
    held = _find(host, key)
    return DraftStatus(parts=held.draft.parts(), summary=held.draft.summary(), step=held.step, notices=held.notices)


def change(host: Host, key: str, make: Callable[[Draft], None]) -> DraftStatus:
    with in_use(host, key) as draft:
        make(draft)
    return status(host, key)


@contextmanager
def in_use(host: Host, key: str) -> Iterator[Draft]:
    held = _find(host, key)
    with held.working:
        held.notices = []
        try:
            yield held.draft
        finally:
            held.step = None


@contextmanager
def used_up(host: Host, key: str) -> Iterator[Draft]:
    """It is still there to try again with, if the story cannot be made."""
    with in_use(host, key) as draft:
        yield draft
    discard(host, key)


def discard(host: Host, key: str) -> None:
    """If it is being written, that stops at the next step."""
    if held := _HELD.get(host, OrderedDict()).pop(key, None):
        held.discarded.set()
        if held.uploads:
            shutil.rmtree(held.uploads, ignore_errors=True)


def _find(host: Host, key: str) -> _Held:
    if (held := _HELD.get(host, OrderedDict()).get(key)) is None:
        raise CuecardError("That draft is no longer open. Start it again.")
    return held
