"""The table's standing note on how the story is told."""

from typing import Literal

from pydantic import Field

from assistant.context import Context
from rules_core.frozen import Frozen

Length = Literal["short", "normal", "long"]
LONGEST_NOTE = 300
SETTING = "style"


class Style(Frozen):
    note: str = Field(default="", max_length=LONGEST_NOTE)
    length: Length = "normal"


def style_of(context: Context) -> Style:
    return Style.model_validate(context.file.setting(SETTING) or {})
