"""Cutting a player's line down to what their character really does."""

import re

LONGEST = 1200

_QUOTED = re.compile(r'"[^"]*(?:"|$)')
_JOINT = re.compile(r"((?<!\bMr)(?<!\bMrs)(?<!\bDr)[.!?;,]+\s+|\s[-–—]+\s|\s+(?:and then|and|but|then|so(?= I ))\s+)")
_NOT_DONE = re.compile(
    r"(?:(?:I|we|s?he|they)(?:'m| am| is|'ll| will| do| does| did| really)?\s+)?"
    r"(?:do ?n'?t|doesn'?t|didn'?t|won'?t|not|never|refuses? to|decides? (?:not to|against)|resists? the urge"
    r"|could|almost|nearly|considers?|thinks? about|(?:am |is )?tempted)\s+(?!know|have|care)\w+.*",
    re.I,
)
_FORGONE = re.compile(
    r"\b(?:instead of|rather than|without) \w+(?: (?:at|to))?(?: (?:him|her|them|anyone|the \w+))?,?", re.I
)
_ULTIMATUM = re.compile(r"\b(?:until|unless|till|if|or I)\b", re.I)


def tidied(text: str) -> str:
    """With plain quotes and spaces. Of a very long line, the start and the end."""
    text = " ".join(text.translate(str.maketrans("“”«»‘’", '""""\'\'')).split())
    text = re.sub(r"(?<!\w)'(\w.*?)'(?!\w)", r'"\1"', text)
    return text if len(text) <= LONGEST else f"{text[: LONGEST // 2]} {text[-LONGEST // 2 :]}"


def pieces(text: str) -> list[str]:
    """Clauses at even places and what joins them at odd ones. Speech is never cut."""
    covered = _QUOTED.sub(lambda speech: '"' * len(speech[0]), text)
    cuts = [0, *(edge for joint in _JOINT.finditer(covered) for edge in joint.span()), len(text)]
    return [text[cuts[at] : cuts[at + 1]] for at in range(len(cuts) - 1)]


def deeds(text: str) -> str:
    """The line without what is refused or only thought of, as in "I don't shoot"."""
    parts, kept = [*pieces(text), ""], []
    for clause, joint in zip(parts[::2], parts[1::2], strict=True):
        if '"' in clause:
            kept += [clause, joint]
        elif not _NOT_DONE.fullmatch(clause) or _ULTIMATUM.search(clause):
            kept += [_FORGONE.sub("", clause), joint]
    return "".join(kept).strip(" ,")
