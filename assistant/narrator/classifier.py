"""Reading a typed move without a capable model: a classifier proposes its kind, and one token confirms a doubt."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from assistant.models.failures import ModelError
from assistant.narrator.reading import ASIDES, ATTACKS, SPEECH, Kind, Person, Reading
from assistant.narrator.targets import (
    Span,
    addresses_someone,
    find_listeners,
    find_mentions,
    find_targets,
    find_victims,
    noun_classifier,
    without_names,
)
from assistant.sentence_classifier import Classifier, Matrix
from assistant.text import sentences, stems
from prompts.moves import move_examples
from prompts.template import template

if TYPE_CHECKING:
    from assistant.models.chat import Chat
    from memory.vectors import Embeds

Chances = dict[Kind, float]

LABELS = ("attack", "speech", "action", "meta")

_RESISTED: tuple[Kind, ...] = ("threaten", "lie", "bargain", "persuade", "steal", "feat")
_NEED_A_TARGET: tuple[Kind, ...] = (*ATTACKS, *SPEECH, "steal")
# Of a line's several clauses, the one whose kind comes first here decides.
_PRECEDENCE: tuple[Kind, ...] = (
    *(*ATTACKS, "steal", "lie", "threaten", "bargain", "persuade", "invite", "feat", "heal", "leave", "talk"),
    *("search", "hide", "aid", "recover", "prepare", "retreat", "approach", "other", *ASIDES),
)
_OUT_OF_CHARACTER = re.compile(r"^\W*ooc\b|\booc\W*$", re.I)
_BRACKETED = re.compile(r"[(\[]+[^()\[\]]*[)\]]+\??")
_QUOTED = re.compile(r'("[^"]*(?:"|$))')
_JOINT = re.compile(r"[,;:]? (?:and then|and|then|but) |[,;:] (?=I |then )")
_FIRST_PERSON = re.compile(r"I\b", re.I)
_NARRATION = re.compile(
    r"(?:(?:While|As|When|Then|So) [^.]*?)?\bI (?!am|was|have|had|know|think|need|want|\w+ed\b)", re.I
)
_SIGN_OF_SPEECH = re.compile(
    r'["?]|\b(?:your?|please|ask|tell|say|lie|threat|offer|beg|plead|bluff|persuad|convinc|brib|promis|claim|pretend'
    r"|shout|yell|call|whisper|greet|explain|warn|demand|insist|order|question|introduc|apolog|thank|talk|invit)",
    re.I,
)
_HINTS = [
    re.compile(pattern, re.I)
    for pattern in (r"^I ", r'^"', r"\?", r"\byour?\b", r"\b(?:him|her|his|them|their|em)\b", r"'ll\b|\bwill\b", "")
]
_LONGEST = 600
_MOST_CLAUSES = 8

# Chosen on evals/cases/play_tuning.toml and evals/cases/moves.toml.
_WHOLE_LINE_SHARE = 0.5
_CONFIRM_BETWEEN = (0.17, 0.88)
_ASK_BETWEEN = (0.42, 0.66)
_SPEECH_IN_NARRATION = 0.3
_SURE_OF_LEAVING = 0.5
_VOTE_BETWEEN = (0.15, 0.75)  # the small model is overconfident, and its "attack" is wrong more often than its "no"

_FITTED: dict[str, Classifier] = {}  # by embedder


def classify_move(
    text: str, actor: str, people: Sequence[Person], embedder: "Embeds | None", chat: "Chat | None"
) -> Reading:
    """What kind of move `text` is, and whom it is aimed at. List the likeliest target first in `people`."""
    text = _in_first_person(_tidied(text), actor, people)
    if not re.search(r"\w", text):
        return Reading("ask_options" if "?" in text else "other")
    mentions = find_mentions(text, people, embedder)
    clauses = _clauses(text)
    parts = [without_names(text, mentions, span) for span in ((0, len(text)), *clauses)]
    # In "I stand and wave", the second clause is read as "I wave".
    parts[1:] = [
        f"I {part}" if _lacks_subject(text, span) else part for part, span in zip(parts[1:], clauses, strict=True)
    ]
    rows = _classifier(embedder).chances(parts if len(clauses) > 1 else parts[:1])
    chances = _blend(rows)
    if _OUT_OF_CHARACTER.search(text) or (_BRACKETED.fullmatch(text) and _is_question(text, chances)):
        return Reading(_likeliest(chances, ASIDES))
    if text.startswith('"') or re.search(r'[,.:] "', text) or addresses_someone(text, mentions):
        chances |= dict.fromkeys(ASIDES, 0.0)
    elif (subject := _NARRATION.match(text)) and not _SIGN_OF_SPEECH.search(text, subject.end()):
        chances |= {kind: chances[kind] * _SPEECH_IN_NARRATION for kind in SPEECH}
    if re.search(r"\?|\byou\b", _QUOTED.sub("", text)):
        chances |= {"talk": chances["talk"] + chances["leave"], "leave": 0.0}  # It asks the way.
    kind, otherwise = _decide(text, chances, chat)
    aimed = next((each for each in (kind, otherwise) if each in _NEED_A_TARGET), None)
    targets: Sequence[Person] = ()
    if aimed in SPEECH and otherwise not in ATTACKS:
        targets = find_listeners(text, mentions, people)
        if kind == "threaten" and targets and not targets[0].opposed:
            targets = find_victims(text, mentions, people)
    elif aimed or (kind not in ASIDES and any(each.fits for each in mentions)):
        deciding = rows[1:, _PRECEDENCE.index(aimed or kind)].argmax() if len(clauses) > 1 else 0
        find = find_victims if aimed in (*ATTACKS, "steal") or otherwise in ATTACKS else find_targets
        targets = find(text, mentions, people, clauses[deciding])
    return Reading(kind, targets[0].id if targets else None, bool(otherwise), otherwise or "other")


def victim_of(text: str, actor: str, people: Sequence[Person], embedder: "Embeds | None") -> str | None:
    """Whom a line that is known to be an attack is aimed at."""
    text = _in_first_person(_tidied(text), actor, people)
    mentions = find_mentions(text, people, embedder)
    found = [each for clause in _clauses(text) for each in find_victims(text, mentions, people, clause)[:1]]
    return found[-1].id if found else None


def warm_up(embedder: "Embeds | None", chat: "Chat | None") -> None:
    """Fit the classifiers, and have a local model cache the confirming prompt, ahead of the first move."""
    _classifier(embedder)
    if embedder:
        noun_classifier(embedder)
    if chat and chat.is_local:
        with suppress(ModelError):
            model_odds("I wait.", chat)


def model_odds(text: str, chat: "Chat") -> dict[str, float]:
    """The model's odds for each of LABELS, from one token."""
    return chat.label_odds("confirm", template("confirm_move").messages(text), LABELS)


def _decide(text: str, chances: Chances, chat: "Chat | None") -> tuple[Kind, Kind | None]:
    """The best guess, and the other side of the doubt if the player should be asked."""
    group, label = max((ATTACKS, "attack"), (ASIDES, "meta"), key=lambda each: _total(chances, each[0]))
    chance = _total(chances, group)
    if chat and _CONFIRM_BETWEEN[0] < chance < _CONFIRM_BETWEEN[1]:
        with suppress(ModelError):
            vote = min(max(model_odds(text, chat)[label], _VOTE_BETWEEN[0]), _VOTE_BETWEEN[1])
            chance = chance * vote / (chance * vote + (1 - chance) * (1 - vote))
    inside, outside = _likeliest(chances, group), _ordinary_kind(chances)
    kind, other = (inside, outside) if chance > 0.5 else (outside, inside)
    return kind, other if _ASK_BETWEEN[0] < chance < _ASK_BETWEEN[1] else None


def _ordinary_kind(chances: Chances) -> Kind:
    """The likeliest kind that is no attack or aside: first speech or action, then rolled or not, and then which."""
    actions = [kind for kind in chances if kind not in (*ATTACKS, *ASIDES, *SPEECH)]
    group = SPEECH if _total(chances, SPEECH) > _total(chances, actions) else actions
    rolled, unrolled = ([kind for kind in group if (kind in _RESISTED) == wanted] for wanted in (True, False))
    if chances["leave"] < _SURE_OF_LEAVING * _total(chances, unrolled):  # It would end the scene.
        unrolled = [kind for kind in unrolled if kind != "leave"]
    return _likeliest(chances, rolled if _total(chances, rolled) > _total(chances, unrolled) else unrolled)


def _blend(rows: Matrix) -> Chances:
    """The chances of the whole line, in the first row, blended with those of its deciding clause."""
    blend = rows[0]
    if len(rows) > 1:
        # Squaring keeps many slight chances of an attack from adding up to a large one.
        sharp = rows[1:] ** 2 / (rows[1:] ** 2).sum(axis=1, keepdims=True)
        none_earlier = np.cumsum(sharp[:, ::-1], axis=1).prod(axis=0)
        blend = _WHOLE_LINE_SHARE * blend + (1 - _WHOLE_LINE_SHARE) * np.diff(none_earlier, prepend=0)[::-1]
    return dict(zip(_PRECEDENCE, blend.tolist(), strict=True))


def _clauses(text: str) -> list[Span]:
    """Quoted speech is one clause. A sentence that starts with "I" is cut where it joins one deed to the next."""
    spans, end = [], 0
    for piece in _QUOTED.split(text):
        for sentence in [piece] if piece.startswith('"') else sentences(piece):
            for clause in _JOINT.split(sentence) if _FIRST_PERSON.match(sentence) else [sentence]:
                start = text.index(clause, end)
                end = start + len(clause)
                if re.search(r"\w", clause):
                    spans.append((start, end))
    return spans[-_MOST_CLAUSES:]


def _lacks_subject(text: str, clause: Span) -> bool:
    return text.endswith((" and ", " then ", " but "), 0, clause[0]) and not _FIRST_PERSON.match(text, clause[0])


def _classifier(embedder: "Embeds | None") -> Classifier:
    name = embedder.name if embedder else ""
    if name not in _FITTED:
        kinds = move_examples().kinds
        examples: dict[str, str] = {kind: "\n".join(_variants(kinds[kind].phrases)) for kind in _PRECEDENCE}
        _FITTED[name] = Classifier(examples, embedder, lambda text, _: [bool(hint.search(text)) for hint in _HINTS])
    return _FITTED[name]


def _variants(phrases: str) -> list[str]:
    """Players often leave out quotation marks, so speech is learnt with and without them."""
    lines = phrases.strip().splitlines()
    return [*lines, *(line.strip('"') for line in lines if re.fullmatch(r'"[^"]*"', line))]


def _tidied(text: str) -> str:
    """With plain quotes and spaces. Of a very long line, the start and the end."""
    text = text.encode(errors="replace").decode()  # a terminal makes lone surrogates of stray bytes
    text = " ".join(text.translate(str.maketrans("“”«»‘’", '""""\'\'')).split())
    text = text if len(text) <= _LONGEST else f"{text[: _LONGEST // 2]} {text[-_LONGEST // 2 :]}"
    return re.sub(r"(?<!\w)'(\w.*?)'(?!\w)", r'"\1"', text)


def _in_first_person(text: str, actor: str, people: Sequence[Person]) -> str:
    """One who was split off from a group has the group's name, so that name is still the actor's as a subject."""
    shared = {part for each in people if each.name != actor for part in each.name.split()}
    names = [re.escape(name) for name in (actor, *actor.split()) if stems(name) and name not in shared]
    subject = rf"(^|[.!?,\"] )(?:(?:one|two|some|all) of )?(?:the )?(?:(?:{'|'.join(names)}) )+"
    return re.sub(subject, r"\1I ", text, flags=re.I) if names else text


def _is_question(text: str, chances: Chances) -> bool:
    return "?" in text or _total(chances, ASIDES) > _CONFIRM_BETWEEN[0]


def _total(chances: Mapping[Kind, float], kinds: Sequence[Kind]) -> float:
    return sum(chances[kind] for kind in kinds)


def _likeliest(chances: Mapping[Kind, float], kinds: Sequence[Kind]) -> Kind:
    return max(kinds, key=chances.__getitem__)
