"""The scenes of a recorded session, told in the table's own sentences."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from assistant.progress import Progress
from assistant.recap import scenes
from assistant.recap.choosing import choose, reconsidered
from assistant.recap.judging import Judge
from assistant.recap.shapes import Scene
from assistant.recap.talk import in_game, sort_talk
from assistant.recap.telling import tell
from assistant.recap.weighing import weigh
from assistant.recordings.cast import Cast, speakers_of
from assistant.recordings.recurring_names import names_in
from assistant.recordings.sayings import sayings_of
from memory.words import Line

if TYPE_CHECKING:
    from memory.vectors import Embeds

_SENTENCES_A_MENTION = 800  # in a longer session, a name has to come up more often to count as introduced


def recorded_scenes(
    lines: Sequence[Line],
    cast: Cast,
    earlier: str,
    embedder: "Embeds | None",
    progress: Progress,
    judge: Judge | None = None,
) -> tuple[list[Scene], list[Line]]:
    """The scenes, and the lines that are in game. `earlier` is all that was said before this session."""
    if not (sayings := sayings_of(lines)):
        return [], []
    talk = sort_talk(sayings, embedder, progress)
    talk = talk.only(in_game(talk))
    if not (sayings := list(talk.sayings)):
        return [], []
    names = names_in(sayings, speakers_of(lines))
    others = [name for name in names if not cast.has_character(name.text)]
    new = [name for name in others if name.text not in earlier]
    spans = [range(*each) for each in pairwise([*scenes.scene_starts(talk, cast), len(sayings)])]
    weights = weigh(talk, cast, names)
    weights = reconsidered(talk, weights, judge) if judge else weights
    chosen = choose(talk, weights, spans, lambda at: tell(at, sayings, cast))
    found: list[Scene] = []
    for span in spans:
        first = sayings[span.start].lines[0]
        scene = Scene(
            title=scenes.title_of(span, sayings, others, [each.title for each in found]),
            first_line=first.number,
            last_line=sayings[span[-1]].lines[-1].number,
            start=first.start,
            present=scenes.present(span, sayings, cast, others),
            introduced=scenes.introduced(span, new, min(1 + len(sayings) // _SENTENCES_A_MENTION, 3)),
            summary=tuple(told for at, told in chosen.items() if at in span),
        )
        found.append(scene)
    return found, list({line.number: line for each in sayings for line in each.lines}.values())
