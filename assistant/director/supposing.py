"""A result for an action that the rules have not seen, so that outcomes can be suggested for it."""

import rules_core
from assistant.cards.mentions import Names
from assistant.cards.spotting import proper_names
from assistant.director.desk import Desk
from assistant.director.objects import person_of
from assistant.director.sensing import INTENTS, intent_of
from rules_core.errors import CuecardError
from rules_core.results import Grade, Result
from rules_core.table import DIRECTOR
from rules_core.views import CharacterView, View

_SPREAD: tuple[Grade, ...] = ("success", "mixed", "failure")


def suppose(desk: Desk, text: str, result: str | None, variant: int) -> tuple[View, Result, str]:
    """The view, with stand-ins for anyone who has no sheet, the result, and the kind of action."""
    if not text:
        raise CuecardError("No roll is waiting for its outcome. Say what happens, as in: Ida picks the lock.")
    view, intent = desk.view(desk.writer), intent_of(desk, text)
    stakes = INTENTS[intent][0]
    grade = _grade(desk, result) if result else "unopposed" if stakes == "none" else _SPREAD[variant]
    known = Names({each.id: (each.name,) for each in view.characters}, [each.id for each in view.characters])
    mentions = known.find(text)
    named = [view.character(mention.id) for mention in mentions]
    here = [each for each in view.characters if each.present and each.status == "active"]
    strangers = [each for each in proper_names(f"so {text}") if not known.of(each.name) and each.kind == "person"]
    opener = next((each.name for each in strangers if each.start == len("so ")), "")
    other = person_of(text) or next((each.name for each in strangers if each.name != opener), "")
    leads = [each for each in (*named, *here, *view.characters) if each.seat != DIRECTOR]
    lead = leads[0] if leads else _stand_in("lead", opener or "the lead", "writer")
    foes = [each for each in named if each.seat == DIRECTOR] or ([_stand_in("foe", other, DIRECTOR)] if other else [])
    foes += [each for each in here if each.seat == DIRECTOR] if stakes != "none" or intent == "talk" else []
    foes += [_stand_in("foe", "the opposition", DIRECTOR)] if stakes != "none" else []
    actor, targets = lead, foes[:1]
    if named and named[0].seat == DIRECTOR and not text[: mentions[0].start].casefold().removeprefix("the").strip():
        actor, targets = named[0], [lead]
    if stakes == "none" and grade != "unopposed":
        stakes = "wits" if intent == "talk" and targets else "feat"
    cast = {each.id: each for each in (*view.characters, actor, *targets)}
    supposed = Result(
        actor=actor.id, description=text, targets=tuple(each.id for each in targets), stakes=stakes, grade=grade
    )
    return view.but(characters=tuple(cast.values())), supposed, intent


def _stand_in(id_: str, name: str, seat: str) -> CharacterView:
    many = name.startswith("the ") and name.endswith(("s", "men")) and not name.endswith("ss")
    return CharacterView(id=id_, name=name, seat=seat, rank="extra", title="Extra", count=1 + many, present=True)


def _grade(desk: Desk, result: str) -> Grade:
    grades = rules_core.grades(desk.file.state)
    key = "_".join(result.casefold().replace(",", " ").replace("-", " ").split())
    if key not in grades:
        raise CuecardError(f"There is no such result. Choose from: {', '.join(grades)}.")
    return grades[key]
