"""Cuecard's public Python API. Nothing that is not named here is promised to stay."""

from assistant.happenings import Happening
from assistant.models.loaded import Models
from assistant.play.prep.extras import Extra
from assistant.scribe.exports import WouldOverwrite
from assistant.scribe.recap.cast import Cast
from assistant.scribe.recap.shapes import Recap
from assistant.story import Story
from rules_core.decisions import Command, Decision
from rules_core.errors import CuecardError, Refusal
from rules_core.views import View

__all__ = [
    "Cast",
    "Command",
    "CuecardError",
    "Decision",
    "Extra",
    "Happening",
    "Models",
    "Recap",
    "Refusal",
    "Story",
    "View",
    "WouldOverwrite",
]
