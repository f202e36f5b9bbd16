"""Screenplays and character sheets as PDF.

Typst sets them, since it shapes every script and falls back from font to font. The words reach its templates as JSON,
so none is ever read as markup.
"""

import json
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import asdict
from importlib.resources import files
from itertools import groupby
from pathlib import Path
from typing import Any

import typst

from assistant.export.contents import Contents
from assistant.export.screenplay import Screenplay
from memory.words import rewrite
from rules_core.errors import CuecardError, Remedy

_TEMPLATES = Path(__file__).parent
_MOST_NAMED = 12

Warn = Callable[[str], None]


def screenplay_pdf(play: Screenplay, warn: Warn) -> bytes:
    return _typeset("screenplay.typ", asdict(play), warn)


def sheets_pdf(contents: Contents, warn: Warn) -> bytes:
    if not contents.view.characters:
        raise CuecardError("The story has no character sheets yet.", remedy=Remedy.MAKE_CHARACTER)
    sheets = [
        {
            **each.model_dump(),
            "player": contents.seat_name(each.seat),
            "groups": [
                {"heading": heading, "traits": [trait.model_dump() for trait in traits]}
                for heading, traits in groupby(each.traits, lambda trait: trait.heading)
            ],
        }
        for each in contents.view.characters
    ]
    return _typeset("sheets.typ", {"title": contents.title, "credit": contents.credit, "sheets": sheets}, warn)


def _typeset(template: str, data: dict[str, Any], warn: Warn) -> bytes:
    fonts = _fonts()
    used = sorted(each for each in set(json.dumps(data, ensure_ascii=False)) if not each.isascii())
    codes = {each: f"[U+{ord(each):04X}]" for each in _undrawable(used, fonts)}
    notice = ""
    if codes:
        named = [f"{code} {unicodedata.name(each, '').lower()}".strip() for each, code in codes.items()]
        more = f" and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else ""
        notice = (
            "No font on this computer has these characters, so the PDF gives their codes: "
            f"{', '.join(named[:_MOST_NAMED])}{more}. Install a font that has them, such as Noto, and export again."
        )
        warn(notice)
        table = str.maketrans(codes)
        data = rewrite(data, lambda text: text.translate(table))
    inputs = {"data": json.dumps({**data, "notice": notice})}
    return typst.compile(_TEMPLATES / template, font_paths=fonts, sys_inputs=inputs)


def _fonts() -> typst.Fonts:
    """Courier Prime and Noto Sans CJK, as well as Typst's own fonts and the system's."""
    folders = files("screenplain") / "export" / "courier_prime", files("noto_cjk_sans_otc")
    return typst.Fonts(font_paths=[str(folder) for folder in folders])


def _undrawable(characters: Sequence[str], fonts: typst.Fonts) -> list[str]:
    """Typst draws a box without a word, unless it is held to PDF/A. Even then it names only the first."""
    try:
        inputs = {"text": " ".join(characters)}
        typst.compile(b"#sys.inputs.text", font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        if half := len(characters) // 2:
            return _undrawable(characters[:half], fonts) + _undrawable(characters[half:], fonts)
        return list(characters) if "could not be displayed" in error.message else []
    return []
