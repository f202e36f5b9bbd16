"""A story that has not begun, which a person can read and change first."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from assistant.models.loaded import Models
from assistant.progress import Progress
from prompts.treatment import Treatment
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen

if TYPE_CHECKING:
    from assistant.models.chat import Chat, Exchange


class Part(Frozen):
    key: str
    label: str
    text: str
    group: str = ""  # the person, scene or table that it is part of
    secret: bool = False
    can_edit: bool = True
    can_reroll: bool = False


class Draft(ABC):
    """Nothing is saved until it is given to `Story.create`."""

    def __init__(self, models: Models) -> None:
        self.models = models
        self.progress: Progress = models.progress
        self.files: Sequence[Path] = ()  # notes that the story keeps
        self.exchanges: list[Exchange] = []  # there is no story to log them in yet

    @abstractmethod
    def write(self) -> None:
        """Make the parts."""

    @abstractmethod
    def parts(self) -> list[Part]:
        """What there is to review. A story from a premise shows none of its secrets."""

    @abstractmethod
    def edit(self, key: str, text: str) -> None:
        """Reword one part."""

    @abstractmethod
    def treatment(self) -> Treatment:
        """The whole plan, with whatever is still to be written."""

    def reroll(self, key: str) -> None:
        """Have the model write one part again."""
        raise CuecardError("That part cannot be written again. Reword it instead.")

    def summary(self) -> str:
        """What was found, with nothing given away."""
        return ""

    def _part(self, key: str) -> Part:
        if found := next((each for each in self.parts() if each.key == key and each.can_edit), None):
            return found
        raise CuecardError("There is no such part to change. Choose one from the list.")

    def _chat(self) -> "Chat | None":
        if chat := self.models.chat:
            chat.on_exchange = self.exchanges.append
        return chat


def one_line(text: str, what: str, longest: int, example: str = "") -> str:
    line = " ".join("".join(each for each in text if each.isprintable() or each.isspace()).split())
    if not any(map(str.isalpha, line)):
        such_as = f', such as "{example}"' * bool(example)
        raise CuecardError(f"The {what} has no words in it. Write one line{such_as}.")
    if len(line) > longest:
        raise CuecardError(f"The {what} is over {longest} characters. Cut it to one line.")
    return line
