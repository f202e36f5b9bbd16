"""A scene as a capable model tells it, a piece at a time within its context."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from assistant.cards.spotting import proper_names
from assistant.models.budget import estimate
from assistant.models.chat import Chat, ModelError
from assistant.recap.shapes import Scene, Sentence
from assistant.recordings.cast import Cast
from assistant.text import stems
from memory.words import Line, plain
from prompts.template import template

_REPLY_TOKENS = 900
_ROOM = 0.45  # of the context, for the transcript
_MOST_TOKENS = 12_000  # more than this at once, and the middle gets skimmed
_LEAST_WORDS = 40
_LONGEST_TITLE = 80


class _Sentence(BaseModel):
    text: str
    lines: list[int]


class _Account(BaseModel):
    title: str
    sentences: list[_Sentence]


def write_scene(chat: Chat, scene: Scene, lines: Sequence[Line], cast: Cast, words: int) -> Scene:
    """A sentence is kept only if it cites lines that it was shown, and shares words and all its names with them."""
    rows = {line.number: f"{line.number} {_who(line, cast)}: {line.text}" for line in lines}
    pieces = list(_pieces(rows, min(int(_ROOM * chat.context), _MOST_TOKENS)))
    starts, parts = {line.number: line.start for line in lines}, Counter[int]()
    titles, summary = [], list[Sentence]()
    for piece in pieces:
        shown = "\n".join(piece.values())
        before = f"Just before this: {summary[-1].text}\n" if summary else ""
        request = f"{before}{shown}\n\nWrite about {max(words // len(pieces), _LEAST_WORDS)} words."
        account = chat.structured(
            "recap", template("recap").messages(request), _Account, max_tokens=_REPLY_TOKENS, temperature=0.3
        )
        titles.append(" ".join(plain(account.title).split())[:_LONGEST_TITLE])
        for each in account.sentences:
            text, cited = " ".join(plain(each.text).split()), tuple(sorted(piece.keys() & each.lines))
            known = all(word in before + shown for name in proper_names(text) for word in name.name.split())
            if cited and known and stems(text) & stems(" ".join(piece[number] for number in cited)):
                summary.append(
                    Sentence(text=text, lines=cited, form="written", start=starts[cited[0]], part=parts[cited[0]])
                )
                parts[cited[0]] += 1
    if not summary:
        raise ModelError(f"{chat.name} wrote nothing that its citations support.")
    return scene.but(title=titles[0] or scene.title, summary=tuple(summary))


def _who(line: Line, cast: Cast) -> str:
    return "Game master" if cast.directs(line.speaker) else cast.character(line.speaker) or line.speaker or "Someone"


def _pieces(rows: dict[int, str], room: int) -> Iterator[dict[int, str]]:
    piece: dict[int, str] = {}
    used = 0
    for number, row in rows.items():
        if piece and used + estimate(row) > room:
            yield piece
            piece, used = {}, 0
        piece[number], used = row, used + estimate(row) + 1
    if piece:
        yield piece
