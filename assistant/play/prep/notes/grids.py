"""A table that is not for rolling on, as the entries that its rows stand for."""

import re

from assistant.play.prep.notes.entries import kind_of
from assistant.play.prep.notes.outline import Node
from prompts.prep_labels import field_of, kind_of_entry

_BLANK = re.compile(r"\W*|none|n/a|nothing", re.I)


def entries_in(grid: list[list[str]], section: str) -> list[Node]:
    """`section` is the kind of list that the table stands in. Its own first column can say otherwise."""
    head, *rows = grid
    if len(head) == 2 and all(field_of(row[0]) or row[0].casefold() == "name" for row in rows):
        return [Node(": ".join(row)) for row in grid if all(row)]
    if len(head) > 1 and all(re.fullmatch(r"[\d#.]*", row[0]) for row in rows):
        head, rows = head[1:], [row[1:] for row in rows]
    kinds = [kind_of(each) for each in head]
    own = kind_of_entry(head[0]) or ("scenes" if kinds[0] == "place" else "")
    if section not in ("leads", "clues"):
        section = own or section or ("cast" if {"want", "secret"} & set(kinds) else "")
    return [_entry(head, kinds, row, section) for row in rows if row and row[0]]


def _entry(head: list[str], kinds: list[str], row: list[str], section: str) -> Node:
    cells = [each for each in zip(head, kinds, row, strict=False) if not _BLANK.fullmatch(each[2])]
    if section == "clues":
        clue = next((cell for _, kind, cell in cells if kind in ("clue", "secret")), max(row, key=len))
        # A clue is placed by the heading above it.
        return Node(
            " ".join(cell for cell in row if cell != clue), "heading", holds=section, children=[Node(clue, "item")]
        )
    if section not in ("cast", "leads", "scenes", "clocks"):
        return Node("; ".join(filter(None, row)))
    labelled = [
        f"{'Clues' if kind == 'clue' else name}: {cell}" if kind or section == "clocks" else cell
        for name, kind, cell in cells[1:]
    ]
    name, more = Node(row[0]).parts() if section != "scenes" else (row[0], "")
    return Node(name, "heading", holds=section, children=[Node(each, "item") for each in (more, *labelled) if each])
