"""A question about the story, answered from what one seat may see."""

import re
from dataclasses import replace

from assistant.ask.evidence import Evidence, distinct
from assistant.ask.quoting import MOST_PASSAGES, quote
from assistant.ask.reply import Reply
from assistant.ask.researching import research
from assistant.context import Context
from assistant.models.failures import ModelError
from assistant.progress import Step
from memory.words import plain
from rules_core.errors import CuecardError

LONGEST_QUESTION = 500


def ask(context: Context, question: str, seat: str) -> Reply:
    """Only a capable chat model is asked. A small one gets as many answers wrong as right."""
    if len(question) > LONGEST_QUESTION:
        raise CuecardError(f"That question is {len(question):,} characters. Cut it to {LONGEST_QUESTION} or fewer.")
    question = " ".join(plain(question).split())
    if not re.search(r"\w", question):
        raise CuecardError("Ask a question about the story, such as: Who keeps the lighthouse?")
    indexing = context.search.is_indexing
    return replace(_answer(context, Evidence(context, seat), question), indexing=indexing)


def _answer(context: Context, evidence: Evidence, question: str) -> Reply:
    models, named = context.models, evidence.as_asked(question)
    ranked = evidence.ranked(named)
    if not ranked:
        return Reply(None)
    if models.capable and (chat := context.chat):
        try:
            answer, cited = research(chat, evidence, question, ranked)
            return Reply(answer or None, tuple(cited or (each.hit for each in distinct(ranked, MOST_PASSAGES))))
        except ModelError as error:
            models.progress(Step(f"{error} Showing the closest passages instead."))
    return quote(named, ranked, models.reader, reranked=models.reranker is not None)
