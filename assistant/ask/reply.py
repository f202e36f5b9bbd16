"""What a question gets."""

from dataclasses import dataclass

from memory.search import Hit


@dataclass(frozen=True)
class Reply:
    """`answer` is None if none was found, and `evidence` is then the nearest passages."""

    answer: str | None
    evidence: tuple[Hit, ...] = ()
    quoted: bool = False  # the answer is the story's own closest words, which may not settle the question
    marked: tuple[str, ...] = ()  # for each passage, the sentence that comes closest. It may be empty
    indexing: bool = False  # the search went by keywords alone, so asking again later may find more
