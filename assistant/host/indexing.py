"""Finishing the index of a story, for a command that ends too soon to do it in the background."""

from assistant.host.host import Host
from assistant.story import Story


def finish(host: Host, name: str) -> None:
    """Does nothing if the next search can catch up by itself. Other programs can use the story meanwhile."""
    with Story.open(name, host.models) as story:
        if story._context.has_much_to_index:
            story._context.search.catch_up()
