"""Immutable records, and the strings in them that are a player's own words."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationInfo

LONGEST_NAME = 500
LONGEST_PROSE = 4000


class Frozen(BaseModel):
    """A record that never changes. Its dicts are replaced whole, never written to."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.model_copy(update=changes)


def _stand_in(words: str, info: ValidationInfo) -> str:
    return str(info.context["keep"](words)) if info.context and words else words


# The core treats words as opaque, so the story file can swap each for a reference and keep them out of the log.
Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_NAME), AfterValidator(_stand_in)]
Name = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_NAME), AfterValidator(_stand_in)
]


def snake_case(class_name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", class_name).lower()
