"""The players' standing note on how the story is told."""

from typing import Literal

from pydantic import Field, ValidationError

from assistant.context import Context
from memory.words import plain
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen

Length = Literal["short", "normal", "long"]
LONGEST_NOTE = 300
SETTING = "style"


class Style(Frozen):
    note: str = Field(default="", max_length=LONGEST_NOTE)
    length: Length = "normal"


def style_of(context: Context) -> Style:
    return Style.model_validate(context.file.setting(SETTING) or {})


def set_style(context: Context, note: str | None, length: Length | None) -> None:
    before = style_of(context)
    try:
        note = before.note if note is None else " ".join(plain(note).split())
        style = Style(note=note, length=length or before.length)
    except ValidationError:
        raise CuecardError(
            f"Give a length of short, normal or long, and a note of up to {LONGEST_NOTE} characters."
        ) from None
    context.file.set_setting(SETTING, style.model_dump())
