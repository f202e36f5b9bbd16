"""Marker words, each used once, and a record of which must be secret or gone that is kept apart from the story."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import product

_MARKER = re.compile(r"zq[a-z]{4}x")


def markers_in(value: object) -> set[str]:
    return set(_MARKER.findall(str(value).lower()))


class Ledger:
    """A marker that rewords another has the same root, and is secret for the same reasons.

    A reason is "source", "line", "card" or "fact": what was hidden.
    """

    def __init__(self) -> None:
        self._unused = ("zq" + "".join(letters) + "x" for letters in product("aeiou", "bdgklmnprt", "aeiou", "bdgklm"))
        self.roots: dict[str, str] = {}
        self.made_in: dict[str, int] = {}  # the step
        self.on_cards: set[str] = set()  # those that were typed on a card
        self.card_names: set[str] = set()  # of cards that a person took up, which outlive their lines
        self.wordings: dict[int, set[str]] = defaultdict(set)  # all that each line has held, by its id
        self.in_source: dict[str, set[str]] = defaultdict(set)  # and each session or notes, with speakers
        self.gone: set[str] = set()
        self._hidden: set[tuple[str, str]] = set()  # a root and a reason
        self._never_shown: set[tuple[str, str]] = set()
        self._revealed: set[str] = set()  # roots of lines that a person revealed through a card
        self.step = 0

    def new(self, *reasons: str, rewords: Iterable[str] = ()) -> str:
        marker = next(self._unused)
        self.roots[marker] = self.roots[min(rewords)] if rewords else marker
        self.made_in[marker] = self.step
        self.hide_from_the_start([marker], *reasons)
        return marker

    def hide_from_the_start(self, markers: Iterable[str], *reasons: str) -> None:
        pairs = {pair for reason in reasons for pair in self._pairs(markers, reason)}
        self._hidden |= pairs
        self._never_shown |= pairs

    def hide(self, markers: Iterable[str], reason: str) -> None:
        self._hidden |= self._pairs(markers, reason)

    def share(self, markers: set[str], reason: str) -> None:
        self._hidden -= self._pairs(markers, reason)
        self._never_shown -= self._pairs(markers, reason)
        if reason in ("card", "fact"):
            self._revealed |= {self.roots[marker] for marker in markers - self.on_cards}

    def allow_undoing(self) -> None:
        """Undo may take back any hiding, but it cannot show what was secret from the start."""
        self._hidden = set(self._never_shown)

    def with_rewordings(self, markers: Iterable[str]) -> set[str]:
        roots = {self.roots[marker] for marker in markers}
        return {marker for marker, root in self.roots.items() if root in roots}

    @property
    def secret(self) -> set[str]:
        return self.with_rewordings({root for root, _ in self._hidden} - self._revealed)

    def _pairs(self, markers: Iterable[str], reason: str) -> set[tuple[str, str]]:
        return {(self.roots[marker], reason) for marker in markers}
