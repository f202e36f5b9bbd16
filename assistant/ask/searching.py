"""Searching as one seat, with characters' names finding their players' lines."""

from typing import TYPE_CHECKING

from assistant.ask.casts import casts
from assistant.context import Context
from assistant.progress import Step

if TYPE_CHECKING:
    from assistant.narrator.retriever import StoryRetriever
    from memory.search import Hit

STILL_INDEXING = "The story is still being indexed, so this search went by keywords alone."


def recall(context: Context, query: str, seat: str, limit: int) -> "list[Hit]":
    if context.search.is_indexing:
        context.models.progress(Step(STILL_INDEXING))
    return context.search.recall(query, seat, limit, casts=casts(context, seat))


def retriever(context: Context, seat: str, limit: int) -> "StoryRetriever":
    from assistant.narrator.retriever import StoryRetriever

    return StoryRetriever(
        search=lambda query, most: context.search.recall(query, seat, most, casts=casts(context, seat)), limit=limit
    )
