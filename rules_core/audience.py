"""Who may see a line, a fact or a card."""

DIRECTOR = "director"
EVERYONE = ""  # in place of a seat: the whole table, which may see only what is public

# The seats that may see something. It is empty for what is public, and otherwise holds the Director.
Audience = tuple[str, ...]
PUBLIC: Audience = ()


def only(*seats: str) -> Audience:
    """The Director and these seats."""
    return (DIRECTOR, *sorted(set(seats) - {DIRECTOR}))


def can_see(seat: str, audience: Audience) -> bool:
    return not audience or seat in audience


def narrowest(*audiences: Audience) -> Audience:
    """The audience of something that is derived from several things."""
    limited = [set(audience) for audience in audiences if audience]
    return only(*set.intersection(*limited)) if limited else PUBLIC
