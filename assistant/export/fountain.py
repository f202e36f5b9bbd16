"""A screenplay in Fountain. Where its syntax has no escape, an invisible character keeps a player's words plain."""

import re

from assistant.export.screenplay import Element, Screenplay

_GAP = "\u200b"
_HEADING = re.compile(r"(?i)(INT|EXT|EST|INT\.?/EXT|I/E)[ .]")
_MARKS = tuple("(~!@#=>.")


def fountain(play: Screenplay) -> str:
    page = {"Title": play.title, "Credit": play.authors and "Written by", "Author": play.authors, "Source": play.credit}
    blocks = ["\n".join(f"{key}: {_plain(value)}" for key, value in page.items() if value)]
    for at, element in enumerate(play.elements):
        if element.kind == "part" and at:
            blocks.append("===")
        blocks.append(_block(element))
    return "\n\n".join(blocks) + "\n"


def _block(element: Element) -> str:
    text = _plain(element.text)
    match element.kind:
        case "part":
            return f"> {text} <"
        case "heading":
            # A full stop forces a heading only before a letter or a digit.
            mark = "" if _HEADING.match(text) else "." if text[:1].isalnum() else ".SCENE "
            return f"{mark}{text} #{element.number}#" if element.number else f"{mark}{text}"
        case "action":
            ordinary = (text[0].isalpha() or text[0] in '"“') and not text.isupper() and not _HEADING.match(text)
            return text if ordinary else f"!{text}"
        case "dialogue":
            ordinary = bool(re.fullmatch("[A-Z][A-Z '-]*", text)) and not _HEADING.match(text)
            cue = text if ordinary else f"@{text}{_GAP * text.endswith('^')}"
            manner = [f"({_plain(element.manner)})"] if element.manner else []
            return "\n".join([cue, *manner, *(_GAP * line.startswith(_MARKS) + _plain(line) for line in element.lines)])


def _plain(text: str) -> str:
    # screenplain uses these private characters for emphasis.
    text = re.sub("[\ue700-\ue706]", lambda found: f"[U+{ord(found[0]):04X}]", text)
    text = re.sub(r"\[(?=\[)|\](?=\])|\\(?=[\\*_])", rf"\g<0>{_GAP}", text).replace("*", r"\*")
    # Not every reader knows \_, but none starts to underline before a space, even a hair's.
    head, last, tail = text.rpartition("_")
    return re.sub(r"_(?!\s)", "_\u200a", head) + last + tail
