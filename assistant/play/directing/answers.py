"""Writing three different answers to a moment, for a Director to choose from."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, NamedTuple

from assistant.context import Context
from assistant.models.budget import estimate
from assistant.narrator.checks import has_speech, tells
from assistant.narrator.plot import Plot
from assistant.narrator.streaming import by_sentence
from assistant.play.directing.setting import as_sentence, setting, shortened
from assistant.play.directing.sources import BEARS, Moment, Source
from assistant.text import capitalised, stems
from prompts.suggesting import wording
from prompts.template import Message, template

if TYPE_CHECKING:
    from assistant.models.chat import Chat

ANGLES = ("straight", "price", "turn")

_TURNS = ("card", "earlier", "clock", "twist")
_MAY_BEAR = BEARS - 0.09  # enough for the second and third answers, but for these kinds:
_SECOND_BARS = {"clue": BEARS + 0.06, "earlier": BEARS, "card": BEARS, "scene": BEARS, "table": BEARS + 0.01}
_SHORT_TOKENS = 75
_ENOUGH_WORDS = 16  # in a small model's answer, after which no further sentence is waited for
_LONGEST_FACT = 220
_LONGEST_MOMENT = 500
_LONGEST_ABOUT = 80
_LONG_TOKENS = 700
_RESERVED_TOKENS = 1800
_MOST_SOURCE_TOKENS = 6000
_REPLY_LINE = re.compile(r"(?:\W*\d[.):]\s*)?(?:\[([^\]]*)\]\W*?(?=[\w\"“'‘]))?(.*)")


class Answer(NamedTuple):
    text: str
    sources: tuple[Source, ...] = ()
    told: tuple[Source, ...] = ()  # of those: the secrets that it gives away, and the clocks that it moves


def chosen_sources(moment: Moment, ranked: Sequence[Source]) -> list[Source | None]:
    """One for each angle, where one bears on the moment. So players who leave the plot are not led back to it."""
    bearing = [each for each in ranked if each.score >= BEARS and each.kind != "about"]
    straight = next((each for each in bearing if each.kind not in ("clock", "twist")), None)
    # The other two keep back what people know, and all but the plainest clues, so that the Director can choose to.
    others = (each for each in ranked if each is not straight and each.kind not in ("knows", "about"))
    rest = [each for each in others if each.score >= _SECOND_BARS.get(each.kind, _MAY_BEAR)]
    wants = (each for each in ranked if each.kind == "wants" and each.person == moment.target)
    price = next(wants, None) or next((each for each in rest if each.kind not in _TURNS), None)
    rest = sorted((each for each in rest if each is not price), key=lambda each: each.kind not in _TURNS)
    hidden = [each for each in ranked if each.kind == "knows" and each.person == moment.listener]
    turns = [
        *(each for each in rest if each.score >= BEARS),
        *(each for each in hidden if each.score >= _MAY_BEAR),  # which they then lie about
        *rest,
        *(each for each in ranked if each.kind == "twist"),
    ]
    return [straight, price, next(iter(turns), None)]


def short_answer(
    context: Context, chat: "Chat", moment: Moment, angle: str, ruling: str, source: Source | None
) -> Answer:
    """A small model writes one at a time. It garbles a clue or a twist, so those are given in the prep's own words."""
    if source and source.kind == "twist":
        return short_answer(context, chat, moment, angle, ruling, None)._replace(sources=(source,), told=(source,))
    found = source if source and source.kind == "clue" and angle == "straight" else None
    if found and moment.kind == "search":
        return Answer(as_sentence(found.text), (found,), (found,))
    hidden = source.text if source and source.kind == "knows" and angle == "turn" else ""
    text = _written(context, chat, moment, *_request(moment, angle, ruling, source), hidden)
    if found and not moment.listener and not tells(text, found.text, moment.text):
        text = f"{text} {as_sentence(found.text)}".strip()
    new_words = stems(text) - stems(f"{moment.text} {moment.listener}")
    if source is None or not (source.secret or new_words & stems(source.text)):
        return Answer(text)  # It drew on no source.
    told = source.kind == "clock" or (source.secret and not hidden and tells(text, source.text, source.person))
    return Answer(text, (source,), (source,) if told else ())


def _request(moment: Moment, angle: str, ruling: str, source: Source | None) -> tuple[str, str]:
    """What one answer is asked for, and the words that it begins with."""
    speaker, manner = capitalised(moment.listener), "speech" if moment.listener else "action"
    fact = as_sentence(shortened(source.text, _LONGEST_FACT)) if source else ""
    if source and source.kind == "knows" and source.person == moment.listener:
        manner, asked = "secret", [wording(angle, "secret", speaker=speaker, fact=fact)]
    elif source:
        known = wording("sources", source.kind, fact=fact, person=source.person)
        asked = [known, wording(angle, f"{manner}_with", speaker=speaker)]
    else:
        asked = [wording(angle, manner, speaker=speaker)]
    return " ".join(filter(None, (ruling, *asked))), wording("first_words", f"{angle}_{manner}", speaker=speaker)


def _written(context: Context, chat: "Chat", moment: Moment, request: str, begun: str, hidden: str) -> str:
    """Only the request differs among the three, so the rest of the prompt is read once. `hidden` must not be told."""
    plot, begun = Plot(context), begun if chat.continues_text else ""
    place = shortened(plot.fill(plan.opening, moment.view)) if (plan := plot.current(moment.view)) else ""
    system = "\n".join(filter(None, (template("suggest").system.strip(), setting(context, leads=False), place)))
    messages: list[Message] = [("system", system), ("user", f"{_said(context, moment)}\n({request})")]
    messages += [("assistant", begun)] if begun else []
    retelling = re.compile(rf"^(?:As|While) (?:{'|'.join(map(re.escape, moment.actor.split()))})\b[^,\"“]*, ")
    kept: list[str] = []
    with closing(chat.stream("suggest", messages, max_tokens=_SHORT_TOKENS, temperature=0.3)) as pieces:
        for draft in by_sentence(pieces, begun):
            sentence = as_sentence(retelling.sub("", draft))
            slipped = hidden and tells(" ".join([*kept, sentence]), hidden, f"{moment.text} {moment.listener}")
            if plot.limits.allow(sentence) and not sentence.startswith("(") and not slipped:
                kept.append(sentence)
            text = " ".join(kept)
            if len(kept) > 1 or (len(text.split()) >= _ENOUGH_WORDS and (has_speech(text) or not moment.listener)):
                break
    return " ".join(kept)


def _said(context: Context, moment: Moment) -> str:
    member = context.treatment.member(moment.listener)
    about = f"{member.name}: {shortened(member.about, _LONGEST_ABOUT)}\n" if member and member.about else ""
    return f"{about}Player ({moment.actor}): {shortened(moment.text, _LONGEST_MOMENT)}"


def long_answers(
    context: Context, chat: "Chat", moment: Moment, rulings: Sequence[str], ranked: Sequence[Source]
) -> Iterator[Answer]:
    """A capable model is given all of the prep that fits, and writes the three in one reply, a line each."""
    room, listed = min(chat.context - _RESERVED_TOKENS - _LONG_TOKENS, _MOST_SOURCE_TOKENS), list[Source]()
    for source in ranked:
        if (room := room - estimate(f"{source.label} {source.text}") - 4) < 0:
            break
        listed.append(source)
    listed.sort(key=lambda each: (each.person, each.label))
    limits = Plot(context).limits
    request = [
        setting(context),
        "Sources:",
        *(f"s{at} ({each.label}): {each.text}" for at, each in enumerate(listed, 1)),
        "Just before:",
        *filter(None, map(limits.keep, moment.before)),
        f"Now: {moment.actor}: {moment.text}",
        *(f"Ruling for answer {at}: {each}" for at, each in enumerate(rulings, 1) if each),
    ]
    by_id = {f"s{at}": each for at, each in enumerate(listed, 1)}
    pieces = chat.stream("suggest", template("suggest_three").messages("\n".join(request)), max_tokens=_LONG_TOKENS)
    with closing(pieces):
        for line in _lines(pieces):
            found = _REPLY_LINE.fullmatch(line.replace("*", "").strip())
            if found and len(found[2].split()) > 3 and not found[2].endswith(":"):
                cited = [(by_id[id_], mark) for id_, mark in re.findall(r"(s\d+)(!?)", found[1] or "") if id_ in by_id]
                used = tuple(dict.fromkeys(each for each, _ in cited if each.kind != "about"))
                yield Answer(limits.keep(found[2].strip()), used, tuple({each: 0 for each, mark in cited if mark}))


def _lines(pieces: Iterator[str]) -> Iterator[str]:
    text = ""
    for piece in pieces:
        *whole, text = (text + piece).split("\n")
        yield from whole
    yield text
