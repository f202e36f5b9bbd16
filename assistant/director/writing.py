"""Step 5, write: a beat as prose, a checked sentence at a time."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from pydantic import BaseModel

from assistant.director.beats import Beat
from assistant.director.briefing import briefing, wants
from assistant.director.checking import Check, tells
from assistant.director.desk import Desk
from assistant.director.oracle import Oracle
from assistant.director.wording import capitalised, sentences, stems
from assistant.happenings import Happening
from prompts.lexicon import words
from prompts.template import template
from rules_core.views import View

if TYPE_CHECKING:
    from assistant.models.chat import Chat

MOST_SENTENCES = 4
LONGEST_ACTION = 200  # characters: each fresh token costs the built-in model 20 ms

_ENOUGH_WORDS = 5  # for a first clause to stand alone
_HEATS = (0.5, 0.8)  # one for each try
_NEXT_CLAUSE = re.compile(
    r",? (?:and|as|but|while|revealing|causing|sending|leaving|making|knocking|forcing)\b|[;:—]"
    r"|,(?= (?:an?|the|its|his|her|their|then|which|who|\w+ing|\w+ed) )"  # not the comma in "a narrow, green wall"
)
_LEFT_TO_THE_BEAT = re.compile(r"\b(reveal\w*|says?|speaks?|repl(y|ies)|answers?|nothing|empty|gesture)\b", re.I)
_FROM_EXAMPLES = stems("Teo cook bandits clerk guard coins onions")
_RESULTS = {
    "lands": "it hits {target}", "misses": "it misses", "sways": "{target} [is|are] shaken",
    "falls flat": "{target} [is|are] unmoved", "works": "it works", "fails": "it fails",
    "gesture": "{target} [makes|make] a small gesture, without speaking", "reply": "{target} ({trait}) [replies|reply]",
}  # fmt: skip


class _Plan(BaseModel):
    beat: str


def write(desk: Desk, oracle: Oracle, view: View, beat: Beat, facts: Sequence[str]) -> Iterator[Happening]:
    """A capable model plans and tells the whole outcome. A small one garbles a beat, so it only leads in to it."""
    from assistant.models.chat import ModelError

    told, text, check = False, beat.text, Check(desk, oracle, view, beat)
    try:
        if (chat := desk.chat) and chat.capable and not beat.reveals:
            for sentence in _whole(chat, check, briefing(desk, oracle, view, beat, facts), wants(oracle, view), beat):
                told = True
                yield Happening(type="sentence", text=sentence)
        elif chat and beat.opening and (sentence := _lead_in(chat, check, _request(oracle, view, beat, facts), beat)):
            told = beat.gist == "reply"
            text = _with_pronoun(oracle, view, text, sentence)
            yield Happening(type="sentence", text=sentence)
    except ModelError as error:
        yield Happening(type="notice", text=str(error) if told else f"{error} The oracle tells this one.")
    if not told:
        yield Happening(type="sentence", text=text, data={"oracle": True})


def _with_pronoun(oracle: Oracle, view: View, text: str, before: str) -> str:
    """So that two sentences running do not open with the same name."""
    for each in view.characters:
        name, member = f"{capitalised(each.name)} ", oracle.treatment.member(each.name)
        pronoun = "they" if oracle.many(each) else member.pronoun if member and member.pronoun != "they" else ""
        if pronoun and text.startswith(name) and before.startswith(name):
            return f"{pronoun.capitalize()} {text.removeprefix(name)}"
    return text


def _request(oracle: Oracle, view: View, beat: Beat, facts: Sequence[str]) -> str:
    result = beat.result
    actor = view.character(result.actor)
    others = [view.character(who) for who in result.targets]
    others += [each for each in view.characters if beat.opening.casefold().startswith(each.name.casefold())]
    target = others[0] if others else actor
    trait = target.traits[0].name if target.traits else target.title
    told = re.sub(r"\[(\w+)\|(\w+)\]", lambda verb: verb[1 + oracle.many(target)], _RESULTS[beat.gist])
    lines = [f"Place: {view.scene.place}"] if view.scene else []
    # A fact costs half a second, and only a reply has room to use one.
    lines += [f"Fact: {fact[:LONGEST_ACTION]}" for fact in facts if beat.gist == "reply"]
    action = " ".join(result.description.split())[-LONGEST_ACTION:]
    return "\n".join([*lines, f"{actor.name}: {action}", f"Result: {told.format(target=target.name, trait=trait)}."])


def _lead_in(chat: "Chat", check: Check, request: str, beat: Beat) -> str:
    opening = "" if chat.capable else beat.opening
    messages = template("lead_in").messages(request)
    messages += [("assistant", opening)] if opening else []
    reply = beat.gist == "reply"
    for heat in _HEATS:
        text = opening
        with closing(
            chat.stream("write", messages, max_tokens=45 if reply else 30, temperature=heat, stop=["\n"])
        ) as pieces:
            for piece in pieces:
                text += piece
                if (text.count('"') > 1) if reply else len(sentences(text)) > 1 or _is_enough(text, beat):
                    break
        for draft in _spoken(text) if reply else _clauses(sentences(text or ".")[0], beat):
            if _fits(draft, beat) and not check.fault(draft):
                return draft
    return ""


def _spoken(text: str) -> list[str]:
    found = re.match(r'[^"]+"[^"]*[.!?]', text)
    return [f'{found[0]}"'] if found else []


def _is_enough(text: str, beat: Beat) -> bool:
    """Whether a second clause has begun that is not wanted: there the small model makes things up."""
    first, *rest = _NEXT_CLAUSE.split(text)
    return any(rest) and (len(first.split()) >= _ENOUGH_WORDS or beat.gist not in ("lands", "sways"))


def _clauses(sentence: str, beat: Beat) -> list[str]:
    """The sentence if it is finished and wanted whole, and then its first clause."""
    first, *rest = _NEXT_CLAUSE.split(sentence)
    drafts = [sentence] if sentence.endswith((".", "!")) and not _is_enough(sentence, beat) else []
    drafts += [f"{first}."] if rest else []
    return [each for each in drafts if '"' not in each and not _LEFT_TO_THE_BEAT.search(each)]


def _fits(draft: str, beat: Beat) -> bool:
    """It says something of its own, copies no example, and shows a miss to be one."""
    said = re.findall(r"\w+", draft.casefold())
    if len(said) < len(beat.opening.split()) + 1 or stems(draft) <= stems(f"{beat.opening} {beat.text}"):
        return False
    if stems(draft) & _FROM_EXAMPLES - stems(f"{beat.opening} {beat.result.description} {beat.text}"):
        return False
    return beat.gist not in ("misses", "falls flat") or not words("missing").isdisjoint(said)


def _whole(chat: "Chat", check: Check, brief: str, wanted: str, beat: Beat) -> Iterator[str]:
    """Nothing is let through until the beat has been told, and a failed sentence ends the outcome."""
    planned = chat.structured("plan", template("plan").messages(f"{wanted}\n{brief}"), _Plan, max_tokens=300).beat
    messages = template("write").messages(f"{brief}\nBeat: {planned}")
    for heat in _HEATS:
        passed: list[str] = []
        shown = 0
        with closing(chat.stream("write", messages, max_tokens=300, temperature=heat)) as pieces:
            for sentence in _by_sentence(pieces):
                if check.fault(sentence) or len(passed) == MOST_SENTENCES:
                    break
                passed.append(sentence)
                if tells(" ".join(passed), planned):
                    yield from passed[shown:]
                    shown = len(passed)
        if shown:
            return


def _by_sentence(pieces: Iterator[str]) -> Iterator[str]:
    text, given = "", 0
    for piece in pieces:
        text += piece
        finished = sentences(text)[:-1]
        yield from finished[given:]
        given = len(finished)
    if text.rstrip(" \n\"”'").endswith((".", "!", "?")):
        yield from sentences(text)[given:]
