"""The errors that a player is meant to read."""


class CuecardError(Exception):
    """Something the user can put right. The message is one line that says how, and nothing was changed."""
