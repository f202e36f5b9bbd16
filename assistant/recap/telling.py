"""A chosen sentence as a recap tells it. It is reworded only where nothing has to be guessed."""

import re
from collections.abc import Sequence
from typing import Literal

from assistant.recap.shapes import Sentence
from assistant.recordings.cast import Cast
from assistant.recordings.sayings import Saying

_OPENERS = re.compile(
    r"^(?:(?:and|but|so|well|okay|all right|alright|oh|now|yeah|yes|right|also|then|at which point|at this point"
    r"|however|anyway|um|uh|I mean|you know|like|actually|basically)\b[,.]? )+",
    re.I,
)
_ONLOOKING = re.compile(
    r"^(?:as you [^,\"]{1,60}, )?you (?:guys |all |can |now |just )*(?:watch|see|glance over|look over)(?: now)? as ",
    re.I,
)
_FILLERS = re.compile(r",? (?:um|uh|you know|like),(?= )| kind of(?= \w+(?:s|ed|ing)\b)", re.I)
_ALL_OF_YOU = re.compile(r"\b(?:you guys all|you guys|you all|all of you)\b(?!')", re.I)
_YOU = re.compile(r"\b(?:you|your|yours|yourselves|yourself)\b", re.I)
_I = re.compile(r"\b(?:I|me|my|mine|myself|we|us|our)\b")
_SETS_OUT = re.compile(r"^I(?:'m| am) (?:going to|gonna) (?!be\b|say\b)(?:go ahead and |try (?:to|and) )?")
_LEANS_BACK = re.compile(r"\W*(?:he|she|it|they|his|her)\b", re.I)
_NAMING = re.compile(r"(?:His|Her|Its|Their) name (?:is|was) ")
_SAYS = re.compile(
    r"\b((?:[Tt]he )?[A-Z]\w+(?: [A-Z]\w+)?) (?:[a-z]+s [a-z ]{0,30}?and )?(?:says|goes|replies|adds)[,:] \""
)
_NOT_NAMES = {"He", "She", "It", "They", "And", "Then", "One", "That", "Which"}
_LONGEST_LEAD_IN = 16


def tell(at: int, sayings: Sequence[Saying], cast: Cast) -> Sentence:
    saying, said = sayings[at], [sayings[at]]
    earlier = sayings[at - 1] if at and sayings[at - 1].turn == saying.turn else None
    # "He was a clerk" needs the sentence that says who.
    if earlier and _LEANS_BACK.match(saying.text) and 3 < earlier.words <= _LONGEST_LEAD_IN:
        said.insert(0, earlier)
    if later := next((each for each in sayings[at + 1 : at + 2] if each.turn == saying.turn), None):
        said += [later] if _NAMING.match(later.text) and later.words <= _LONGEST_LEAD_IN else []
    text, form = _worded(
        _trimmed(said), said[0], [each for each in sayings[max(at - 12, 0) : at] if each.turn == saying.turn], cast
    )
    lines = {line.number: line for each in said for line in each.lines}
    return Sentence(text=text, lines=tuple(lines), form=form, start=said[0].lines[0].start, part=saying.part)


def _trimmed(said: Sequence[Saying]) -> str:
    text = '"' * said[0].in_quotes + " ".join(each.text for each in said)
    opens, text = ('"', text[1:]) if text.startswith('"') else ("", text)
    text = _FILLERS.sub("", _ONLOOKING.sub("", _OPENERS.sub("", text)) or text).rstrip(",;:- ")
    text = opens + text[:1].upper() + text[1:]
    return text + "." * bool(re.search(r"\w$", text)) + '"' * (text.count('"') % 2)


def _worded(
    text: str, saying: Saying, before: Sequence[Saying], cast: Cast
) -> tuple[str, Literal["narration", "quote", "told"]]:
    speaker = saying.speaker
    wholly_quoted = text.startswith('"') and text.endswith('"') and text.count('"') == 2
    inner = text[1:-1] if wholly_quoted else text.replace('"', "'")
    if cast.directs(speaker):
        narration = re.sub(r'"[^"]*"', "", text)
        if wholly_quoted or _I.search(narration):
            return f"{_voice(before) if wholly_quoted else speaker}: “{inner}”".removeprefix(": "), "quote"
        # "You" may be one character or all of them, so only an outright "you all" is replaced.
        party = _ALL_OF_YOU.sub("the party", text, count=1)
        if party != text and '"' not in text and not _YOU.search(party):
            return party[0].upper() + party[1:], "told"
        return text, "narration"
    character = cast.character(speaker)
    attempt = _SETS_OUT.sub("", text)
    if character and attempt != text and not _I.search(attempt) and not _YOU.search(attempt) and '"' not in text:
        return f"{character} sets out to {attempt}", "told"
    return (f"{character or speaker}: “{inner}”" if speaker else f"“{inner}”"), "quote"


def _voice(before: Sequence[Saying]) -> str:
    """Whom the Director is speaking as, if the turn said so just as the quotation opened."""
    opened = next((each.text for each in reversed(before) if '"' in each.text), "")
    named = _SAYS.search(opened) if opened.count('"') == 1 else None
    return named[1][0].upper() + named[1][1:] if named and named[1] not in _NOT_NAMES else "Someone"
