"""The short account of a session, and the messages that post it in a chat."""

import re
import textwrap
from collections.abc import Iterator

from assistant.recap.revising import Revised
from assistant.recap.shapes import Recap, Sentence
from memory.words import PLAY

LONGEST_MESSAGE = 2000  # characters, as on Discord

# Chat programs read these as formatting, and @ as a call to somebody.
_MARK = re.compile(r"[\\*_~`|>#\[\]<]")
_MENTION = re.compile(r"@(?=\w)")


def digest_of(revised: Revised) -> list[Sentence]:
    """A model's sentence gives way to those of the scene that it rests on, once a person has changed one of them."""
    draft, changed = revised.draft, {number for each in revised.changed for number in each.lines}
    own = [each for each in draft.digest if each.pinned or changed.isdisjoint(each.lines)]
    told = {number for each in own for number in each.lines}
    untold = {number for each in draft.digest for number in each.lines} - told
    # A draft that version 0.1 saved has no digest, so each scene's first sentence stands in.
    chosen = draft.digest or any(each.in_digest for each in draft.sentences)
    firsts = [] if chosen else [scene.summary[0] for scene in draft.scenes if scene.summary]
    from_scenes = [
        each
        for each in draft.sentences
        if (each.in_digest or each.pinned or each in firsts or not untold.isdisjoint(each.lines))
        and (each.form == "edited" or not told.issuperset(each.lines))
    ]
    return sorted([*own, *from_scenes], key=lambda each: each.anchor[0])


def chat_messages(recap: Recap) -> list[str]:
    """The digest and the open threads, as messages that each fit. Only a sentence that fills one is split."""
    messages = [""]
    for block in _blocks(recap):
        if len(messages[-1] + block) > LONGEST_MESSAGE:
            messages.append("")
        messages[-1] += block if messages[-1] else block.lstrip()
    return messages if recap.digest else []


def _blocks(recap: Recap) -> Iterator[str]:
    yield "**Recap**" if recap.source == PLAY else f"**Recap: {_plain(recap.source[:200])}**"
    for heading, sentences in (("", recap.digest), ("\n\n**Open threads**", recap.threads)):
        for at, each in enumerate(sentences):
            pieces = textwrap.wrap(_plain(each.text), LONGEST_MESSAGE - 30, break_on_hyphens=False) or [""]
            yield f"{heading * (at == 0)}\n- {pieces[0]}"
            yield from (f" {piece}" for piece in pieces[1:])


def _plain(text: str) -> str:
    return _MENTION.sub("@\u200b", _MARK.sub(r"\\\g<0>", text))
