"""Markdown notes: a line for each paragraph, list item or table row, with its heading as the speaker."""

import re
import unicodedata

from markdown_it import MarkdownIt
from markdown_it.token import Token

from memory.sources import NewLine
from memory.words import plain

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:)(?:.+\n)*?---[ \t]*$", re.M)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
# Only real tags: notes also say things like <name unknown>.
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|</?(?:a|b|i|u|em|strong|span|su[bp]|mark)\b[^<>]*>", re.S | re.I)
_BREAKS = re.compile(r"</?(?:br|hr|p|div|img|details|summary|center|table|t[rdh]|[uo]l|li|h[1-6])\b[^<>]*>", re.I)


def read_lore(text: str) -> list[NewLine]:
    body = _FRONT_MATTER.sub("", unicodedata.normalize("NFC", text))
    tokens = MarkdownIt("commonmark").enable("table").parse(body)
    lines: list[NewLine] = []
    heading = ""
    columns: list[str] = []
    cells: list[str] = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        inside, words = before.type if before else "", _words(token)
        if token.type == "table_open":
            columns = []
        elif inside == "heading_open":
            heading = words
        elif inside == "th_open":
            columns.append(words)
        elif inside == "td_open":
            cells.append(words)
        elif token.type == "tr_close":
            pairs = zip(columns, cells, strict=False)
            words, cells = "; ".join(f"{column}: {cell}" if column else cell for column, cell in pairs if cell), []
        if words and inside not in ("heading_open", "th_open", "td_open"):
            lines.append(NewLine(heading, words))
    return lines


def _words(token: Token) -> str:
    return " ".join(_WIKI_LINK.sub(r"\1", plain(_text(token))).split())


def _text(token: Token) -> str:
    if token.children:
        return "".join(map(_text, token.children))
    if token.type in ("html_block", "html_inline"):
        return _BREAKS.sub(" ", _MARKUP.sub("", token.content))
    return " " if token.type in ("softbreak", "hardbreak") else token.content
