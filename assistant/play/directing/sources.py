"""What a suggestion can draw on: the prep, cards, notes and earlier lines, ranked by their bearing on a moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from assistant.context import Context
from assistant.narrator.plot import ANYWHERE, Plot, Secret
from assistant.narrator.reading import Kind
from assistant.narrator.secrets import likeness
from assistant.play.directing.prep import clocks
from assistant.play.directing.setting import shortened
from assistant.text import sentences, stems
from memory.words import PLAY
from rules_core.audience import DIRECTOR
from rules_core.frozen import Frozen
from rules_core.views import View

SourceKind = Literal["clue", "knows", "wants", "about", "notes", "scene", "twist", "clock", "table", "card", "earlier"]

BEARS = 0.36  # the least score of a source that bears on the moment
# What is added to a source's likeness to the moment, by how near to hand it is. Chosen on evals/cases/directing_tuning.
_NEAR = {
    "searched for": 0.2, "here": 0.13, "spoken of": 0.06, "anywhere": 0.02, "elsewhere": -0.17, "heading": 0.05,
    "listener": 0.13, "target": 0.06, "named": -0.03, "far": -0.25,
    "noted here": 0.06, "clock": 0.14, "table": 0.13, "recalled": -0.12, "said": -0.17,
}  # fmt: skip
_HITS = 8
_MOST_COMPARED = 120  # by meaning. Of more, those that share words with the moment or are at hand
_LONGEST = 300
_SAME_SHARE = 0.7  # of the shorter one's words, in two sources that say the same


class Cited(Frozen):
    """Where a suggestion comes from."""

    label: str
    text: str


@dataclass(frozen=True)
class Moment:
    text: str
    kind: Kind
    actor: str  # a name
    listener: str  # of the Director's character who is spoken to, if any
    target: str  # or who is spoken to or acted on
    view: View
    before: tuple[str, ...]  # the lines that led up to it, each with its speaker


@dataclass(frozen=True)
class Source:
    kind: SourceKind
    label: str
    text: str
    subject: str = ""  # more words that a moment may be about
    person: str = ""  # whose it is
    score: float = 0  # how near to hand it is, and then also how much the moment is about it
    secret: Secret | None = None
    clock: int = 0
    mark: str = ""  # of a twist

    @property
    def cited(self) -> Cited:
        return Cited(label=self.label, text=self.text)


def ranked_sources(context: Context, moment: Moment) -> list[Source]:
    """For the Director alone, since they hold every secret. Each thing is listed once, the most telling first."""
    plot = Plot(context)
    found = [*_from_prep(context, plot, moment), *_recalled(context, moment)]
    found = [each for each in found if plot.limits.allow(f"{each.label}. {each.text}")]
    said = stems(moment.text)
    found.sort(key=lambda each: -each.score - 0.1 * len(said & stems(f"{each.subject} {each.text}")))
    compared, leads = found[:_MOST_COMPARED], (each.name for each in moment.view.characters if each.seat != DIRECTOR)
    rows = [
        each.subject if each.kind in ("table", "scene") else f"{each.subject} {each.text}".strip() for each in compared
    ]
    cast = (each.name for each in plot.treatment.cast if each.name[0].isupper())  # Who is named counts as nearness.
    ignored = " ".join([*leads, *cast, "ask say tell what who where why how here there"])
    scores = likeness(moment.text, rows, context.models.embedder, ignoring=ignored)
    scored = [replace(each, score=each.score + score) for each, score in zip(compared, scores, strict=True)]
    kept: list[tuple[Source, set[str]]] = []
    for source in sorted(scored, key=lambda each: (each.kind in ("notes", "earlier"), -each.score)):
        own = stems(source.text)
        same = (at for at, (_, other) in enumerate(kept) if _says_the_same(own, other))
        if source.kind not in ("notes", "earlier") or (at := next(same, None)) is None:
            kept.append((source, own))
        elif source.score > kept[at][0].score and kept[at][0].secret is None:
            kept[at] = replace(kept[at][0], score=source.score), kept[at][1]
    return [*sorted((each for each, _ in kept), key=lambda each: -each.score), *found[_MOST_COMPARED:]]


def _says_the_same(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= max(_SAME_SHARE * min(len(one), len(other)), 2)


def _from_prep(context: Context, plot: Plot, moment: Moment) -> Iterator[Source]:
    view, treatment = moment.view, plot.treatment
    number, said = plot.current_number(view), stems(moment.text)

    def nearness(person: str) -> float:
        if person == moment.target:
            return _NEAR["listener" if moment.listener else "target"]
        return _NEAR["named" if stems(person) & said else "far"]

    for secret in plot.untold(view):
        if secret.holder:
            label, score = f"{secret.holder} knows", nearness(secret.holder)
            yield Source("knows", label, _own_words(plot, secret), person=secret.holder, score=score, secret=secret)
        else:
            here = "spoken of" if moment.listener else "searched for" if moment.kind in ("search", "steal") else "here"
            where = "anywhere" if secret.scene == ANYWHERE else here if secret.scene == number else "elsewhere"
            label = f"Clue at {treatment.scenes[secret.scene - 1].place}" if where == "elsewhere" else "Clue"
            subject = ". ".join(each for each in (secret.name, secret.where) if stems(each) - stems(secret.fact))
            yield Source("clue", label, secret.fact, subject, score=_NEAR[where], secret=secret)
    for member in treatment.cast:
        near, label = nearness(member.name), f"Notes on {member.name}"
        if member.want:
            yield Source("wants", f"{member.name} wants", member.want, person=member.name, score=near)
        if member.about:
            yield Source("about", label, member.about, person=member.name, score=_NEAR["far"])
        yield from (Source("notes", label, note, person=member.name, score=near - 0.05) for note in member.notes)
    for at, plan in enumerate(treatment.scenes, 1):
        if at != number:
            going = "heading" if moment.kind == "leave" or stems(plan.place) <= said else "elsewhere"
            about = shortened(plot.fill(plan.opening, view) or " ".join(plan.notes), _LONGEST)
            yield Source(
                "scene", "Scene", f"{plan.place}. {about}".strip(), f"{plan.place} {plan.where}", score=_NEAR[going]
            )
        for note in (*plan.notes, *(sentences(plot.fill(plan.opening, view)) if at == number else ())):
            yield Source(
                "notes", f"Notes on {plan.place}", note, score=_NEAR["noted here" if at == number else "elsewhere"]
            )
    if twist := plot.next_twist(view):
        yield Source("twist", "Twist", plot.fill(twist[1].beat, view), twist[1].name, mark=twist[0])
    for clock in clocks(context):
        if clock.filled < clock.size:
            label, text = f"Clock, {clock.filled} of {clock.size}", f"{clock.name}. {clock.about}".strip()
            yield Source("clock", label, shortened(text, _LONGEST), score=_NEAR["clock"], clock=clock.number)
    for table in treatment.tables:
        row = _row(context, table.name, table.rows, moment)
        yield Source("table", f"Table: {table.name}", row, table.name, score=_NEAR["table"])


def _own_words(plot: Plot, secret: Secret) -> str:
    """As the Director wrote it, where the plot has put its holder's name in front."""
    member = plot.treatment.member(secret.holder)
    written = (each for each in (member.says if member else ()) if secret.fact.endswith(each))
    return next(written, secret.fact)


def _row(context: Context, name: str, rows: Sequence[str], moment: Moment) -> str:
    """The row that the moment is most about. Among equals, one that is drawn for this moment."""
    start = context.file.dice.roll(0, f"suggestion/{name}/{moment.text}", 0, len(rows))[0]
    said = stems(moment.text)
    return shortened(max([*rows[start:], *rows[:start]], key=lambda row: len(said & stems(row))), _LONGEST)


def _recalled(context: Context, moment: Moment) -> Iterator[Source]:
    directs, said = context.view(DIRECTOR).seats[0].name, stems(moment.text)
    sessions, latest = {PLAY, *context.sessions()}, " ".join(moment.text.split())
    for hit in context.search.recall(moment.text, DIRECTOR, _HITS, wait=False):
        if hit.card:
            if ": " in hit.text and latest not in hit.text:
                label = "Card" if hit.owner in (None, directs) else f"{hit.owner}'s initiative"
                score = 0.1 if stems(hit.card) <= said else _NEAR["recalled"]
                yield Source("card", label, shortened(hit.text, _LONGEST), score=score)
        elif hit.source in sessions:
            for line in hit.text.splitlines():
                if latest not in line and len(stems(line)) > 3 and stems(line) & said:
                    yield Source("earlier", "Said earlier", shortened(line, _LONGEST), score=_NEAR["said"])
        else:
            for sentence in (each for line in hit.text.splitlines() for each in sentences(line)):
                if len(stems(sentence)) > 3:
                    yield Source("notes", "Notes", shortened(sentence, _LONGEST), score=_NEAR["recalled"])
