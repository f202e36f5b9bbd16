"""The story's search as a LangChain retriever."""

from collections.abc import Callable
from functools import partial

from langchain_core.callbacks import CallbackManagerForRetrieverRun
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever
from langsmith import tracing_context

from assistant.context import Context
from memory.search import Hit
from rules_core.audience import EVERYONE


class StoryRetriever(BaseRetriever):
    """Each document is a `Hit`: its text is the content, and its other fields are the metadata."""

    search: Callable[[str, int], list[Hit]]  # given a query and a limit. It is bound to one seat
    limit: int = 5

    def hits(self, query: str) -> list[Hit]:
        """For Cuecard's own searches, which are never traced: LANGSMITH_TRACING would upload the story."""
        with tracing_context(enabled=False):
            return [Hit(text=each.page_content, **each.metadata) for each in self.invoke(query)]

    def _get_relevant_documents(self, query: str, *, run_manager: CallbackManagerForRetrieverRun) -> list[Document]:
        hits = self.search(query, self.limit)
        return [Document(hit.text, metadata=hit.model_dump(exclude={"text"})) for hit in hits]


def for_narration(context: Context, limit: int) -> StoryRetriever:
    """It finds only what the whole table knows, and never keeps a turn waiting for the index."""
    return StoryRetriever(search=partial(_public_hits, context), limit=limit)


def _public_hits(context: Context, query: str, limit: int) -> list[Hit]:
    return context.search.recall(query, EVERYONE, limit, wait=False)
