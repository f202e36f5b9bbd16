"""What a saved recap says that counts as true, for questions and sequels to build on."""

from typing import NamedTuple

from assistant.recap.making import recap_as_saved
from assistant.recap.material import Material
from memory.story_file import StoryFile


class Cited(NamedTuple):
    text: str
    source: str
    lines: tuple[int, ...]  # their numbers in `source`


class Established(NamedTuple):
    sentences: list[Cited]
    threads: list[Cited]  # still open at the end of this source. They may have begun in an earlier one


def established(file: StoryFile, source: str, seat: str) -> Established:
    """Empty if no recap is saved for what this seat may see. It starts no model, and writes nothing."""
    material = Material(file, source, seat)
    recap = recap_as_saved(material) if material.lines else None
    if recap is None:
        return Established([], [])
    return Established([Cited(each.text, source, each.lines) for scene in recap.scenes for each in scene.summary], [])
