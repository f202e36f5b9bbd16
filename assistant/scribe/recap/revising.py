"""People's pins, edits and strikes, which are laid over every draft."""

from collections.abc import Sequence

from assistant.scribe.recap.shapes import Scene, Sentence
from memory import recaps
from memory.story_file import StoryFile
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_PROSE, Frozen


class Revision(Frozen):
    sentence: Sentence
    line_ids: tuple[int, ...]  # a number in play is used again after an undo, but an id never is
    struck: bool = False


def revisions(file: StoryFile, source: str) -> list[Revision]:
    with file.database.reading() as sql:
        return [Revision.model_validate(each) for each in recaps.read(sql, source, "revisions") or ()]


def revise(file: StoryFile, source: str, sentence: Sentence, text: str | None, *, struck: bool) -> None:
    if text is not None:
        if not 0 < len(text := " ".join(text.split())) <= LONGEST_PROSE:
            raise CuecardError(f"Give the sentence 1 to {LONGEST_PROSE:,} characters. To remove it, strike it.")
        sentence = sentence.but(text=text, form="edited")
    with file.database.writing() as sql:
        lines = [line for number in sentence.lines if (line := file.line_at(source, number))]
        if not lines or len(lines) < len(sentence.lines):
            raise CuecardError("That sentence cites a line that is no longer in the story. Make the recap again.")
        kept = sentence.but(text="" if struck else sentence.text, pinned=True)
        new = Revision(sentence=kept, line_ids=tuple(line.id for line in lines), struck=struck)
        others = [each for each in revisions(file, source) if each.sentence.anchor != sentence.anchor]
        recaps.write(sql, source, "revisions", [each.model_dump() for each in (*others, new)])


def revised(scenes: Sequence[Scene], made: Sequence[Revision], line_ids: set[int]) -> list[Scene]:
    """A revised sentence goes in the scene that holds its line, or else in the nearest before it."""
    made = [each for each in made if line_ids.issuperset(each.line_ids)]
    anchors = {each.sentence.anchor for each in made}
    summaries = [[each for each in scene.summary if each.anchor not in anchors] for scene in scenes]
    for sentence in (each.sentence for each in made if scenes and not each.struck):
        summary = summaries[max(sum(scene.first_line <= sentence.lines[0] for scene in scenes) - 1, 0)]
        summary.insert(sum(each.anchor < sentence.anchor for each in summary), sentence)
    return [scene.but(summary=tuple(summary)) for scene, summary in zip(scenes, summaries, strict=True)]
