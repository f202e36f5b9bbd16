"""What is known about a recording before it is heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Listening:
    names: Sequence[str] = ()  # to listen for, the most important first
    language: str = "en"
    speakers: int | None = None  # how many people share the microphone
    voices: Mapping[str, Path] = field(default_factory=dict)  # a short recording of each of them
