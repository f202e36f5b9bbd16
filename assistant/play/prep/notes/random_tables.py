"""Tables to roll on, as Directors write them."""

import re
from dataclasses import replace
from itertools import pairwise

from assistant.play.prep.notes.found import EDGES, clipped
from assistant.play.prep.notes.outline import Node
from assistant.text import sentences
from prompts.prep_labels import section_of
from prompts.treatment import RandomTable

_DIE = re.compile(r"(?<![\w+])\d?d(?:\d{1,3}\b|%)(?! ?(?:[+x×]|damage|dmg|hp))", re.I)
_FACES = re.compile(r"(\d{1,3})(?: ?[-–—] ?(\d{1,3}))?\+?\.?")
_INLINE_ROW = re.compile(
    r"(?:^|(?<=[\s(,;:]))(?:on an? )?(\d{1,2})(?:(?:[-–]| or | to )(\d{1,2}))?(?:[.):,=]|\s[-–—=])?\s+", re.I
)
_COUNTED = re.compile(r"\d{1,2} ")
_LONGEST_TITLE = 13  # words


def table_in(node: Node, *, expected: bool, heading: str) -> RandomTable | None:
    """`expected` says that it stands in a list of tables. `heading` names one that has no name of its own."""
    if node.rows:
        return _from_cells(node.rows, heading, expected=expected)
    if inline := _inline_rows(node.text):
        return _table(_table_name(inline[0]) or heading, inline[1])
    if not (node.kind == "heading" or len(node.text.split()) <= _LONGEST_TITLE or node.text.endswith(":")):
        return None
    label, name = node.parts()[0], _table_name(node.text) or heading
    die, titled = _DIE.search(node.text), expected or section_of(label) == "tables"
    listed = next((each for each in node.children if each.text.casefold() in ("rows:", "results:", "entries:")), node)
    node = replace(node, children=listed.children)
    inner = list(node.walk())[1:]
    grids = [each.rows for each in inner if each.rows]
    if any(each.kind == "heading" or (each.children and _DIE.search(each.text)) for each in inner) or len(grids) > 1:
        return None
    if grids:
        sure = bool(die or titled)
        return _from_cells(grids[0], name, expected=sure) if sure or len(inner) < 3 else None
    items = [each for each in inner if each.faces] or [each for each in inner if each.kind == "item"]
    if die and not items:
        return _from_plain_rows([each.text for each in node.children], name, die[0])
    numbered = any(each.faces for each in items) and re.search(r"\btable\W*$", label, re.I)
    if not die and (any(each.children for each in node.children) or not (titled or numbered)):
        return None
    if all(_COUNTED.match(each.text) and not each.faces for each in items):
        return _from_plain_rows([each.text for each in items], name, "")
    return _table(name, [(each.text, each.faces or 1) for each in items])


def _from_plain_rows(rows: list[str], name: str, die: str) -> RandomTable | None:
    if len(rows) == 1 and (inline := _inline_rows(f"{die}: {rows[0]}")):
        return _table(name, inline[1])
    numbered = sorted((int(row.split()[0]), row.partition(" ")[2]) for row in rows if _COUNTED.match(row))
    counted = [text for _, text in numbered]
    return _table(name, [(row, 1) for row in (counted if len(counted) > 1 else rows)])


def _table_name(text: str) -> str:
    text = re.sub(r"(?i)\(\s*(roll\b[^)]*|\d?d[\d%]+[^)]*)\)", "", text)
    text = re.sub(r"(?i)\b(roll(?: an?| on)? )?\d?d(\d+|%)( (for|on|to see)\b)?", "", "".join(sentences(text)[-1:]))
    text = re.sub(r"(?i)^\W*(name|(random )?table( \w{1,2})?)\s*[:–—-]", "", text)
    return " ".join(text.split()).strip(EDGES)


def _from_cells(rows: list[list[str]], name: str, *, expected: bool) -> RandomTable | None:
    head, body = ([""], rows) if _FACES.fullmatch(rows[0][0]) else (rows[0], rows[1:])
    faces = [_FACES.fullmatch(row[0]) for row in body]
    rolled = _DIE.search(head[0]) or re.search(r"(?i)\b(roll|die|dice)\b", head[0])
    numbered_list = len(head) > 2 or re.search(r"(?i)tick|seg|step|stage|#", head[0]) or section_of(head[-1])
    if not all(faces) or not (rolled or expected or not numbered_list):
        return _table(name, [("; ".join(filter(None, row)), 1) for row in body]) if expected else None
    if not name or re.fullmatch(r"(?i)(\w+ )?tables?", name):
        name = head[-1] or name
    # "00" is the top of a d100.
    weights = [max((int(each[2]) or 100) - int(each[1]) + 1, 1) if each and each[2] else 1 for each in faces]
    texts = ["; ".join(filter(None, row[1:])) for row in body]
    return _table(_table_name(name), list(zip(texts, weights, strict=True)))


def _inline_rows(text: str) -> tuple[str, list[tuple[str, int]]] | None:
    """The words before "1 rain, 2-3 fog, 4 sun", and those rows."""
    if not (die := _DIE.search(text)):
        return None
    marks: list[re.Match[str]] = []
    for mark in _INLINE_ROW.finditer(text, die.end()):
        if int(mark[1]) == (int(marks[-1][2] or marks[-1][1]) + 1 if marks else 1):
            marks.append(mark)
    if len(marks) > 2:
        ends = [after.start() for _, after in pairwise(marks)]
        words = [text[mark.end() : end] for mark, end in zip(marks, ends, strict=False)]
        words += sentences(text[marks[-1].end() :])[:1]
        rows = [re.sub(r"[\s,;/|.(]*(\b(and|or))?[\s(]*$", "", each) for each in words]
        weights = [max(int(mark[2] or mark[1]) - int(mark[1]) + 1, 1) for mark in marks]
        return text[: marks[0].start()], list(zip(rows, weights, strict=False))
    before, colon, listed = text[die.end() :].partition(":")
    for separator in (";", " / ", "|", ","):
        rows = [re.sub(r"^(and|or) ", "", each.strip(" .")) for each in "".join(sentences(listed)[:1]).split(separator)]
        if colon and str(len(rows)) == die[0].casefold().partition("d")[2]:
            return text[: die.end()] + before, [(each, 1) for each in rows]
    return None


def _table(name: str, rows: list[tuple[str, int]]) -> RandomTable | None:
    rows = [row for row in rows if row[0]][:1000]
    if len(rows) < 2:
        return None
    weights = tuple(weight for _, weight in rows)
    return RandomTable(
        name=clipped(name, 200) or "Table",
        rows=tuple(clipped(text) for text, _ in rows),
        weights=weights if max(weights) > 1 else (),
    )
