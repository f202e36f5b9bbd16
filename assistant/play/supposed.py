"""A result for an action that the rules have not seen, so that outcomes can be suggested for it."""

import rules_core
from assistant.cards.mentions import Names
from assistant.cards.spotting import proper_names
from assistant.context import Context
from assistant.narrator.brief import Act
from assistant.narrator.reading import ASIDES, ATTACKS, REQUESTS, SPEECH
from assistant.narrator.rulings import kind_at_stake
from assistant.narrator.tables import TablesNarrator
from assistant.play.moves import people_in
from rules_core.audience import DIRECTOR, EVERYONE
from rules_core.errors import CuecardError
from rules_core.results import Grade, Result
from rules_core.views import CharacterView

_SPREAD: tuple[Grade, ...] = ("success", "mixed", "failure")


class Supposed:
    """`view` has stand-ins for anyone who has no sheet."""

    def __init__(self, context: Context, narrator: TablesNarrator, text: str, result: str | None) -> None:
        if not text:
            raise CuecardError("No roll is waiting for its outcome. Say what happens, as in: Ida picks the lock.")
        self._text, self._grade = text, _grade(context, result) if result else None
        view = context.view(EVERYONE)
        known = Names({each.id: (each.name,) for each in view.characters}, [each.id for each in view.characters])
        mentions = known.find(text)
        named = [view.character(mention.id) for mention in mentions]
        strangers = [each for each in proper_names(f"so {text}") if not known.of(each.name) and each.kind == "person"]
        opener = next((each.name for each in strangers if each.start == len("so ")), "")
        here = [each for each in view.characters if each.present and each.status == "active"]
        leads = [each for each in (*named, *here, *view.characters) if each.seat != DIRECTOR]
        lead = leads[0] if leads else _stand_in("lead", opener or "the lead", "writer")
        reading = narrator.read(text, lead, people_in(context, view, lead.id, lead.seat), ())
        self._kind = "other" if reading.kind in ASIDES else reading.kind
        foes = [each for each in view.characters if each.id == reading.target and each.seat == DIRECTOR]
        foes += [each for each in named if each.seat == DIRECTOR]
        foes += [_stand_in("foe", each.name, DIRECTOR) for each in strangers if each.name != opener]
        foes += [_stand_in("foe", "the other side", DIRECTOR)] * (self._kind in (*ATTACKS, *REQUESTS))
        self._actor, self._targets = lead, foes[:1]
        if named and named[0].seat == DIRECTOR and not text[: mentions[0].start].casefold().removeprefix("the").strip():
            self._actor, self._targets = named[0], [lead]
        cast = {each.id: each for each in (*view.characters, self._actor, *self._targets)}
        self.view = view.but(characters=tuple(cast.values()))

    def act(self, variant: int) -> Act:
        risky = self._kind in (*ATTACKS, *REQUESTS, "steal", "feat")
        grade = self._grade or (_SPREAD[variant] if risky else "unopposed")
        if self._kind in ATTACKS:
            stakes = "melee" if self._kind == "attack" else "ranged"
        else:
            stakes = "none" if grade == "unopposed" else "wits" if self._kind in SPEECH and self._targets else "feat"
        targets = tuple(each.id for each in self._targets)
        result = Result(actor=self._actor.id, description=self._text, targets=targets, stakes=stakes, grade=grade)
        return Act(result, kind_at_stake(result, self._kind), next(iter(targets), None))


def _stand_in(id_: str, name: str, seat: str) -> CharacterView:
    return CharacterView(id=id_, name=name, seat=seat, rank="extra", title="Extra", present=True)


def _grade(context: Context, result: str) -> Grade:
    grades = rules_core.grades(context.file.state)
    key = "_".join(result.casefold().replace(",", " ").replace("-", " ").split())
    if key not in grades:
        raise CuecardError(f"There is no such result. Choose from: {', '.join(grades)}.")
    return grades[key]
