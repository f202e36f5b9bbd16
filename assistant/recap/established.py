"""What a saved recap says that counts as true, for questions and sequels to build on."""

from typing import NamedTuple

from assistant.recap.making import quick_recap, recap_as_saved
from assistant.recap.material import Material
from memory.story_file import StoryFile
from memory.words import PLAY


class Cited(NamedTuple):
    text: str
    source: str
    lines: tuple[int, ...]  # their numbers in `source`


class Established(NamedTuple):
    sentences: list[Cited]
    threads: list[Cited]  # still open at the end of this source. They may have begun in an earlier one


def established(file: StoryFile, source: str, seat: str) -> Established:
    """Empty if a session has no saved recap of what this seat may see. It starts no model, and writes nothing."""
    material = Material(file, source, seat)
    recap = recap_as_saved(material) if material.lines else None
    recap = quick_recap(material) if recap is None and source == PLAY else recap
    if recap is None:
        return Established([], [])
    return Established(
        [Cited(each.text, source, each.lines) for scene in recap.scenes for each in scene.summary],
        [Cited(each.text, each.source, each.lines) for each in recap.threads],
    )
