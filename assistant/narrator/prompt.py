"""The messages that a chat model narrates from: a fixed prefix, the scene's exchanges, and then one request."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import TYPE_CHECKING

from assistant.context import Context
from assistant.models.budget import estimate
from assistant.narrator import history
from assistant.narrator.plot import Plot
from assistant.narrator.rulings import sole_lead
from assistant.narrator.style import style_of
from assistant.text import stems
from prompts.phrases import phrase
from prompts.template import Message, template
from rules_core.audience import DIRECTOR, EVERYONE
from rules_core.pacing import companion_mark
from rules_core.views import CharacterView, View

if TYPE_CHECKING:
    from assistant.models.chat import Chat
    from memory.search import Hit

_RESERVED_TOKENS = 1800  # of a capable model's context: for instructions, the request and the reply
_MOST_TOKENS = 12_000
_RELATED = 0.45  # likeness between an action and a passage that bears on it
_LONGEST_PASSAGE = 400  # characters


@dataclass(frozen=True)
class Budget:
    """Sizes are in tokens."""

    exchanges: int
    facts: int
    earlier_lines: int
    passages: int  # how many are recalled for one action
    sentences: dict[str, int]  # by the table's chosen length

    @classmethod
    def of(cls, chat: "Chat") -> "Budget":
        if not chat.capable:
            return cls(800, 220, 0, 1, {"short": 1, "normal": 2, "long": 4})
        room = max(min(int(chat.context * 0.85) - _RESERVED_TOKENS, _MOST_TOKENS), 1000)
        return cls(room * 4 // 10, room * 3 // 10, room * 2 // 10, 5, {"short": 3, "normal": 6, "long": 10})


class Prompt:
    """It holds only what the whole table knows. With `before`, it ends just before that line."""

    def __init__(
        self, context: Context, chat: "Chat", view: View, *, before: int | None = None, idle: bool = False
    ) -> None:
        self._context, self._capable, self._view, self._before = context, chat.capable, view, before
        self._plot, self._style = Plot(context), style_of(context)
        self.budget = Budget.of(chat)
        self.sentences = self.budget.sentences[self._style.length]
        entries = history.scene_entries(context) if view.scene else []
        entries = list(takewhile(lambda each: each.line != before, entries))
        waiting = bool(entries) and entries[-1].data["kind"] == "description" and entries[-1].data["seat"] != DIRECTOR
        every = list(history.exchanges(context, view, entries))
        self.exchanges = history.window(every, self.budget.exchanges, at_players_turn=idle or waiting)
        # Facts from here on are in the exchanges, so listing them would only change the prefix.
        self._first_line = self.exchanges[0].line if self.exchanges else before
        self._in_view = {each.line for each in entries if each.line and each.line >= (self._first_line or 0) - 1}

    def messages(self, request: str) -> list[Message]:
        messages: list[Message] = [("system", f"{self._instructions()}\n\n{self.story}")]
        untold: list[str] = []
        for exchange in self.exchanges:
            untold.append(exchange.request)
            if told := self._plot.limits.keep(exchange.told):
                messages += [("user", "\n".join(untold)), ("assistant", told)]
                untold = []
        return [*messages, ("user", "\n".join([*untold, request]))]

    def transcript(self, last: int | None = None) -> str:
        """The exchanges as plain text, for a call that does not narrate."""
        shown = self.exchanges[-last:] if last else self.exchanges
        return "\n".join(f"{each.request}\nNarrator: {each.told}" for each in shown)

    @cached_property
    def story(self) -> str:
        """What stays the same from one scene to the next comes first, since a server reuses a prompt's start."""
        treatment, view = self._plot.treatment, self._view
        players = [each for each in view.characters if each.seat != DIRECTOR and each.status != "dead"]
        others = [each for each in view.characters if each.seat == DIRECTOR]
        parts = {
            "Story": self._plot.limits.keep(f"{treatment.title}. {treatment.premise}"),
            "Setting": self._plot.limits.keep(treatment.setting),
            "Style": self._plot.limits.keep(". ".join(filter(None, (treatment.genre, treatment.style)))),
            "The players' wishes": self._style.note,
            "Never mention": ", ".join(self._plot.limits.topics),
            "The player's character" + "s" * (len(players) > 1): _listed(map(self._player, players)),
            "Met earlier, and not here": _listed(
                self._person(each) for each in others if self._capable and not each.present
            ),
            "Earlier in the story": _listed(self._earlier_lines()),
            "Established": _listed(self.facts),
            "Scene": f"{view.scene.place}. The player's goal: {view.scene.goal}" if view.scene else "",
            "Things here": ", ".join(self._plot.props(view)),
            "People here": _listed(self._person(each) for each in others if each.present) or "nobody else",
        }
        return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)

    @cached_property
    def facts(self) -> list[str]:
        """As many as fit, oldest first. Deals, pinned cards and the people here are preferred, then the newest."""
        here = {each.name.casefold() for each in self._view.characters if each.present}
        ranked = []
        for card in self._context.file.cards(EVERYONE):
            binding = card.pinned or card.key or card.kind == "fact" or card.name.casefold() in here
            for fact in card.facts:
                if fact.current and (fact.line is None or fact.line not in self._in_view) and self._is_past(fact.line):
                    text = (
                        fact.text
                        if stems(card.name) <= stems(fact.text) or card.kind == "fact"
                        else f"{card.name}: {fact.text}"
                    )
                    ranked.append((not binding, fact.proposed, -(fact.line or 0), text))
        allowed = (each for each in sorted(ranked) if self._plot.limits.allow(each[-1]))
        room, kept = self.budget.facts, []
        for *_, age, text in allowed:
            if (room := room - estimate(text)) < 0:
                break
            kept.append((-age, text))
        return list(dict.fromkeys(text for _, text in sorted(kept)))

    def recall(self, action: str) -> "list[Hit]":
        """Passages that bear on an action, and that the prompt does not hold already."""
        from assistant.narrator.retriever import for_narration

        hits = for_narration(self._context, 3 * self.budget.passages + 6).hits(action)
        hits = [
            hit
            for hit in hits
            if hit.line not in self._in_view
            and self._is_past(hit.line)
            and (not hit.card or ": " in hit.text)
            and hit.text.rpartition(": ")[2] not in self.story
            and self._plot.limits.allow(hit.text)
        ]
        shortened = [hit.but(text=" ".join(hit.text.split())[:_LONGEST_PASSAGE]) for hit in hits]
        if shortened and (embedder := self._context.models.embedder):
            vectors = embedder.embed([action, *(hit.text for hit in shortened)])
            related = [float(vector @ vectors[0]) >= _RELATED - 0.15 * self._capable for vector in vectors[1:]]
        else:
            related = [len(stems(action) & stems(hit.text)) > 1 for hit in shortened]
        named = (bool(hit.card) and stems(hit.card or "") <= stems(action) for hit in shortened)
        return [hit for hit, *signs in zip(shortened, related, named, strict=True) if any(signs)][
            : self.budget.passages
        ]

    def _is_past(self, line: int | None) -> bool:
        return line is None or self._before is None or line != self._before

    def _instructions(self) -> str:
        person = phrase("person", "you" if sole_lead(self._view) else "named")
        length = phrase("length", "capable" if self._capable else "small", most=self.sentences)
        system = template("narrate").system.strip()
        return system.format(person=person, length=length, rating=self._plot.treatment.rating)

    def _player(self, character: CharacterView) -> str:
        pitch = next((each.pitch for each in self._plot.treatment.leads if each.name == character.name), "")
        sheet: dict[str, list[str]] = {}
        for trait in character.traits:
            sheet.setdefault(trait.heading, []).append(trait.name)
        listed = (f"{heading}: {', '.join(names)}." for heading, names in sheet.items())
        named = (
            f"You are {self._named(character)}."
            if character.id == sole_lead(self._view)
            else f"{self._named(character)}."
        )
        return self._plot.limits.keep(" ".join([named, pitch, *listed]))

    def _person(self, character: CharacterView) -> str:
        member = self._plot.member(character)
        parts = [f"{self._named(character)}.", *([member.about] if member and member.about else [])]
        if character.status == "dead":
            return f"{parts[0]} Gone for good."
        if self._plot.marks.get(companion_mark(character.id)):
            parts.append("The player's companion now.")
        elif character.present and (want := self._plot.open_want(character)):
            parts.append(f"Wants: {want}.")
        if member and member.traits and (self._capable or not member.about):
            parts.append(f"Known for: {', '.join(member.traits.values())}.")
        if member and member.gear:
            parts.append(f"Has: {', '.join(member.gear)}.")
        return self._plot.limits.keep(" ".join(parts))

    def _named(self, character: CharacterView) -> str:
        pronoun = self._plot.pronoun(character)
        return f"{character.name} ({pronoun})" if pronoun else character.name

    def _earlier_lines(self) -> Iterator[str]:
        if not self.budget.earlier_lines:
            return iter(())
        room, kept = self.budget.earlier_lines, []
        lines = self._context.file.lines(last=len(self._in_view) + room // 10, seat=EVERYONE)
        for line in reversed(lines):
            if line.id not in self._in_view and line.id < (self._first_line or line.id + 1):
                if (room := room - estimate(line.text)) < 0:
                    break
                kept.append(f"{line.speaker}: {self._plot.limits.keep(' '.join(line.text.split()))}")
        return reversed(kept)


def _listed(rows: Iterable[str]) -> str:
    return "".join(f"\n- {row}" for row in rows)
