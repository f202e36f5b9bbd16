"""A table that is not for rolling on, as the entries that its rows stand for."""

import re

from assistant.play.prep.notes.entries import kind_of
from assistant.play.prep.notes.outline import Node
from prompts.prep_labels import field_of, kind_of_entry, labels

_SECTIONS = {"place": "scenes", "want": "cast", "secret": "cast", "clue": "scenes", "size": "clocks"}
_LABELS = {"want": "Wants", "secret": "Secret", "clue": "Clues", "size": "Segments", "filled": "Filled"}
_BLANK = re.compile(r"\W*|none|n/a|nothing", re.I)


def entries_in(grid: list[list[str]], section: str) -> list[Node]:
    """`section` is the kind of list that the table stands in. Its own columns can say otherwise."""
    head, *rows = grid
    if len(head) == 2 and all(field_of(row[0]) or row[0].casefold() == "name" for row in rows):
        return [Node(": ".join(row)) for row in grid if all(row)]
    if len(head) > 1 and all(re.fullmatch(r"[\d#.]*", row[0]) for row in rows):
        head, rows = head[1:], [row[1:] for row in rows]
    kinds = list(map(_column_kind, head))
    if section not in ("leads", "clues"):
        is_timetable = all(re.match(r"\d\d?[:.]\d\d", row[0]) for row in rows) and "clue" not in kinds
        own = kind_of_entry(head[0]) or next((_SECTIONS[kind] for kind in kinds if kind in _SECTIONS), "")
        section = (
            ""
            if is_timetable
            else section
            if section in ("cast", "scenes") and not kind_of_entry(head[0])
            else own or section
        )
    return [_entry(kinds, head, row, section) for row in rows if row and row[0]]


def _column_kind(name: str) -> str:
    loosely = (kind for kind, pattern in labels("columns").items() if re.search(rf"\b{pattern}", name, re.I))
    return next(loosely, "") or kind_of(name)


def _entry(kinds: list[str], head: list[str], row: list[str], section: str) -> Node:
    cells = [each for each in zip(kinds, head, row, strict=False) if not _BLANK.fullmatch(each[2])]
    if section == "clues":
        clue = next((cell for kind, _, cell in cells if kind in ("clue", "secret")), max(row, key=len))
        # A clue is placed by the heading above it.
        beside = " ".join(cell for cell in row if cell != clue)
        return Node(beside, "heading", holds=section, children=[Node(clue, "item")])
    if section not in ("cast", "leads", "scenes", "clocks"):
        return Node("; ".join(filter(None, row)), holds="public" if section == "public" else "other")
    name, more = Node(row[0]).parts() if section != "scenes" else (row[0], "")
    labelled = [
        # Only the second column can be a description unless it says so, since a description is public.
        f"{_LABELS.get(kind) or (column if kind else 'Note')}: {cell}" if kind or column != head[1] else cell
        for kind, column, cell in cells[1:]
    ]
    return Node(name, "heading", holds=section, children=[Node(each, "item") for each in (more, *labelled) if each])
