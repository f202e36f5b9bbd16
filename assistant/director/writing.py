"""Step 5, write: a beat as prose, a checked sentence at a time."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from assistant.director.checking import fault, tells
from assistant.director.desk import Desk
from assistant.director.planning import Beat
from assistant.director.wording import sentences
from assistant.happenings import Happening
from prompts.template import template
from rules_core.views import View

if TYPE_CHECKING:
    from assistant.models.chat import Chat

TRIES = 2
MOST_SENTENCES = 2


def write(desk: Desk, beat: Beat, view: View, facts: Sequence[str]) -> Iterator[Happening]:
    """Sentences that tell the beat. If the model cannot give any, the beat itself."""
    from assistant.models.chat import ModelError

    told = False
    if chat := desk.chat:
        lines = [f"Place: {view.scene.place}"] if view.scene else []
        request = "\n".join([*lines, *(f"Fact: {fact}" for fact in facts), f"Beat: {beat.text}"])
        try:
            for _ in range(TRIES):
                for sentence in _checked(chat, request, beat, view):
                    told = True
                    yield Happening(type="sentence", text=sentence)
                if told:
                    break
        except ModelError as error:
            if not told:
                yield Happening(type="notice", text=f"{error} The oracle tells this one.")
    if not told:
        yield Happening(type="sentence", text=beat.text)


def _checked(chat: "Chat", request: str, beat: Beat, view: View) -> Iterator[str]:
    """Nothing is let through until the beat has been told, and a failed sentence ends the outcome."""
    passed: list[str] = []
    shown = 0
    with closing(chat.stream("write", template("write").messages(request), max_tokens=80, stop=["\n"])) as pieces:
        for sentence in _by_sentence(pieces):
            if fault(sentence, beat, view):
                return
            passed.append(sentence)
            if tells(" ".join(passed), beat):
                yield from passed[shown:]
                shown = len(passed)
            if len(passed) == MOST_SENTENCES:
                return


def _by_sentence(pieces: Iterator[str]) -> Iterator[str]:
    text, given = "", 0
    for piece in pieces:
        text += piece
        finished = sentences(text)[:-1]
        yield from finished[given:]
        given = len(finished)
    if text.rstrip(" \"”'").endswith((".", "!", "?")):
        yield from sentences(text)[given:]
