"""Clocks and random tables, as Directors write them."""

import re
from itertools import pairwise

from assistant.play.prep.notes.found import clipped
from assistant.play.prep.notes.outline import Node
from assistant.text import sentences
from prompts.prep_labels import labels, section_of
from prompts.treatment import Clock, RandomTable

_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNT = rf"(\d{{1,2}}|{'|'.join(_NUMBERS)})"
_CLOCK = re.compile(r"\b(?:progress |doom )?(?:clock|countdown|timer|track(?:er)?|grim portents)\b", re.I)
_BOXES = re.compile(r"(?:(?:\[[ xX✓_]?\]|\([ xX]\)|[☐☑☒□■▢▣◻◼⬜⬛○●◯◉⚪⚫▯▮░█◇◆])\ufe0f? ?){3,}")
_FILLED_BOX = re.compile(r"[xX✓☑☒■▣◼⬛●◉⚫▮█◆]")
_FRACTION = re.compile(rf"\b{_COUNT}(?: ?/ ?| of | out of ){_COUNT}\b(?!/)", re.I)
_SEGMENTS = labels("wording")["segments"]
_SIZE = re.compile(rf"\b{_COUNT}[ -]?{_SEGMENTS}\b|\b(?:{_SEGMENTS}|size|length|max)\s*[:=]\s*{_COUNT}\b", re.I)
_BARE_SIZE = re.compile(
    rf"[(\[]{_COUNT}[)\]]|\b{_COUNT}[ -]clock\b|\bclock(?: of|:)? {_COUNT}\b|[:,–—-] ?(\d\d?)\W*$", re.I
)
_DONE = r"(?:filled|ticked|marked|done|full|gone)"
_FILLED = re.compile(
    rf"\b{_COUNT}(?: {_SEGMENTS})?(?: (?:is|are))?(?: already)? {_DONE}\b(?!: ?\d)|\b{_COUNT} already\b"
    rf"|\b(?:{_DONE}|current(?:ly)?|progress|(?:starts?|starting|now|currently|already|it's|is) (?:at|on|with))\s*:? {_COUNT}\b",
    re.I,
)
_DIE = re.compile(r"(?<![\w+])\d?d(?:\d{1,3}\b|%)(?! ?(?:[+x×]|damage|dmg|hp))", re.I)
_FACES = re.compile(r"(\d{1,3})(?: ?[-–—] ?(\d{1,3}))?\+?\.?")
_INLINE_ROW = re.compile(
    r"(?:^|(?<=[\s(,;:]))(?:on an? )?(\d{1,2})(?:(?:[-–]| or | to )(\d{1,2}))?(?:[.):,=]|\s[-–—=])?\s+", re.I
)
_EDGES = " .,:;-–—=\"“”'|"


def clock_in(node: Node, *, expected: bool, heading: str) -> Clock | None:
    """`expected` says that it stands in a list of clocks. `heading` names one that has no name of its own."""
    own = node.text
    named = _CLOCK.search(node.parts()[0]) or re.search(rf"[(\[][^)]*{_CLOCK.pattern}", own, re.I)
    if node.kind != "heading" and len(sentences(own)) > 1 and not (expected or named):
        return None
    if not (expected or _CLOCK.search(own) or _BOXES.search(own)):
        return None
    below = [each.text for each in node.walk()][1:]
    sure = expected or section_of(node.parts()[0]) == "clocks"
    size, filled = _progress(own, sure=bool(sure or named))
    if not size and (sure or named):
        several = sum(bool(_progress(each.text, sure=False)[0]) for each in node.children) > 1
        if section_of(own) == "clocks" and (several or re.search(r"clocks|downs|timers|tracks|ers", own, re.I)):
            return None
        size, filled = _progress(" ".join(below), sure=False)
        if section_of(own) == "clocks" and size and not _SIZE.match(below[0]) and _name(below[0]):
            return None
        steps = [each for each in node.walk() if each.kind == "item" and each is not node]
        rows = sum(len(each.rows) - 1 for each in node.walk() if each.rows)
        size = size or (len(steps) + rows if sure and len(steps) + rows > 2 else 0)
    if not 0 < size <= 100:
        return None
    if found := _FILLED.search(" ".join([own, *below])):
        filled = filled or _number(found)
    name = _name(own) or heading or "Clock"
    rest = own.partition(name)[2] if len(own) > len(name) + 35 else ""
    cells = [" ".join(row) for each in node.walk() for row in each.rows[1:]]
    about = " ".join([re.sub(r"^\W*(\(.*?\))?\W*", "", _BOXES.sub("", rest)), *below, *cells]).strip()
    return Clock(name=clipped(name, 200), size=size, filled=min(filled, size), about=clipped(about))


def table_in(node: Node, *, expected: bool, heading: str) -> RandomTable | None:
    """`expected` says that it stands in a list of tables."""
    if node.rows:
        return _from_cells(node.rows, heading, expected=expected)
    if inline := _inline_rows(node.text):
        return _table(_table_name(inline[0]) or heading, inline[1])
    die, label = _DIE.search(node.text), node.parts()[0]
    short = node.kind == "heading" or len(node.text.split()) < 14 or node.text.endswith(":")
    grid = next((each for each in node.children[:2] if each.rows), None)
    if short and grid and (rolled := _from_cells(grid.rows, node.text, expected=False)) and len(node.children) < 3:
        return rolled
    if not (short and (die or expected or section_of(label) == "tables" or re.search(r"\btable\W*$", label, re.I))):
        return None
    name = _table_name(node.text) or heading
    inner = [each for each in node.walk() if each is not node]
    if (
        any(each.kind == "heading" for each in inner)
        or sum(bool(_DIE.search(each.text)) for each in inner if each.children) > 1
    ):
        return None
    if len(grids := [each for each in inner if each.rows]) == 1:
        return _from_cells(grids[0].rows, name, expected=True)
    items = [each for each in inner if each.faces] or [each for each in inner if each.kind == "item"]
    if not die and (
        any(each.children for each in node.children)
        or not (expected or any(each.faces for each in items) or section_of(label) == "tables")
    ):
        return None
    if not items and die:
        items = node.children
        if len(items) == 1 and (inline := _inline_rows(f"{die[0]}: {items[0].text}")):
            return _table(name, inline[1])
    rows = [
        (
            each.text
            if each.faces
            else re.sub(r"^\d{1,2} ", "", each.text)
            if all(x.text[:1].isdigit() for x in items)
            else each.text,
            each.faces or 1,
        )
        for each in items
    ]
    return _table(name, rows)


def _progress(text: str, *, sure: bool) -> tuple[int, int]:
    """A clock's size, and how much of it is filled. A bare number counts only where a clock is `sure`."""
    if boxes := _BOXES.search(text):
        marks = re.findall(r"\[.?\]|\(.\)|[^\s\ufe0f]", boxes[0])
        return len(marks), sum(bool(_FILLED_BOX.search(each)) for each in marks)
    if fraction := _FRACTION.search(text):
        return _value(fraction[2]), _value(fraction[1])
    found = _SIZE.search(text) or (sure and _BARE_SIZE.search(text))
    return (_number(found), 0) if found else (0, 0)


def _value(word: str) -> int:
    return int(word) if word.isdigit() else _NUMBERS.index(word.casefold())


def _number(found: re.Match[str]) -> int:
    return _value(next(filter(None, found.groups())))


def _name(text: str) -> str:
    if quoted := re.search(r'["“]([^"”]{3,60})["”]', text[:90]):
        return quoted[1].strip(_EDGES)
    if called := re.search(rf"{_CLOCK.pattern}[^.]*? (?:for|called|named|until|before) ([^.,;:(]{{3,60}})", text, re.I):
        if len(text[: called.start()].split()) > 1 and not re.search(r"[:(]", text[: called.start(1)]):
            return called[1].strip(_EDGES)
    for pattern in (_BOXES, _FRACTION, _SIZE, _BARE_SIZE):
        text = pattern.sub("|", text)
    pieces = (each.strip(_EDGES) for each in re.split(r"[|:()\[\]–—]|\s-\s|(?<=\w{3})\.\s", text))
    names = (each for each in pieces if re.search(r"\w\w", _CLOCK.sub("", re.sub(r"(?i)^(the|an?)\b", "", each))))
    return next(names, "")


def _table_name(text: str) -> str:
    text = re.sub(r"\(\s*(roll\b[^)]*|\d?d[\d%]+[^)]*)\)", "", text, flags=re.I)
    text = re.sub(
        r"\b(roll(?: an?| on)? )?\d?d(\d+|%)( (for|on|to see)\b)?",
        "",
        sentences(text)[-1] if text.strip() else "",
        flags=re.I,
    )
    return " ".join(re.sub(r"^\W*(random )?table\s*[:–—-]", "", text, flags=re.I).split()).strip(_EDGES)


def _from_cells(rows: list[list[str]], name: str, *, expected: bool) -> RandomTable | None:
    headed = not _FACES.fullmatch(rows[0][0])
    head, body = (rows[0], rows[1:]) if headed else ([""], rows)
    faces = [_FACES.fullmatch(row[0]) for row in body]
    rolled = _DIE.search(head[0]) or re.search(r"\b(roll|die|dice)\b", head[0], re.I)
    if not (
        all(faces)
        and (
            rolled
            or expected
            or (
                len(head) < 3
                and not re.search(r"tick|seg|step|stage", head[0], re.I)
                and not section_of(head[-1])
                and head[0] != "#"
            )
        )
    ):
        return _table(name, [("; ".join(filter(None, row)), 1) for row in body]) if expected else None
    if not name or (section_of(name) == "tables" and len(name.split()) < 3 and "table" in name.casefold()):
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
