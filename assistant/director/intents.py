"""What kind of action a line is, as learnt from prompts/intents.toml."""

import re
from functools import cache
from typing import TYPE_CHECKING

from assistant.classifying import Classifier, stem
from assistant.director.clauses import pieces
from prompts.intents import phrasebook

if TYPE_CHECKING:
    from memory.vectors import Embeds

HOSTILE = ("attack", "shoot", "trick", "pressure", "steal")

_ROLL_ABOVE = 0.5
_SURELY = 0.85
_SOMEONE = frozenset({"him", "her", "them", "his", "their", "em"})
_SPOKEN_TO = re.compile(r"\b(?:you|your|friend)\b", re.I)
_THREAT = re.compile(
    r"\b(?:or|unless|if)\b.*(?:'ll|\bwill\b)|(?:'ll|\bwill\b).*\b(?:unless|if)\b|\bor (?:I|else)\b", re.I
)

_FITTED: dict[str, Classifier] = {}


def classify(text: str, embedder: "Embeds | None") -> str:
    if not re.search(r"\w", text):
        return "other"
    clauses = [clause for clause in pieces(text)[::2] if len(clause.split()) > 2]
    chances = _classifier(embedder).chances([text, *(clauses if len(clauses) > 1 else ())])
    rows = [dict(zip(phrasebook().intents, row, strict=True)) for row in chances.tolist()]
    hostility = [sum(row[name] for name in HOSTILE) for row in rows]
    # A blow that nobody meant is the worst misreading, so a quiet verb with no hostile word gets the benefit of doubt.
    cued = {name for name in rows[0] if cue_at(text, name) is not None}
    bar = (
        _SURELY
        if cued and cued.isdisjoint(HOSTILE) and max(HOSTILE, key=rows[0].__getitem__) == "attack"
        else _ROLL_ABOVE
    )
    # One blow among several quiet clauses is still a blow.
    for row, score in zip(rows, hostility, strict=True):
        if score > (bar if row is rows[0] else _SURELY):
            return max(HOSTILE, key=row.__getitem__)
    return max((name for name in rows[0] if name not in HOSTILE), key=rows[0].__getitem__)


def cue_at(text: str, intent: str) -> int | None:
    """Where the first word that hints at an intent starts."""
    words = list(re.finditer(r"[\w']+", text))
    for at, word in enumerate(words):
        pair = "_".join(stem(each[0]) for each in words[at : at + 2])
        if {stem(word[0]), pair} & _cues()[intent]:
            return word.start()
    return None


@cache
def _cues() -> dict[str, set[str]]:
    return {
        name: {"_".join(map(stem, cue.split("_"))) for cue in intent.cues.split()}
        for name, intent in phrasebook().intents.items()
    }


def _hints(text: str, terms: set[str]) -> list[bool]:
    """Each kind of cue, alone and with somebody to do it to: "I kick the door" is not "I kick him"."""
    cued = [bool(terms & cues) for cues in _cues().values()]
    someone = bool(terms & _SOMEONE)
    places = [cue_at(text, name) if each else None for name, each in zip(_cues(), cued, strict=True)]
    first = min((place for place in places if place is not None), default=-1)
    return [
        *cued,
        *(each and someone for each in cued),
        *(place == first for place in places),
        *(someone, '"' in text, "?" in text, bool(_SPOKEN_TO.search(text)), bool(_THREAT.search(text)), True),
    ]


def _classifier(embedder: "Embeds | None") -> Classifier:
    name = embedder.name if embedder else ""
    if name not in _FITTED:
        examples = {kind: intent.phrases for kind, intent in phrasebook().intents.items()}
        _FITTED[name] = Classifier(examples, embedder, _hints)
    return _FITTED[name]
