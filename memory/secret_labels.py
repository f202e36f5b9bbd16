"""The words with which people mark part of their notes as the Director's."""

import re
from sqlite3 import Connection

from rules_core.audience import DIRECTOR

_GM = r"(?:[gd]\.?m\.?|game ?master|dungeon ?master)"
_WHO = rf"(?:{_GM}|director|keeper|referee|storyteller|judge)(?:['’]?s)?"
_ONLY = r"(?:eyes[ _-]only|only|eyes|notes?|info(?:rmation)?|secrets?)"
_NOT_PLAYERS = (
    r"(?:not for (?:the )?players|(?:hidden|secret) from (?:the )?players|behind the screen"
    r"|(?:what )?(?:the )?(?:players|party|PCs) (?:do not|don['’]t|does not|doesn['’]t|must not) (?:know|read|see)"
    r"|(?:do not|don['’]t) (?:show|tell|share with) (?:the )?players)"
)
# These mean the same wherever they stand.
_PHRASE = rf"(?:{_WHO}[ _-]?{_ONLY}|(?:notes? )?for (?:the )?{_GM}s?(?: only)?|{_NOT_PLAYERS})"
_LABEL = rf"(?:{_PHRASE}|{_GM}s?|secrets?|spoilers?(?: alert| warning)?)"
# These are labels only where nothing else is said.
_BARE = rf"(?:{_LABEL}|hidden|private|confidential|director|(?:for|notes? (?:for|to)) (?:the )?{_WHO})"
_TAG = rf"[(\[{{]\s*{_BARE}\s*[)\]}}]|(?<!\S)#{_BARE}\b"

_IS_LABEL = re.compile(rf"[\W_]*{_BARE}(?:(?: and | ?[/&,:-] ?){_BARE})*[\W_\d]*", re.I)
_HEADING = re.compile(
    rf"\b{_PHRASE}(?!\w)|(?<!no )\b(?:secrets|spoilers?)\b(?![ -]free)|\bsecret\W*$|^\W*{_GM}(?!\w)|{_TAG}"
    rf"|^\W*{_BARE}\s*(?::|[-–—] )|[-–—:] {_BARE}\W*$|\bsecret (?:notes?|info\w*|history|identity|plans?|agenda)\b",
    re.I,
)
_WHOLE = re.compile(rf"^\W*{_BARE}\s*(?:[:.!]|[-–—] |[–—])|^\W*{_WHO}[ _-]only\b|{_TAG}", re.I)
_INLINE = re.compile(
    rf"(?<!\w){_LABEL}(?: \([^()]{{0,40}}\))?\s*:|(?<=[.!?(\[] ){_LABEL} ?[-–—] |(?<!\w){_WHO}[ -]only\b", re.I
)
_SENTENCE_END = re.compile(r"[.!?…;][\"'”’)]*\s")
_CALLOUT = re.compile(r"\[!([^\]]{1,60})\][+-]?[ \t]*(.*)")


def is_label(text: str) -> bool:
    """Whether the text says "GM only", or the like, and nothing else."""
    return len(text) < 80 and _IS_LABEL.fullmatch(text) is not None


def is_secret_heading(text: str) -> bool:
    return is_label(text) or _HEADING.search(text) is not None


def is_secret_callout(first_row: str) -> bool:
    """Whether this row opens an Obsidian callout whose type or title makes it the Director's."""
    found = _CALLOUT.match(first_row)
    return bool(found and any(map(is_secret_heading, (*found[1].split("|"), found[2]))))


def secret_starts(text: str) -> int | None:
    """Where a label makes the rest of a paragraph secret. One in the middle of a sentence takes that sentence."""
    if is_label(text) or _WHOLE.search(text):
        return 0
    if (found := _INLINE.search(text)) is None:
        return None
    before = text[: found.start()].rstrip()
    if before.endswith(("(", "[")):
        return len(before) - 1
    if found[0][0].isupper() and found[0].endswith(":") and not before.endswith(("'s", "’s")):
        return found.start()
    return max((end.end() for end in _SENTENCE_END.finditer(text, 0, found.start())), default=0)


def hide_marked_notes(sql: Connection, name: str | None = None) -> set[int]:
    """Make secret the lines of notes saved in format 1 that still show a mark, and return their ids."""
    rows = sql.execute(
        "SELECT lines.id, source, speaker, text FROM lines JOIN sources ON name = source "
        "WHERE kind = 'notes' AND live AND lines.digest IS NULL AND name = coalesce(?, name) ORDER BY source, number",
        (name,),
    )
    marked, place, in_comment, sections, under_label = set(), ("", ""), False, 0, False
    for line, source, heading, text in rows.fetchall():
        if source != place[0]:
            in_comment, sections = False, 0
        under_label = (under_label and place == (source, heading)) or is_label(text)
        place = source, heading
        if sections or shows_mark(text):
            sections = max(sections + text.count("<section") - text.count("</section"), 0)
            marked.add(line)
        elif in_comment or under_label or is_secret_heading(heading) or shows_mark(heading):
            marked.add(line)
        in_comment ^= text.count("%%") % 2 == 1
    hidden = [(DIRECTOR, line) for line in marked]
    sql.executemany("UPDATE lines SET audience = ?1, own_audience = ?1 WHERE id = ?2", hidden)
    sql.executemany("UPDATE passages SET audience = ? WHERE card IS NULL AND line = ?", hidden)
    return marked


def shows_mark(text: str) -> bool:
    """Whether a line that format 1 saved whole has a secret in it."""
    callout = re.match(r"\[!([^\]]+)\][+-]?(.{0,30})", text)
    return bool(
        re.search(r"%%|\|\|.+\|\||<section[^<>]*secret", text)
        or (callout and is_secret_callout(callout[0]))
        or secret_starts(text) is not None
    )
