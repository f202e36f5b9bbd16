"""Playing on by defaults."""

from collections.abc import Iterator

from assistant import Happening, Story

MOST_DECISIONS = 60  # between one description and the next


def to_description(story: Story) -> Iterator[Happening]:
    """Take every default until the lead is to describe something."""
    for _ in range(MOST_DECISIONS):
        if (decision := story.pending()[0]).purpose == "describe":
            return
        yield from story.delegate(decision)
    raise RuntimeError(f"The story never came back to a description: {story.pending()[0].prompt}")
