"""The values that the host and the public API hand to a shell, for it to draw."""

from typing import TYPE_CHECKING

from assistant.editing.backups import Backup, Restored
from assistant.editing.name_search import Doubt
from assistant.editing.names import NameTaken
from assistant.happenings import PROSE
from assistant.narrator.style import Length
from assistant.play.oracle import Odds
from assistant.play.reactions import STEP_BY_STEP, Reaction
from assistant.play.suggestions import Suggestion
from assistant.progress import Progress, Step
from assistant.recap.shapes import Sentence
from assistant.recordings.speech.lines import SpokenLine, clock
from memory.sources import Source
from memory.story_file import StaleMove
from memory.striking import CANNOT_BE_UNDONE, STILL_HELD
from memory.words import PLAY, Line, plain
from prompts.treatment import Rating
from rules_core.decisions import Choice, Choices, Field, Number, Option, Price, Sheet
from rules_core.errors import Remedy
from rules_core.table import Card
from rules_core.views import CharacterView, Meter

if TYPE_CHECKING:
    from memory.search import Hit

__all__ = [
    "CANNOT_BE_UNDONE", "PLAY", "PROSE", "STEP_BY_STEP", "STILL_HELD", "Backup", "Card", "CharacterView", "Choice",
    "Choices", "Doubt", "Field", "Hit", "Length", "Line", "Meter", "NameTaken", "Number", "Odds", "Option", "Price",
    "Progress", "Rating", "Reaction", "Remedy", "Restored", "Sentence", "Sheet", "Source", "SpokenLine", "StaleMove",
    "Step", "Suggestion", "clock", "plain",
]  # fmt: skip
