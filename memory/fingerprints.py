"""How a line stood in its file, kept without its words, so that it is recognised after an edit or a strike."""

import hashlib
import math
import re
import struct
from functools import lru_cache
from typing import NamedTuple, Self

from memory.words import plain

_BITS = 128
_LANE = 32  # the bits of one counter, when all the counters are added up as one integer
_FORM = re.compile(r"([0-9a-f]{8}) ([0-9a-f]{16}) ([0-9a-f]{32}) ([01])")


class Fingerprint(NamedTuple):
    speaker: str  # a hash
    text: str  # a hash
    simhash: int  # of the text. Similar texts share most of its bits
    secret: bool  # whether the file marked the line as the Director's

    @classmethod
    def of(cls, speaker: str, text: str, secret: bool = False) -> Self:
        return cls(speaker_hash(speaker), text_hash(text), _simhash(text), secret)

    @classmethod
    def read(cls, digest: str | None) -> Self | None:
        found = _FORM.fullmatch(digest or "")
        return cls(found[1], found[2], int(found[3], 16), found[4] == "1") if found else None

    @property
    def digest(self) -> str:
        """As the `lines` table holds it."""
        return f"{self.speaker} {self.text} {self.simhash:032x} {self.secret:d}"

    def likeness(self, other: "Fingerprint") -> float:
        """About 1 for the same words, and about 0 for unrelated ones."""
        return math.cos(math.pi * (self.simhash ^ other.simhash).bit_count() / _BITS)


def text_hash(text: str) -> str:
    return hashlib.sha256(plain(text).encode()).hexdigest()[:16]


def speaker_hash(speaker: str) -> str:
    return text_hash(speaker)[:8]


def _simhash(text: str) -> int:
    counted = [_votes(word) for word in set(re.findall(r"\w+", text.casefold()) or text.split())]
    half = sum(count for count, _ in counted) / 2
    lanes = struct.unpack(f"<{_BITS}I", sum(votes for _, votes in counted).to_bytes(_BITS * _LANE // 8, "little"))
    return int("".join(["1" if lane > half else "0" for lane in lanes]), 2)


@lru_cache(maxsize=20_000)
def _votes(word: str) -> tuple[int, int]:
    """How many runs of three characters a word has, and how many of them vote for each bit."""
    padded = f" {word} "
    return len(word), sum(_vote(padded[at : at + 3]) for at in range(len(word)))


@lru_cache(maxsize=20_000)
def _vote(run: str) -> int:
    bits = int.from_bytes(hashlib.sha256(run.encode(errors="replace")).digest())
    return sum((bits >> bit & 1) << (bit * _LANE) for bit in range(_BITS))
