"""Finishing the cards and the index of what was added, for a command that ends too soon to do it in the background."""

from assistant.host.host import Host
from assistant.recordings.sources import propose_pending_cards
from assistant.story import Story


def finish(host: Host, name: str) -> None:
    """A few lines are left for the next search to index. Other programs can use the story meanwhile."""
    with Story.open(name, host.models) as story:
        if story._context.has_much_to_index:
            story._context.search.catch_up()
        propose_pending_cards(story._context)
