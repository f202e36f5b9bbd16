"""A story in the forms that other programs read."""

from rules_core.errors import CuecardError, Remedy

SUFFIXES: dict[str, str] = {
    "fountain": ".fountain",
    "pdf": ".pdf",
    "markdown": ".md",
    "obsidian": ".zip",
    "json": ".json",
    "sheets": ".pdf",
}


def check_format(format: str) -> None:
    if format not in SUFFIXES:
        raise CuecardError(f"There is no such format. Choose from: {', '.join(SUFFIXES)}.")


class WouldOverwrite(CuecardError):
    """An export would replace or move something that a person wrote. Nothing has been changed."""

    def __init__(self, reason: str, question: str) -> None:
        super().__init__(reason, remedy=Remedy.ALLOW_OVERWRITE)
        self.reason, self.question = reason, question
