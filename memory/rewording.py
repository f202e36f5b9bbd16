"""How a fact or a name that was taken from a line reads after the line is reworded."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from rapidfuzz.distance import OSA

from memory.name_matching import NameChange, spelt_alike, stands_in
from memory.words import Line

_SAME_STATEMENT = 0.7  # the share of its characters that a quotation must keep
_TOKEN = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff]|\w+(?:['’]\w+)*|\S")
_SENTENCE = re.compile(r"[^.!?…。！？\n]+[.!?…。！？”\"]*")
_NEGATION = re.compile(r"\b(?:no|not|never|cannot)\b|n['’]t\b", re.IGNORECASE)


class _Change(NamedTuple):
    start: int  # in the earlier text
    end: int
    was: str
    now: str

    @property
    def is_spelling(self) -> bool:
        was, now = ("".join(filter(str.isalnum, text.casefold())) for text in (self.was, self.now))
        if was == now:
            return True
        if bool(_NEGATION.search(self.was)) != bool(_NEGATION.search(self.now)) or now in ("un" + was, was[2:]):
            return False
        return bool(was and now) and (OSA.distance(was, now) == 1 or spelt_alike(was, now))


def name_after(name: str, before: str, text: str) -> str:
    """The name with its spelling corrected as the line's was, or else as it is."""
    start = before.find(name)
    changes = _changes(before, text)
    touching = [each for each in changes if each.start < start + len(name) and start < each.end]
    if start < 0 or not touching or not all(each.is_spelling for each in touching):
        return name
    return " ".join(_carried(before, text, start, start + len(name)).split()) or name


def fact_after(fact: str, card_name: str, before: Line, text: str) -> str:
    """Empty if the line no longer says it."""
    quoted, changes = fact.removeprefix(f"{before.speaker}: "), _changes(before.text, text)
    if (start := before.text.find(quoted)) < 0:
        return _paraphrase_after(fact, before.text, changes)
    now = _carried(before.text, text, start, start + len(quoted))
    inside = [each for each in changes if start <= each.end and each.start <= start + len(quoted)]
    alike = SequenceMatcher(None, quoted, now, autojunk=False).ratio() >= _SAME_STATEMENT
    if not (alike or all(each.is_spelling for each in inside)):
        now = next((each.strip() for each in _SENTENCE.findall(text) if stands_in(card_name, each)), "")
    return now and fact.removesuffix(quoted) + now


def _paraphrase_after(fact: str, before: str, changes: list[_Change]) -> str:
    """A model's own wording stands unless the sentences that it came from now say something else."""
    used = set(re.findall(r"\w{4,}", fact.casefold()))
    sentences = list(_SENTENCE.finditer(before))
    basis = [each for each in sentences if used & set(re.findall(r"\w+", each[0].casefold()))] or sentences
    for change in changes:
        touches = any(each.start() < max(change.end, change.start + 1) and change.start < each.end() for each in basis)
        if touches and not change.is_spelling:
            return ""
        if touches and any(map(str.isalpha, change.was)) and before.count(change.was) == 1:
            fact = NameChange(" ".join(change.was.split()), change.now, full_names=(change.was,)).apply(fact)
    return fact


def _carried(before: str, text: str, start: int, end: int) -> str:
    """What stands in the new text where this part of the earlier one did. Words added at its ends are left out."""
    old, new = list(_TOKEN.finditer(before)), list(_TOKEN.finditer(text))
    inside = {at for at, token in enumerate(old) if token.start() < end and start < token.end()}
    kept: list[int] = []
    for tag, first, past, new_first, new_past in _alignment(old, new):
        if tag == "equal":
            kept += [new_first + at - first for at in range(first, past) if at in inside]
        elif inside.intersection(range(first, past)):
            kept += range(new_first, new_past)
    return text[new[kept[0]].start() : new[kept[-1]].end()] if kept else ""


def _alignment(old: list[re.Match[str]], new: list[re.Match[str]]) -> list[tuple[str, int, int, int, int]]:
    """As difflib's opcodes. Where as many words come as go, each is a change of its own."""
    matcher = SequenceMatcher(None, [each[0] for each in old], [each[0] for each in new], autojunk=False)
    steps: list[tuple[str, int, int, int, int]] = []
    for tag, first, past, new_first, new_past in matcher.get_opcodes():
        if tag == "replace" and past - first == new_past - new_first:
            steps += [(tag, first + n, first + n + 1, new_first + n, new_first + n + 1) for n in range(past - first)]
        else:
            steps.append((tag, first, past, new_first, new_past))
    return steps


def _changes(before: str, text: str) -> list[_Change]:
    old, new = list(_TOKEN.finditer(before)), list(_TOKEN.finditer(text))

    def span(tokens: list[re.Match[str]], first: int, past: int) -> tuple[int, int]:
        if first < past:
            return tokens[first].start(), tokens[past - 1].end()
        at = tokens[first - 1].end() if first else 0
        return at, at

    spans = [(span(old, a, b), span(new, c, d)) for tag, a, b, c, d in _alignment(old, new) if tag != "equal"]
    return [_Change(a, b, before[a:b], text[c:d]) for (a, b), (c, d) in spans]
