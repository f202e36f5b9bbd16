"""The errors that a player is meant to read."""

from collections.abc import Mapping
from enum import Enum


class Remedy(Enum):
    """A way to fix an error that differs from shell to shell. The value words it for a shell with no wording for it."""

    START_STORY = "Start one first."
    CHOOSE_STORY = "Check the name."
    CHOOSE_GAME = "Choose a game first."
    MAKE_CHARACTER = "Make a character first."
    UNDO_AND_DESCRIBE = "Undo the move, and describe it again."
    EDIT_LINE = "To reword a line of your own, edit it."
    FIND_LINE = "Search the story for its source and number."
    MERGE_NAMES = "Choose another name, or merge the two."
    MERGE_CARDS = "Choose another, or merge the two cards."
    ADD_SESSION = "Add one first."
    ADD_AS_NOTES = "For lore, add it as notes."
    ADD_AS_SESSION = "For a session, add it as one."
    ADD_AS_PARTS = "Name each after its speaker, or add the files as the parts of one session."
    ADD_UNPACKED = "Unpack it, and add the folder."
    ADD_AGAIN = "Then add it again to carry on."
    ADD_RECORDING = "Record a shorter line, or add it as a session."
    SHARE_OR_SEE_SECRETS = "Share it, or include the Director's secrets."
    IMPORT_UNDER_NEW_NAME = "Import it under another name."
    EXPORT_JSON = "Make one by exporting the story as JSON."
    ALLOW_OVERWRITE = "Export to another place, or allow it to be overwritten."
    RESTORE_BACKUP = "Restore that backup."
    USE_NO_MODEL = "You can also play with no model."
    USE_SMALLER_MODELS = "Choose a smaller speech model, or no chat model."


class CuecardError(Exception):
    """Something the user can put right. The message is one line that says how, and nothing was changed.

    With a `remedy`, the message says only what is wrong. `details` are the values that a shell's wording may quote.
    """

    def __init__(self, *message: str, remedy: Remedy | None = None, **details: str) -> None:
        super().__init__(*message)
        self.remedy, self.details = remedy, details

    def __str__(self) -> str:
        return self.worded({})

    def worded(self, wordings: Mapping[Remedy, str]) -> str:
        """The message, followed by the remedy in a shell's own words."""
        message = super().__str__()
        if self.remedy is None:
            return message
        return f"{message} {wordings.get(self.remedy, self.remedy.value).format_map(self.details)}"

    def with_message(self, message: str) -> "CuecardError":
        """An error with another message and the same remedy."""
        return CuecardError(message, remedy=self.remedy, **self.details)

    @property
    def message(self) -> str:
        """What is wrong, without the remedy."""
        return super().__str__()


class Refusal(CuecardError):
    """A command that the rules forbid. `rule` is the topic that `/rules` explains."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule
