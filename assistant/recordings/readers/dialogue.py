"""Transcripts in the form `Name: text`, where an utterance may run on over several rows."""

import re
from collections import Counter
from typing import NamedTuple

from assistant.recordings.readers.rows import (
    HEADINGS,
    LONGEST_TITLE,
    SENTENCE_ENDS,
    is_name,
    people_in,
    rows_of,
    unbracketed,
)
from memory.sources import NewLine
from rules_core.errors import CuecardError, Remedy

_WIDEST_WRAP = 200

_CLOCK = r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4},?[ T])?\d{1,3}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?: ?[AaPp][Mm]\b)?"
_STAMP = rf"[\[(]?{_CLOCK}(?: ?(?:-->|[-–]) ?{_CLOCK})?[\])]?"
_ONLY_STAMP = re.compile(_STAMP)
_LABELLED = re.compile(
    rf"(?:[-*•>] )?(?:(?P<before>{_STAMP}):? ?(?:[-–|] )?)?\*{{0,2}}(?P<name>[^\W_][^:：*]{{0,79}}?)\*{{0,2}}"
    rf"(?: (?:- )?(?P<after>{_STAMP}))? ?(?!(?<=\d):\d|://)[:：](?:\*\*(?= |$))? ?(?P<text>.*)"
)
_ELAPSED = re.compile(r"[\[(]?(\d+):(\d\d):(\d\d(?:[.,]\d+)?)(?![\d.,]| ?[AaPp])")


class _Row(NamedTuple):
    whole: str
    name: str  # what stands before the colon, which may or may not be a speaker
    text: str
    start: float | None
    fresh: bool  # it does not look like the overflow of the row above
    after_sentence: bool


def read_dialogue(text: str) -> list[NewLine]:
    """One line for each utterance. A short title above the first is left out."""
    rows = _rows(text)
    speakers = _speakers(rows)
    folded = {name.casefold() for name in speakers}
    title = 0
    utterances: list[tuple[_Row, list[str]]] = []
    for row in rows:
        if row.name in speakers or (row.fresh and row.name.casefold() in folded):
            utterances.append((row, [row.text]))
        elif utterances:
            utterances[-1][1].append(row.whole)
        else:
            title += len(row.whole)
    if title and (not utterances or title > LONGEST_TITLE):
        raise CuecardError("It does not start with speakers. Put them in, as `Name: text`.", remedy=Remedy.ADD_AS_NOTES)
    return [NewLine(row.name, " ".join(filter(None, parts)), row.start) for row, parts in utterances]


def labelled_rows(text: str) -> set[str]:
    """The rows that begin with a speaker's name and a colon."""
    rows = _rows(text)
    speakers = _speakers(rows)
    return {row.whole for row in rows if row.name in speakers}


def _rows(text: str) -> list[_Row]:
    typed = rows_of(text)
    tidy = [" ".join(row.split()) for row in typed]
    labels = [_LABELLED.fullmatch(unbracketed(row)) for row in tidy]
    width = max(map(len, typed), default=0)
    overflows = any(
        above and row and not (label and (" " not in label["name"] or is_name(label["name"])))
        for above, row, label in zip(tidy, tidy[1:], labels[1:], strict=False)
    )
    wrapped = overflows and width <= _WIDEST_WRAP
    rows, above, stamp = [], "", ""
    for raw, whole, label in zip(typed, tidy, labels, strict=True):
        if _ONLY_STAMP.fullmatch(whole) and (not above or above.endswith(SENTENCE_ENDS) or not wrapped):
            above, stamp = "", whole
            continue
        if whole:
            # A wrap moves a word down only when it does not fit.
            fresh = not wrapped or not above or len(above) + 1 + len(whole.partition(" ")[0]) <= width
            name, said = (label["name"].strip(), label["text"]) if label else ("", "")
            start = _seconds((label and (label["before"] or label["after"])) or stamp)
            rows.append(_Row(whole, name, said, start, fresh, above.endswith(SENTENCE_ENDS)))
            stamp = ""
        above = raw
    return rows


def _speakers(rows: list[_Row]) -> set[str]:
    """Which labels are people. One that keeps starting utterances is; a rare one has to look like the others."""
    starts = Counter(row.name for row in rows if row.name and (row.fresh or row.after_sentence))
    fresh = Counter(row.name for row in rows if row.name and row.fresh)
    labels = {row.name for row in rows if row.name and not HEADINGS.fullmatch(row.name)}
    names = {name for name in labels if starts[name] and is_name(name)}
    handles = {name for name in labels - names if fresh[name] and len(name.split()) <= 3 and is_name(name.title())}
    regulars = {name for name in names if starts[name] > 1} | {name for name in handles if fresh[name] > 1}
    known = {name.casefold() for name in regulars}
    capitals = sum(starts[name] for name in regulars if name.isupper()) > 0.9 * sum(starts.values()) > 9

    def is_speaker(label: str) -> bool:
        people = people_in(label)
        if label in regulars or (is_name(label) and all(person.casefold() in known for person in people)):
            return True
        if label in handles:
            return " " not in label
        return label in names and (not capitals or people[0].isupper() or bool(fresh[label] and " " not in label))

    return set(filter(is_speaker, labels))


def _seconds(stamp: str) -> float | None:
    """Only h:mm:ss is taken as a place in a recording: 12:30 could as well be the time of day."""
    found = _ELAPSED.match(stamp)
    return 3600 * int(found[1]) + 60 * int(found[2]) + float(found[3].replace(",", ".")) if found else None
