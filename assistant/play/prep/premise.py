"""A story from a player's one-line premise: first the parts that they may review, and then its secrets."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from assistant.limits import Limits
from assistant.models.failures import ModelError
from assistant.models.loaded import Models
from assistant.play.prep.drafts import Draft, Part, one_line
from assistant.play.prep.later_scenes import hidden_clue, with_secret
from assistant.play.prep.leads import UNNAMED, item_in, name_in, pronoun_in, traits_in
from assistant.play.prep.steps import Steps
from assistant.play.prep.whole_story import has_room, whole_story
from assistant.progress import Step
from assistant.text import capitalised
from prompts.story_steps import label, start
from prompts.treatment import CastMember, Lead, ScenePlan, Treatment
from rules_core.errors import CuecardError

if TYPE_CHECKING:
    from assistant.models.chat import Chat

LONGEST_PREMISE = 300
SCENE_COUNT = 4

# The parts in the order that they are written, each with about how many words it may have.
_WORDS = {
    "genre": 2, "title": 5, "setting": 9, "lead": 4, "pitch": 8, "drive": 8, "flaw": 4, "skills": 12,
    "person": 7, "opponent": 7, "place": 4, "goal": 8,
}  # fmt: skip
_PEOPLE = ("person", "opponent")  # each is a name, a comma and a description
_LEAD = ("lead", "pitch", "drive", "flaw", "skills")
_LONGEST_NAME = 100
_TITLE_WORDS = 6


def check_premise(premise: str, treatment: str | None = None) -> str:
    if treatment is not None:
        raise CuecardError("A story starts from a premise or from a treatment. Leave one of them out.")
    return one_line(premise, "premise", LONGEST_PREMISE, "A disgraced cartographer hunts a city that moves")


class PremiseDraft(Draft):
    """`base` has the premise and the limits. A sequel also gives its `lead` and what happened `earlier`.

    `sentence` is what the player said of their own lead.
    """

    def __init__(
        self, base: Treatment, models: Models, lead: Lead | None = None, earlier: Sequence[str] = (), sentence: str = ""
    ) -> None:
        super().__init__(models)
        self._base, self._given_lead, self._earlier = base, lead, earlier
        self._sentence = sentence
        own = {"lead": name_in(sentence), "pitch": sentence}
        self._kept = _lead_parts(lead) if lead else {key: text for key, text in own.items() if text}
        self._texts: dict[str, str] = {}
        self._whole: Treatment | None = None  # a capable model's
        self._changed: set[str] = set()
        self._finished: Treatment | None = None

    def write(self) -> None:
        self._texts, self._whole, self._changed, self._finished = {}, None, set(), None
        chat = self._chat()
        if chat and has_room(chat):
            self._whole = self._in_one_call(chat)
        if self._whole:
            self._texts = _public_parts(self._whole) | self._kept
            return
        if chat:
            try:
                steps = self._steps(chat)
                for done, key in enumerate(_WORDS):
                    self.progress(Step("Building the story", done, len(_WORDS)))
                    self._write_part(steps, key)
                self.progress(Step("Building the story", len(_WORDS), len(_WORDS)))
            except ModelError as error:
                self.progress(Step(f"{error} The rest of the story is left for you to fill in."))
        self._texts = self._without_model() | self._kept | self._texts

    def parts(self) -> list[Part]:
        texts, can_reroll = dict(self._texts), bool(self.models.chosen)
        shown = (key for key in _WORDS if key in texts and not (self._given_lead and key in _LEAD))
        return [Part(key=key, label=label(key), text=texts[key], can_reroll=can_reroll) for key in shown]

    def edit(self, key: str, text: str) -> None:
        part = self._part(key)
        text = one_line(text, "new wording", _LONGEST_NAME if key in ("lead", "title") else LONGEST_PREMISE)
        if key in _PEOPLE and not self._whole and not 0 < len(_name(text)) <= _LONGEST_NAME:
            raise CuecardError("Begin with a name, and put a comma after it.")
        self._change(key, part.text, text)

    def reroll(self, key: str) -> None:
        old = self._part(key).text
        if (chat := self._chat()) is None:
            raise CuecardError("There is no model to write that again. Reword it instead.")
        steps = self._steps(chat)
        # The parts after it were written to fit it, and would only bring it back.
        for earlier in list(_WORDS)[: list(_WORDS).index(key)]:
            self._add_part(steps, earlier)
        self._write_part(steps, key, unlike=old)
        new, self._texts[key] = self._texts[key], old
        self._change(key, old, new)

    def treatment(self) -> Treatment:
        self._finished = self._finished or self._finish()
        return self._finished

    def _finish(self) -> Treatment:
        chat = self._chat()
        if chat and self._whole and self._changed:
            self._whole = self._in_one_call(chat, approved=True)
        plan = self._from_whole(self._whole) if self._whole else self._in_steps(chat)
        own = {"title", "genre", "setting"}
        kept = self._base.model_dump(include={"premise", "rating", "excluded", "game"})
        return Treatment.model_validate(plan.model_dump() | {key: self._texts[key] for key in own} | kept)

    def _change(self, key: str, old: str, new: str) -> None:
        """A new name is carried into the other parts."""
        if new == old:
            return
        if (key == "lead" or (key in _PEOPLE and ", " in old)) and _name(old) not in ("", _name(new)):
            forms = (_name(old), *(each for each in _name(old).split() if len(each) > 3 and each.istitle()))
            name = re.compile(rf"\b(?:{'|'.join(map(re.escape, forms))})\b")
            others = (each for each in self._texts if each not in (key, "lead"))
            for other in list(others):
                head = _name(self._texts[other]) if other in _PEOPLE else ""
                self._texts[other] = head + name.sub(lambda _: _name(new), self._texts[other][len(head) :])
        self._texts[key] = new
        self._changed.add(key)
        self._finished = None

    def _request(self) -> str:
        own = [f"The main character: {self._sentence}"] * bool(self._sentence)
        return "\n".join([*self._earlier, f"Premise: {self._base.premise}", *own])

    def _steps(self, chat: "Chat") -> Steps:
        return Steps(chat, self._request(), Limits(self._base))

    def _start(self, key: str) -> str:
        return start(key, lead=self._texts.get("lead", ""), number=1, premise=self._base.premise)

    def _add_part(self, steps: Steps, key: str) -> None:
        text = self._texts[key]
        if key in _PEOPLE and ", " in text:
            steps.add(self._start(key), _name(text))
            steps.add(start("about", name=_name(text)), text.partition(", ")[2])
        elif text and text != self._sentence:
            steps.add(self._start(key), text)

    def _write_part(self, steps: Steps, key: str, unlike: str = "") -> None:
        if key in self._kept and not unlike:
            self._texts[key] = self._kept[key]
            self._add_part(steps, key)
        elif key in ("lead", *_PEOPLE):
            taken = [_name(self._texts[each]) for each in ("lead", "person") if each in self._texts]
            name = steps.name(self._start(key), unlike=[*taken, _name(unlike)])[:_LONGEST_NAME]
            about = "" if key == "lead" else steps.write(start("about", name=name), _WORDS[key])
            self._texts[key] = ", ".join(filter(None, (name, about)))
        else:
            self._texts[key] = steps.write(self._start(key), _WORDS[key], unlike=[unlike] * bool(unlike))

    def _without_model(self) -> dict[str, str]:
        """The premise stands for whatever nobody has written, and the oracle does the rest in play."""
        premise = self._base.premise
        title = " ".join(premise.split()[:_TITLE_WORDS]) + "…" * (len(premise.split()) > _TITLE_WORDS)
        said = {"title": title[:_LONGEST_NAME], "lead": UNNAMED, "drive": premise, "goal": premise}
        return dict.fromkeys(_WORDS, "") | said | {"place": "Where it begins"}

    def _in_one_call(self, chat: "Chat", *, approved: bool = False) -> Treatment | None:
        settled = self._texts if approved else self._kept
        request = [self._request(), f"Rating: {self._base.rating}"]
        request += [f"Never mention: {', '.join(self._base.excluded)}"] * bool(self._base.excluded)
        request += ["The player has settled these, so keep them exactly:"] * bool(settled)
        request += [f"{label(key)}: {text}" for key, text in settled.items() if text]
        self.progress(Step("Fitting the story to your changes" if approved else "Building the story"))
        try:
            return whole_story(chat, "\n".join(request))
        except ModelError as error:
            self.progress(Step(f"{error} Building it in steps instead."))
            return None

    def _from_whole(self, whole: Treatment) -> Treatment:
        """What the player approved outranks what the model wrote afterwards."""
        texts, own = self._texts, whole.leads[0]
        lead = self._lead(own.gear).model_copy(update={"pronoun": own.pronoun})
        if list(lead.traits) == list(traits_in(", ".join(own.traits))):
            lead = lead.model_copy(update={"traits": own.traits})
        first = whole.scenes[0].model_copy(update={"place": texts["place"], "goal": texts["goal"]})
        changes = {"leads": (lead,), "scenes": (first, *whole.scenes[1:]), "opposition": texts["opponent"]}
        return whole.model_copy(update=changes)

    def _lead(self, gear: tuple[str, ...]) -> Lead:
        texts = self._texts
        return self._given_lead or Lead.model_validate(
            {
                "name": texts["lead"],
                "pronoun": pronoun_in(texts["pitch"], texts["drive"], texts["goal"], texts["flaw"]),
                "pitch": self._sentence if texts["pitch"] == self._sentence else _sentence(texts["pitch"]),
                "drive": capitalised(texts["drive"]),
                "flaw": capitalised(texts["flaw"]),
                "traits": traits_in(texts["skills"]),
                "gear": gear,
            }
        )

    def _in_steps(self, chat: "Chat | None") -> Treatment:
        """The secrets come last, so that they fit what was approved and are in no prompt for a part that is shown."""
        texts = self._texts
        people = {_name(texts[key])[:_LONGEST_NAME]: key for key in _PEOPLE if _name(texts[key])}
        cast = [
            CastMember(
                name=name,
                rank="villain" if key == "opponent" else "rival",
                peaceful=True,
                about=_sentence(texts[key].partition(", ")[2]),
            )
            for name, key in people.items()
        ]
        scene: dict[str, Any] = {"place": capitalised(texts["place"]), "goal": capitalised(texts["goal"])}
        gear: tuple[str, ...] = ()
        if chat:
            steps = self._steps(chat)
            for key in _WORDS:
                self._add_part(steps, key)
            try:
                self.progress(Step("Hiding the secrets", 0, len(cast) + 1))
                if not self._given_lead:
                    gear = (item_in(steps.write(start("gear", lead=texts["lead"]), 3)),)
                way = steps.write(start("fighting", name=cast[-1].name), 1) if cast else ""
                fights = way.casefold().startswith("violence")
                for at, member in reversed(list(enumerate(cast))):
                    peaceful = not (fights and member.rank == "villain")
                    cast[at] = with_secret(steps, member).model_copy(update={"peaceful": peaceful})
                    self.progress(Step("Hiding the secrets", len(cast) - at, len(cast) + 1))
                scene |= hidden_clue(steps, cast[-1].name if cast else "somebody")
                self.progress(Step("Hiding the secrets", len(cast) + 1, len(cast) + 1))
            except ModelError as error:
                self.progress(Step(f"{error} The story begins with fewer secrets."))
        return Treatment(
            title=texts["title"],
            premise="",
            opposition=texts["opponent"],
            leads=(self._lead(gear),),
            cast=tuple(cast),
            scenes=(ScenePlan(cast=tuple(each.name for each in cast[:1]), **scene),),
            scene_count=SCENE_COUNT,
        )


def _name(described: str) -> str:
    return described.partition(",")[0].strip()


def _sentence(text: str) -> str:
    return f"{capitalised(text.rstrip('.'))}." if text else ""


def _lead_parts(lead: Lead) -> dict[str, str]:
    return dict(zip(_LEAD, (lead.name, lead.pitch, lead.drive, lead.flaw, ", ".join(lead.traits)), strict=True))


def _public_parts(whole: Treatment) -> dict[str, str]:
    first, lead = whole.scenes[0], whole.leads[0]
    met = whole.member(first.cast[0]) if first.cast else None
    parts = {
        **{key: getattr(whole, key) for key in ("genre", "title", "setting")},
        **_lead_parts(lead),
        "person": f"{met.name}, {met.about}" if met else "",
        "opponent": whole.opposition,
        "place": first.place,
        "goal": first.goal,
    }
    return {key: text.replace("{lead}", lead.name) for key, text in parts.items()}
