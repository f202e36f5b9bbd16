"""A result for an action that the rules have not seen, so that outcomes can be suggested for it."""

import re
from collections.abc import Sequence

import rules_core
from assistant.cards.mentions import Names
from assistant.cards.spotting import proper_names
from assistant.context import Context
from assistant.narrator.brief import Act
from assistant.narrator.plot import Plot
from assistant.narrator.reading import ASIDES, ATTACKS, REQUESTS, SPEECH, Kind, Person, Reading
from assistant.narrator.rulings import kind_at_stake
from assistant.narrator.targets import find_mentions
from assistant.play.moves import people_in
from rules_core.audience import DIRECTOR, EVERYONE
from rules_core.errors import CuecardError
from rules_core.results import Grade, Result
from rules_core.views import CharacterView, View

_SPREAD: tuple[Grade, ...] = ("success", "mixed", "failure")
_LINES_BACK = 4


class NothingToAnswer(CuecardError):
    pass


class Supposed:
    """`view` has stand-ins for anyone who has no sheet. `before` is what was said just before, oldest first."""

    def __init__(self, context: Context, text: str, result: str | None, before: Sequence[str] = ()) -> None:
        from assistant.narrator.classifier import classify_move  # numpy takes a while to import

        if not text:
            raise NothingToAnswer("No roll is waiting for its outcome. Say what happens, as in: Ida picks the lock.")
        self._grade = _grade(context, result) if result else None
        view = context.view(EVERYONE)
        unmet = _unmet(context, view)
        everyone = {each.id: each for each in (*view.characters, *unmet)}
        known = Names({id_: (each.name,) for id_, each in everyone.items()}, everyone)
        mentions = known.find(text)
        named = [everyone[mention.id] for mention in mentions]
        begins = named[0] if named and not text[: mentions[0].start].casefold().removeprefix("the").strip() else None
        if begins and (label := re.match(r": +(?=\S)", text[mentions[0].end :])):
            text = text[mentions[0].end + label.end() :]  # as in "Ida: I pick the lock"
        elif begins and re.match(r"[,?!'’]", text[mentions[0].end :]):
            begins = None  # It is said to them, or about what is theirs.
        strangers = [each for each in proper_names(f"so {text}") if not known.of(each.name) and each.kind == "person"]
        opener = next((each.name for each in strangers if each.start == len("so ")), "")
        here = [each for each in view.characters if each.present and each.status == "active"]
        leads = [each for each in (*named, *here, *view.characters) if each.seat != DIRECTOR]
        lead = leads[0] if leads else _stand_in("lead", opener or "the lead", "writer")
        people = _people(context, view, lead, everyone, known, text, before)
        reading = classify_move(text, lead.name, people, context.models.embedder, None)
        if re.search('["“]', text) and reading.kind not in (*SPEECH, *ATTACKS, "steal", "feat", "search"):
            reading = Reading("talk", reading.target or next((each.id for each in people if each.opposed), None))
        self.text = text
        self._kind: Kind = "other" if reading.kind in ASIDES else reading.kind
        aimed = self._kind not in SPEECH or _is_spoken_to(context, text, reading.target, people, bool(strangers))
        foes = [each for each in everyone.values() if aimed and each.id == reading.target and each.seat == DIRECTOR]
        foes += [each for each in named if each.seat == DIRECTOR and self._kind not in SPEECH]
        foes += [
            _stand_in("foe", each.name, DIRECTOR) for each in strangers if each.name != opener and self._kind in ATTACKS
        ]
        foes += [_stand_in("other", "the other side", DIRECTOR)] * (self._kind in ATTACKS)
        self._actor, self._targets = (begins, [lead]) if begins and begins.seat == DIRECTOR else (lead, foes[:1])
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
        result = Result(actor=self._actor.id, description=self.text, targets=targets, stakes=stakes, grade=grade)
        listener = next((each for each in targets if each != "other"), None)
        return Act(result, kind_at_stake(result, self._kind), listener)


def _unmet(context: Context, view: View) -> list[CharacterView]:
    """The people in a human Director's prep who are not in the story yet."""
    met, cast = {each.name for each in view.characters}, context.treatment.cast if context.seat == DIRECTOR else ()
    return [_stand_in(f"prep {at}", each.name, DIRECTOR) for at, each in enumerate(cast) if each.name not in met]


def _people(
    context: Context,
    view: View,
    lead: CharacterView,
    everyone: dict[str, CharacterView],
    known: Names,
    text: str,
    before: Sequence[str],
) -> list[Person]:
    """Those who are present, and those whom the talk has named. The last to be named is the likeliest listener."""
    plot = Plot(context)
    people = {each.id: each for each in people_in(context, view, lead.id, lead.seat)}
    absent = []
    for each in (each for each in everyone.values() if each.seat == DIRECTOR and each.id not in people):
        member = plot.member(each)
        about = f"{each.name}, {member.about if member else ''}"
        if each.status != "dead":
            absent.append(Person(each.id, each.name, plot.pronoun(each), each.count > 1, about, True, True))
    mentions = find_mentions(text, [*people.values(), *absent], context.models.embedder)
    singled_out = (each.fits[0] for each in mentions if len(each.fits) == 1 and each.by != "pronoun")
    people |= {each.id: each for each in singled_out}
    lately = [mention.id for line in reversed(before[-_LINES_BACK:]) for mention in known.find(line)]
    if not any(each.opposed for each in people.values()):  # The Director has brought nobody in.
        people |= {each.id: each for each in absent if each.id in lately}
    return sorted(people.values(), key=lambda each: (not each.opposed, [*lately, each.id].index(each.id)))


def _is_spoken_to(context: Context, text: str, who: str | None, people: Sequence[Person], strangers: bool) -> bool:
    """The likeliest listener is not assumed, since at a table much is said to the Director or to nobody present."""
    mentions = find_mentions(text, people, context.models.embedder)
    meant = [each for each in mentions if any(person.id == who for person in each.fits)]
    if named := [each for each in meant if each.by != "pronoun"]:
        # In "I ask my cousin about Pym", he is only talked about.
        return '"' in text or not any(
            not each.fits and each.by != "pronoun" and each.start < named[0].start for each in mentions
        )
    others = strangers or any(not each.fits and each.by != "pronoun" for each in mentions)
    return bool(re.search(r'["“]|\byour?\b', text, re.I) or (meant and not others))


def _stand_in(id_: str, name: str, seat: str) -> CharacterView:
    return CharacterView(id=id_, name=name, seat=seat, rank="extra", title="Extra", present=True)


def _grade(context: Context, result: str) -> Grade:
    grades = rules_core.grades(context.file.state)
    key = "_".join(result.casefold().replace(",", " ").replace("-", " ").split())
    if key not in grades:
        raise CuecardError(f"There is no such result. Choose from: {', '.join(grades)}.")
    return grades[key]
