"""The errors that a player is meant to read."""


class CuecardError(Exception):
    """Something the user can put right. The message is one line that says how, and nothing was changed."""


class Refusal(CuecardError):
    """A command that the rules forbid. `rule` is the topic that `/rules` explains."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule
