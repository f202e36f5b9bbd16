"""What has been found in the notes so far, and the treatment that it comes to."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from assistant.text import capitalised, stems
from prompts.lexicon import words
from prompts.prep_labels import wording
from prompts.treatment import CastMember, Clock, Clue, Lead, RandomTable, ScenePlan, Treatment, Twist
from rules_core.errors import CuecardError

EDGES = " .,:;-–—=\"“”'|"  # punctuation that is no part of a name

_LONGEST, _LONGEST_FACT, _LONGEST_NAME = 2000, 500, 100
_NAME_WORDS = 6
_MOST = 250  # people, and scenes


def clipped(text: str, longest: int = _LONGEST) -> str:
    """The whole of a long text is still in the story's notes."""
    text = text.strip()
    return text if len(text) <= longest else f"{text[: longest - 1].rsplit(' ', 1)[0]}…"


@lru_cache(maxsize=2048)
def name_words(name: str) -> frozenset[str]:
    """The words that tell one name from another."""
    every = frozenset(re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", name.casefold())))
    return every - words("title") - words("small") or every


@dataclass
class Person:
    name: str
    is_lead: bool = False
    group: str = ""  # the heading that they were listed under
    pronoun: str = ""
    about: list[str] = field(default_factory=list)
    wants: list[str] = field(default_factory=list)
    knows: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass
class Scene:
    place: str
    group: str = ""  # the heading that it was listed under
    paragraphs: list[str] = field(default_factory=list)  # all that it says
    goal: str = ""
    opening: list[str] = field(default_factory=list)
    clues: list[str] = field(default_factory=list)
    twists: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    cast: list[str] = field(default_factory=list)  # as it was listed
    present: list[str] = field(default_factory=list)  # the people whose entries are within it


@dataclass
class Found:
    title: str = ""
    public: list[str] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)
    clues: list[str] = field(default_factory=list)
    clocks: list[Clock] = field(default_factory=list)
    tables: list[RandomTable] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)  # the paragraphs that are part of none of those

    def known(self, name: str) -> Person | None:
        """The one person who has this name, or a longer form of it."""
        mine = name_words(name)
        same = [each for each in self.people if each.name.casefold() == name.casefold()]
        fuller = [each for each in self.people if mine and mine <= name_words(each.name)]
        # Lord Ash and Lady Ash are two people.
        titles = set(name.casefold().replace(".", "").split()) & words("title")
        fuller = [each for each in fuller if titles <= set(each.name.casefold().replace(".", "").split())]
        return same[0] if same else fuller[0] if len(fuller) == 1 else None

    def person(self, name: str) -> Person:
        name = clipped(name, _LONGEST_NAME)
        if (person := self.known(name)) is None:
            _check_room(self.people, "people")
            shorter = [each for each in self.people if each.name in name.split()]
            self.people += [] if shorter else [Person(name)]
            person = shorter[0] if shorter else self.people[-1]
            person.name = name
        return person

    def scene(self, place: str, group: str = "") -> Scene:
        """A place in one list, such as "Bell Tower", is the scene "Climbing the Bell Tower" of another."""
        place = clipped(place, _LONGEST_FACT)
        fuller = [each for each in self.scenes if each.group != group and place.casefold() in each.place.casefold()]
        if len(fuller) == 1 and len(stems(place)) > 1:
            return fuller[0]
        if (scene := next((each for each in self.scenes if each.place.casefold() == place.casefold()), None)) is None:
            _check_room(self.scenes, "scenes")
            self.scenes.append(scene := Scene(place, group))
        return scene

    def scene_named(self, text: str) -> Scene | None:
        said = stems(text)
        return next((each for each in self.scenes if stems(each.place) and stems(each.place) <= said), None)

    def treatment(self) -> Treatment:
        cast = [each for each in self.people if not each.is_lead]
        return Treatment(
            title=clipped(self.title, _LONGEST_NAME),
            premise=clipped(" ".join(self.public), _LONGEST_FACT),
            leads=tuple(_lead(each) for each in self.people if each.is_lead),
            cast=tuple(map(_member, cast)),
            scenes=tuple(_scene(each, cast) for each in self.scenes),
            clues=tuple(map(clue_from, dict.fromkeys(self.clues))),
            clocks=tuple(self.clocks),
            tables=tuple(self.tables),
            from_notes=True,
        )


def _check_room(held: list[Person] | list[Scene], what: str) -> None:
    if len(held) >= _MOST:
        raise CuecardError(
            f"The notes have over {_MOST} {what}. Start from this story's prep alone, and add the rest as notes later."
        )


def _joined(parts: list[str], longest: int = _LONGEST) -> str:
    return clipped(
        " ".join(each if each[-1] in '.!?"”' else f"{each}." for each in dict.fromkeys(parts) if each), longest
    )


def _each(parts: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(clipped(each, _LONGEST_FACT) for each in parts if each.strip()))


def _pronoun(person: Person) -> Literal["he", "she", "they"]:
    said = re.search(r"\b(?:(she|female|woman)|(he|male|man)|they)\b", person.pronoun, re.I) or re.search(
        r"\b(?:(she)|(he))\b", " ".join([*person.about, *person.wants, *person.secrets, *person.notes]), re.I
    )
    return "she" if said and said[1] else "he" if said and said[2] else "they"


def _lead(person: Person) -> Lead:
    return Lead(
        name=person.name,
        pronoun=_pronoun(person),
        pitch=capitalised(_joined(person.about, _LONGEST_FACT)),
        drive=clipped("; ".join(person.wants), _LONGEST_FACT),
    )


def _member(person: Person) -> CastMember:
    said = " ".join([person.group, *person.about, *person.notes])
    villain = bool(wording("villain").search(said))
    knows, secrets = _each(person.knows), _each(person.secrets)
    return CastMember(
        name=person.name,
        pronoun=_pronoun(person),
        rank="villain" if villain else "rival",
        peaceful=not wording("hostile").search(said),
        about=_joined(person.about, _LONGEST_FACT),
        want=clipped("; ".join(dict.fromkeys(filter(None, person.wants))), _LONGEST_FACT),
        says=(*knows, *secrets),
        told_freely=len(knows),
        notes=_each(person.notes),
    )


def clue_from(fact: str) -> Clue:
    return Clue(name=_first_words(fact), kind="fact", fact=clipped(fact, _LONGEST_FACT), where=clipped(fact))


def twist_from(beat: str) -> Twist:
    return Twist(name=_first_words(beat), beat=clipped(beat, _LONGEST_FACT))


def _first_words(text: str) -> str:
    every = text.split()
    return clipped(capitalised(" ".join(every[:_NAME_WORDS]).rstrip(".,;:") + "…" * (len(every) > _NAME_WORDS)), 90)


def _scene(scene: Scene, cast: list[Person]) -> ScenePlan:
    """Whoever a scene lists is in it, or else whoever it names outside its clues."""
    said = " ".join(scene.cast or [scene.place, scene.goal, *scene.opening, *scene.notes, *scene.twists])
    said = " ".join([said, *scene.present])
    named = set(re.findall(r"[^\W_]+", said))
    named = {word.casefold() for word in named if not word.islower() or scene.cast}
    uses = Counter(word for each in cast for word in name_words(each.name))
    here = [
        each.name
        for each in cast
        if any(uses[word] == 1 for word in name_words(each.name) & named)
        or (each.name.casefold() in said.casefold() and re.search(rf"\b{re.escape(each.name)}\b", said, re.I))
    ]
    return ScenePlan(
        place=scene.place,
        goal=clipped(capitalised(scene.goal).rstrip("."), _LONGEST_FACT),
        opening=clipped(" ".join(scene.opening)),
        where=scene.place if stems(scene.place) else "",
        cast=tuple(here),
        finds=tuple(map(clue_from, _each(scene.clues))),
        twists=tuple(map(twist_from, _each(scene.twists))),
        notes=_each(scene.notes),
    )
