"""An extra, a group or a supporting character from a few words: a name, look, voice, want and legal sheet."""

from dataclasses import dataclass, field, replace
from itertools import count as counting
from string import capwords
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

import rules_core
from assistant.context import Context
from assistant.limits import Limits
from assistant.models.failures import ModelError
from assistant.play.directing.entrances import enter
from assistant.play.directing.rehearsal import Rehearsal
from assistant.play.directing.setting import setting, shortened
from assistant.play.prep.extra_words import LARGEST_GROUP, one_line, outline_of, stated_count
from assistant.progress import Step
from assistant.text import capitalised
from prompts.template import template
from rules_core.audience import EVERYONE
from rules_core.decisions import Command, Price
from rules_core.errors import CuecardError, Remedy
from rules_core.table import DIRECTOR
from rules_core.views import Outline

_LONGEST_NAME = 60
_LONGEST_NOTE = 300
_LINES_SHOWN = 6  # of the script, to a capable model


@dataclass(frozen=True)
class Extra:
    """A proposal. `Story.bring_in` puts it in the scene, and playing `enrolment` puts it only in the cast."""

    name: str
    game: str
    sheet: dict[str, Any]
    seat: str = DIRECTOR
    look: str = ""
    voice: str = ""
    want: str = ""
    peaceful: bool = False
    enters: bool = False  # whether the rules let it into the scene now
    cost: Price = field(default_factory=dict)  # of that entrance

    @property
    def enrolment(self) -> Command:
        """The move that puts this character in the story."""
        return Command(seat=self.seat, move="enrol", values={"sheet": self.sheet})

    @property
    def notes(self) -> dict[str, str]:
        notes = {"Look": self.look, "Voice": self.voice, "Wants": self.want}
        return {label: note for label, note in notes.items() if note}


class _Sketch(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str
    look: str
    voice: str
    want: str
    skill: str


class _FullSketch(_Sketch):
    """A capable model also judges what the sheet needs."""

    covers: str
    gear: list[str]
    rank: Literal["extra", "rival", "villain", "ally"]
    count: int
    peaceful: bool


def cast_extra(context: Context, text: str) -> Extra:
    text, state, view = one_line(text), context.file.state, context.view(context.seat)
    if state.game is None:
        raise CuecardError("This story has no game yet, so no sheet can be made.", remedy=Remedy.CHOOSE_GAME)
    leads = sum(each.rank == "lead" and each.status != "dead" for each in view.characters)
    crowd = min(max(leads, 1) + 2, LARGEST_GROUP)
    outline, named = outline_of(text, crowd)
    taken = {each.name.casefold() for each in view.characters}
    notes = {"look": capitalised(text)}
    if sketch := _sketch(context, text):
        limits = Limits(context.treatment)
        written = {
            key: shortened(limits.keep(getattr(sketch, key)), _LONGEST_NOTE) for key in ("look", "voice", "want")
        }
        notes |= {key: capitalised(note) for key, note in written.items() if note}
        outline = _filled_in(outline, sketch, text, crowd, limits)
        name, in_prep = shortened(sketch.name, _LONGEST_NAME), {each.name.casefold() for each in context.treatment.cast}
        may_name = not named and (outline.count == 1 or isinstance(sketch, _FullSketch))
        if may_name and name and limits.allow(name) and name.casefold() not in taken | in_prep:
            outline = outline.but(name=name)
    names = (f"{outline.name} {number}" if number > 1 else outline.name for number in counting(1))
    outline = outline.but(name=next(name for name in names if name.casefold() not in taken))
    seat = context.writer if outline.rank == "ally" else DIRECTOR
    sheet, rehearsal = rules_core.draft(state, outline), Rehearsal(context)
    proposed = Extra(
        outline.name, state.game, sheet, seat, notes["look"], notes.get("voice", ""), notes.get("want", "")
    )
    try:
        rehearsal.make(proposed.enrolment)
    except CuecardError:
        return replace(proposed, peaceful=outline.peaceful)  # The cast is closed for now, and adding it says why.
    enters = enter(rehearsal, outline.name, peaceful=outline.peaceful)
    return replace(proposed, peaceful=outline.peaceful, enters=enters, cost=dict(+rehearsal.cost))


def entrance(context: Context, extra: Extra) -> list[Command]:
    """Into the cast, into the scene if the rules allow it now, and onto a card that keeps the look, voice and want."""
    if any(each.name.casefold() == extra.name.casefold() for each in context.view(context.seat).characters):
        raise CuecardError(f"{extra.name} is in the cast already. Propose another character.")
    rehearsal, earlier = Rehearsal(context), set(context.file.state.cards)
    rehearsal.make(extra.enrolment)
    enter(rehearsal, extra.name, peaceful=extra.peaceful)
    secret = context.seat == DIRECTOR == extra.seat
    card = {"name": extra.name, "kind": "person", **({"secret": "yes"} if secret else {})}
    rehearsal.make(Command(seat=extra.seat, move="add_card", values=card))
    (added,) = rehearsal.state.cards.keys() - earlier
    for label, note in extra.notes.items():
        rehearsal.make(Command(seat=extra.seat, move="add_fact", values={"card": added, "fact": f"{label}: {note}"}))
    return rehearsal.commands


def _sketch(context: Context, text: str) -> _Sketch | None:
    """The prompt holds no secret, since the name and the look are read out."""
    if (chat := context.chat) is None:
        return None
    request = [setting(context)]
    if chat.capable:
        lines = context.file.lines(last=_LINES_SHOWN, seat=EVERYONE)
        request += [f"{line.speaker}: {Limits(context.treatment).keep(line.text)}" for line in lines]
    messages = template("extra_full" if chat.capable else "extra").messages("\n".join([*request, f"Needed: {text}"]))
    try:
        shape = _FullSketch if chat.capable else _Sketch
        return chat.structured("extra", messages, shape, max_tokens=500 if chat.capable else 160)
    except ModelError as error:
        context.models.progress(Step(f"This one is made from your words alone. {error}"))
        return None


def _filled_in(outline: Outline, sketch: _Sketch, text: str, crowd: int, limits: Limits) -> Outline:
    """The Director's own number and gear stand."""
    skill = shortened(limits.keep(sketch.skill), _LONGEST_NAME).rstrip(".")
    if not isinstance(sketch, _FullSketch):
        return outline.but(traits={capwords(skill): skill, **outline.traits}) if skill else outline
    size = stated_count(text)[0] or (sketch.count if 0 < sketch.count <= LARGEST_GROUP else crowd)
    gear = (shortened(item, _LONGEST_NAME) for item in sketch.gear if item.strip() and limits.allow(item))
    covers = {capitalised(skill): shortened(limits.keep(sketch.covers), _LONGEST_NOTE)} if skill else {}
    return outline.but(
        count=size,
        rank="extra" if size > 1 else sketch.rank,
        traits=covers | outline.traits,
        gear=outline.gear or tuple({item.casefold(): item for item in gear}.values()),
        peaceful=sketch.peaceful,
    )


def sheet_in_words(sheet: dict[str, Any]) -> dict[str, str]:
    """Any game's sheet, by heading, less its name."""
    kept = {heading: value for heading, value in sheet.items() if value and (heading, value) != ("count", 1)}
    return {heading.capitalize(): _written(value) for heading, value in kept.items() if heading != "name"}


def _written(value: Any) -> str:
    """A list is its entries, and an entry is its first value with the others in brackets."""
    if isinstance(value, list):
        return "; ".join(map(_written, value))
    if isinstance(value, dict):
        first, *others = (_written(each) for each in value.values() if each)
        return f"{first} ({'; '.join(others)})" if others else first
    return "yes" if value is True else str(value).replace("_", " ")
