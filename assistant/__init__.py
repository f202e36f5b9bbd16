"""Cuecard's public Python API. Nothing that is not named here is promised to stay."""

from assistant.export import WouldOverwrite
from assistant.happenings import Happening
from assistant.models.loaded import Models
from assistant.play.prep.drafts import Draft
from assistant.play.prep.extras import Extra
from assistant.recap.shapes import Recap
from assistant.recordings.cast import Cast
from assistant.story import Story
from rules_core.decisions import Command, Decision
from rules_core.errors import CuecardError, Refusal
from rules_core.views import View

__all__ = [
    "Cast",
    "Command",
    "CuecardError",
    "Decision",
    "Draft",
    "Extra",
    "Happening",
    "Models",
    "Recap",
    "Refusal",
    "Story",
    "View",
    "WouldOverwrite",
]
