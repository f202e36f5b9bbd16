"""Transcripts where a row of its own opens each turn: Otter's `Name  0:01`, or a script's bare name."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from assistant.recordings.readers.dialogue import labelled_rows, read_dialogue
from assistant.recordings.readers.limits import MOST_ROWS, check_count
from assistant.recordings.readers.rows import ASIDE, HEADINGS, LONGEST_TITLE, SENTENCE_ENDS, is_name, rows_of
from memory.sources import NewLine

_OTTER = re.compile(r"(?:(?P<name>[^:]{1,80}?)(?P<gap>\s{1,20}))?(?P<time>(?:\d{1,2}:)?\d{1,3}:[0-5]\d)")
_OTTER_FOOTER = re.compile(r"Transcribed\s+by\s+https://otter\.ai")
_OTTER_HEADERS = ("SUMMARY KEYWORDS", "SPEAKERS")
_SCENE = re.compile(r"(?:INT|EXT|I/E)[./].*")
_DIRECTION = re.compile(r"(?i)(?:act|fade|cut|end) .*|(?:the )?end|prologue|epilogue|break|" + "|".join(_OTTER_HEADERS))
_CONTINUED = re.compile(r"(?i)\(cont(?:['’]d|inued|\.)?\)")


class _Row(NamedTuple):
    typed: str
    words: str
    apart: bool  # a blank row, or nothing, is above it


# By the place of each row that opens a turn, with any words that are on that row.
_Openings = dict[int, NewLine]


def read_turns(text: str) -> list[NewLine]:
    """Reads plain text in whichever layout opens the most turns, which may be `Name: text`."""
    check_count(text.count("\n"), MOST_ROWS, "rows")
    text = _OTTER_FOOTER.sub("", text)
    pairs = pairwise(["", *rows_of(text)])
    rows = [_Row(row.strip(), " ".join(row.split()), not above) for above, row in pairs if row]
    layouts = _otter(rows), _script(rows)
    labelled = labelled_rows(text) if any(layouts) else set()

    def turns(openings: _Openings) -> int:
        return sum(rows[place + 1].words not in labelled for place in openings if place + 1 < len(rows))

    openings = max(layouts, key=turns)
    if turns(openings) <= sum(row.words in labelled for row in rows):
        return read_dialogue(text)
    lines = []
    preface = [row.words for row in rows[: min(openings)]]
    if sum(map(len, preface)) > LONGEST_TITLE and not set(preface) & set(_OTTER_HEADERS):
        lines.append(NewLine("", " ".join(preface)))
    for place, until in pairwise([*openings, len(rows)]):
        speaker, words, start, *_ = openings[place]
        words = " ".join([words, *(row.words for row in rows[place + 1 : until])]).strip()
        lines.append(NewLine("" if speaker == "Unknown Speaker" else speaker, words, start))
    return lines


def _otter(rows: list[_Row]) -> _Openings:
    """Speech can end in a time too, so a name that comes once has to look like one, or be set off as Otter does it."""
    found = {place: match for place, row in enumerate(rows) if (match := _OTTER.fullmatch(row.typed))}
    names = {place: " ".join((match["name"] or "").split()) for place, match in found.items()}
    counts = Counter(names.values())
    spaced = 2 * sum(rows[place].apart for place in found) > len(found) + 1
    openings: _Openings = {}
    for place, match in found.items():
        name, apart = names[place], rows[place].apart
        if not name:
            opens = apart or (not spaced and 2 * counts[""] > len(found))
        elif HEADINGS.fullmatch(name):
            opens = False
        elif len(match["gap"]) > 1:
            opens = apart or counts[name] > 1 or is_name(name)
        else:
            handle = " " not in name and apart
            opens = (is_name(name) or handle) and (apart or not spaced) and place - 1 not in openings
        if opens:
            seconds = sum(int(part) * 60**power for power, part in enumerate(reversed(match["time"].split(":"))))
            openings[place] = NewLine(name, "", float(seconds))
    return openings


def _script(rows: list[_Row]) -> _Openings:
    """A name that keeps opening turns is a speaker. A rare one has to be written and spaced as those are."""
    named = {place: line for place, row in enumerate(rows) if (line := _name_alone(row.words))}
    heard = [place for place in named if place + 1 not in named and place + 1 < len(rows)]
    capitals = 2 * sum(_in_capitals(named[place]) for place in heard) > len(heard)
    spaced = 2 * sum(rows[place].apart for place in heard) > len(heard) + 1
    counts = Counter(
        named[place].speaker.casefold()
        for place in heard
        if (rows[place].apart or not spaced) and (_in_capitals(named[place]) or not capitals)
    )
    openings: _Openings = {}
    for place, row in enumerate(rows):
        if _SCENE.fullmatch(row.words) and openings:
            openings[place] = NewLine("", row.words)
        elif line := named.get(place):
            count, alike = counts[line.speaker.casefold()], _in_capitals(line) == capitals
            follows = row.apart or place - 2 in openings or rows[place - 1].words.endswith(SENTENCE_ENDS)
            if count > 1:
                opens = follows or (alike and not spaced)
            else:
                opens = (count > 0 or (place + 1 in named and not rows[place + 1].apart and spaced)) and (
                    (row.apart if spaced else follows or not openings)
                    and place - 1 not in openings
                    and not line.speaker.islower()
                )
            if opens:
                openings[place] = line
    return openings if len(openings) > 1 else {}


def _in_capitals(line: NewLine) -> bool:
    return line.speaker.replace(" and ", " ").isupper()


def _name_alone(row: str) -> NewLine | None:
    """The speaker, and an aside such as (LAUGHS) as the start of their words."""
    if len(row) > 100:
        return None
    label = ASIDE.sub("", row.strip("*"))
    name = label.strip("* ")
    handle = name.islower() and " " not in name and is_name(name.upper())
    if not (is_name(name) or handle) or name.endswith((".", "-")) or HEADINGS.fullmatch(name):
        return None
    if _DIRECTION.fullmatch(name) or _SCENE.fullmatch(name):
        return None
    return NewLine(name, _CONTINUED.sub("", row.strip("*").removeprefix(label)).strip())
